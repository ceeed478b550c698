#pragma once

#include "netdryrun/platform/bird/route_listing.hpp"
#include "netdryrun/platform/bird/table_roles.hpp"

namespace netdryrun::platform::bird {

/// What `show protocols all` tells of a router. It gives the router's routes their meaning.
class Overview {
public:
    /// Throws Unready.
    explicit Overview(const Outcome& listing);

    const Protocols& protocols() const { return protocols_; }
    const net::Sessions& sessions() const { return sessions_; }
    const TableRoles& tables(bool is_v6) const { return is_v6 ? v6_tables_ : v4_tables_; }
    /// Throws Unready if there is none, as when BIRD was reconfigured between two commands.
    const ProtocolStatus& protocol(const std::string& name) const;
    /// How many routes its protocols have brought in.
    std::uint64_t route_count() const { return route_count_; }

    /// What the router knows about a prefix, from its routes in all tables and those in the kernel.
    net::PrefixState state_of(const net::Prefix& prefix, const ListedRoutes& listed,
                              const net::Routes& in_kernel) const;
    /// The one in the main table that BIRD has chosen, or null.
    const ListedRoute* selected(const ListedRoutes& listed) const;

private:
    bool is_stale(const ListedRoute& route) const;
    std::string why_inactive(const ListedRoute& route, const net::Route* forwarded_by) const;

    Protocols protocols_;
    TableRoles v4_tables_, v6_tables_;
    net::Sessions sessions_;
    std::map<std::string, std::size_t> places_;
    std::map<std::string, std::string> neighbors_; // By protocol.
    std::uint64_t route_count_ = 0;
};

} // namespace netdryrun::platform::bird
