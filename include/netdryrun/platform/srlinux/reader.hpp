#pragma once

#include "netdryrun/platform/linux/linux.hpp"
#include "netdryrun/platform/srlinux/parse.hpp"

namespace netdryrun::platform::srlinux {

/// Answers each query with `sr_cli`.
class Reader : public linux_host::Reader {
public:
    using linux_host::Reader::Reader;
    using linux_host::Reader::operator();

    // It forwards without the kernel.
    bool operator()(const net::SizedPingQuery&) = delete;
    bool operator()(const net::ForwardingQuery&) = delete;
    bool operator()(const net::ListenQuery&) = delete;
    bool operator()(const net::ConnectQuery&) = delete;

    static bool covers(const net::PrefixListQuery& query) { return query.family != "evpn"; }
    // It does not say which interface a numbered BFD session is on.
    static bool covers(const net::AdjacencyQuery& query) {
        return query.protocol != "bfd" || query.interface.empty();
    }

    bool operator()(const net::SessionQuery& query);
    bool operator()(const net::PrefixCountQuery& query);
    bool operator()(const net::PrefixListQuery& query);

    bool operator()(const net::RouteQuery& query) { return read_routes(query, false); }
    bool operator()(const net::NextHopsQuery& query) { return read_routes(query.route, true); }
    bool operator()(const net::PathQuery& query);
    bool operator()(const net::TablesQuery& query);
    bool operator()(const net::PingQuery& query);

    bool operator()(const net::ActivityQuery& query);
    bool operator()(const net::AdjacencyQuery& query);
    bool operator()(const net::RouterNamesQuery& query);
    bool operator()(const net::SoftwareQuery& query);

private:
    const Reply* info(const std::string& path);
    const Reply* info(const std::string& instance, const std::string& path);
    /// False while the reply is awaited.
    bool instance_is_up(const std::string& instance);
    Pending<Json> state(const std::string& instance, const std::string& command, const Strings& path);
    Pending<parse::Instances> in_all_instances(const std::string& path);
    /// Those that are up, but for the management's.
    Pending<Strings> instances();

    Pending<Json> bgp_neighbors(const std::string& instance);
    Pending<net::Sessions> all_sessions();
    Pending<Json> rib(const std::string& instance, const std::string& family, const std::string& part);

    Pending<Json> route_rows(const std::string& instance, bool is_v6, const std::string& prefix);
    bool add_next_hops(const std::string& instance, Json row, net::Route& route);
    bool read_routes(const net::RouteQuery& query, bool with_next_hops);
    Pending<net::Paths> paths_for(const net::PathQuery& query);
    bool read_attributes(const std::string& instance, Json set, net::Path& path);
    bool add_all_routes(const std::string& instance, bool is_v6, net::Table& table);
    bool add_all_paths(const std::string& instance, bool is_v6, net::Table& table);

    Pending<NeighborListing> neighbors_of(const std::string& protocol);
    Pending<std::string> table_version();
};

} // namespace netdryrun::platform::srlinux
