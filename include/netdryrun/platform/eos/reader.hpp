#pragma once

#include "netdryrun/platform/eos/parse.hpp"
#include "netdryrun/platform/linux/linux.hpp"

namespace netdryrun::platform::eos {

/// Answers each query with `Cli`. Linux only lists the addresses, since EOS forwards without it.
class Reader : private linux_host::Reader {
public:
    Reader(Dialogue& dialogue, net::NodeState& state) : linux_host::Reader(dialogue, state) {}

    static bool covers(const net::PrefixListQuery& query) { return query.family != "evpn"; }
    static bool covers(const net::PingQuery& query) { return query.zone.empty(); }

    bool operator()(const net::InterfacesQuery& query) { return linux_host::Reader::operator()(query); }
    bool operator()(const net::PortsQuery& query) { return linux_host::Reader::operator()(query); }
    bool operator()(const net::CommandQuery& query) { return linux_host::Reader::operator()(query); }

    bool operator()(const net::SessionQuery& query);
    bool operator()(const net::PrefixCountQuery& query);
    bool operator()(const net::PrefixListQuery& query);

    bool operator()(const net::RouteQuery& query);
    bool operator()(const net::NextHopsQuery& query) { return (*this)(query.route); }
    bool operator()(const net::PathQuery& query);
    bool operator()(const net::TablesQuery& query);
    bool operator()(const net::PingQuery& query);

    bool operator()(const net::ActivityQuery& query);
    bool operator()(const net::AdjacencyQuery& query);
    bool operator()(const net::RouterNamesQuery& query);
    bool operator()(const net::SoftwareQuery& query);

private:
    template <class... Args>
    const Reply* show(fmt::format_string<Args...> format, Args&&... args) {
        return dialogue_.ask(show_command(fmt::format(format, std::forward<Args>(args)...)));
    }

    /// Whether the answer comes from a router that has no BGP, and not from one whose BGP is in trouble.
    bool has_no_bgp(const Reply& reply) const;
    /// Or from one that has it in other VRFs only.
    Pending<bool> has_no_bgp_in(const std::string& vrf, const Reply& reply);
    /// Throws Unready if there is no such VRF.
    Pending<Json> about_vrf(const std::string& vrf);
    Pending<bool> routes_ipv6();

    Pending<net::Sessions> listed_sessions(bool with_ipv6_neighbors);
    Pending<net::Sessions> all_sessions();
    bool find_sessions(const net::SessionQuery& query);
    Pending<std::set<net::Prefix>> accepted_from(const net::Session& session, const std::string& family);

    Pending<VrfTables> all_routes();
    const Reply* show_paths(const std::string& vrf, const net::Prefix& prefix);
    bool add_all_paths(bool is_v6, VrfTables& tables);
    Pending<NeighborListing> neighbors_of(const std::string& protocol);
};

} // namespace netdryrun::platform::eos
