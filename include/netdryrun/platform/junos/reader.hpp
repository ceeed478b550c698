#pragma once

#include "netdryrun/platform/junos/parse.hpp"
#include "netdryrun/platform/linux/linux.hpp"

namespace netdryrun::platform::junos {

/// Answers each query with `cli`, and leaves packets to Linux.
class Reader : public linux_host::Reader {
public:
    using linux_host::Reader::Reader;
    using linux_host::Reader::operator();

    // The kernel does not know an instance by its name.
    static bool covers(const net::ForwardingQuery& query) { return is_master(query.packet.vrf); }
    static bool covers(const net::ConnectQuery& query) { return is_master(query.vrf); }
    static bool covers(const net::SizedPingQuery& query) { return is_master(query.ping.vrf); }
    static bool covers(const net::PrefixListQuery& query) { return query.family != "evpn"; }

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
    static bool is_master(const std::string& vrf) { return vrf.empty() || vrf == net::default_vrf; }

    template <class... Args>
    const Reply* show(fmt::format_string<Args...> format, Args&&... args) {
        return dialogue_.ask(show_command(fmt::format(format, std::forward<Args>(args)...)));
    }

    // These are null while the reply is awaited.
    template <class... Args>
    const Element* show_route(fmt::format_string<Args...> format, Args&&... args) {
        const auto* reply =
            dialogue_.ask(show_command("route" + fmt::format(format, std::forward<Args>(args)...)));
        return reply ? &root(*reply, "route-information") : nullptr;
    }
    /// Throws Unready if there is no such instance, which other answers do not tell from an empty one.
    const Element* instance(const std::string& vrf);
    const Element* all_peers();
    const Element* software();

    /// The VRF of each interface that is not in the default one.
    Pending<std::map<std::string, std::string>> vrfs_of_interfaces();
    Pending<net::PrefixState> look_up(const std::string& vrf, const net::Prefix& prefix);
    Pending<VrfTables> all_paths();
    Pending<std::set<net::Prefix>> accepted_from(const net::Session& session, const std::string& family);
    Pending<NeighborListing> neighbors_of(const std::string& protocol, const std::string& vrf);
};

} // namespace netdryrun::platform::junos
