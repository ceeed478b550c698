#include "netdryrun/platform/json.hpp"
#include "netdryrun/platform/junos/reader.hpp"

namespace netdryrun::platform::junos {
namespace {

bool has_equal_cost_routes(const VrfTables& tables) {
    for (const auto& [vrf, table] : tables)
        for (const auto& [prefix, state] : table)
            if (std::ranges::any_of(state.routes,
                                    [](const auto& route) { return route.next_hops.size() > 1; }))
                return true;
    return false;
}

} // namespace

Pending<net::PrefixState> Reader::look_up(const std::string& vrf, const net::Prefix& prefix) {
    const auto table = parse::table_of(vrf, prefix.is_v6());
    const auto* reply = show("route {} exact table {} all extensive", prefix.str(), table);
    if (!reply)
        return std::nullopt;
    if (const auto& listing = document(*reply)["route-information"]; listing["route-table"]) {
        const auto tables = parse::tables(root(*reply, "route-information"));
        const auto is_it = [&](const Element* each) { return (*each)["table-name"].text == table; };
        if (std::ranges::none_of(listing.all("route-table"), is_it))
            not_understood("it is about another table than " + table);
        return or_empty(or_empty(tables, parse::vrf_of(vrf)), prefix);
    }
    // It names no table if nothing matches, and calls one an error that it has had no reason to make.
    const bool has_no_table = static_cast<bool>(document(*reply)["route-table-error"]);
    if (!has_no_table)
        root(*reply, "route-information");
    const auto* own = instance(vrf);
    if (!own)
        return std::nullopt;
    for (const auto* rib : own->all("instance-rib"))
        if (has_no_table && rib->at("irib-name").text == table)
            root(*reply, "route-information");
    return net::PrefixState();
}

bool Reader::operator()(const net::RouteQuery& query) {
    const auto known = look_up(query.vrf, query.prefix);
    if (known)
        state_.vrfs[query.vrf][query.prefix].routes = known->routes;
    return known.has_value();
}

bool Reader::operator()(const net::PathQuery& query) {
    const auto known = look_up(query.vrf, query.prefix);
    if (!known)
        return false;
    if (known->paths.empty() &&
        std::ranges::find(known->routes, "bgp", &net::Route::protocol) != known->routes.end())
        not_understood("a BGP route comes without its path");
    state_.vrfs[query.vrf][query.prefix].paths = known->paths;
    return true;
}

Pending<VrfTables> Reader::all_paths() {
    const auto* listing = show_route(" protocol bgp detail");
    // A path can be accepted and hidden, as when its next hop cannot be reached.
    if (listing && parse::hides_routes(*listing))
        listing = show_route(" all extensive");
    return listing ? Pending<VrfTables>(parse::unicast_routes(*listing)) : std::nullopt;
}

bool Reader::operator()(const net::TablesQuery& /*query*/) {
    const auto* peers = all_peers();
    const auto* brief = show_route("");
    if (!peers || !brief)
        return false;
    const auto sessions = parse::sessions(*peers);
    auto tables = parse::unicast_routes(*brief);
    if (!tables.contains(std::string(net::default_vrf)))
        not_understood("the default instance has no route table");
    // The style that is many times longer has these too, and says which next hops are installed.
    if (parse::hides_routes(*brief) || has_equal_cost_routes(tables)) {
        const auto* whole = show_route(" all extensive");
        if (!whole)
            return false;
        tables = parse::unicast_routes(*whole);
    } else if (std::ranges::any_of(sessions, &net::Session::established)) {
        const auto paths = all_paths();
        if (!paths)
            return false;
        add_paths(tables, *paths);
    }
    // A table that has nothing to show is not listed.
    for (const auto& session : sessions)
        tables[session.vrf];
    state_.vrfs = std::move(tables);
    state_.unread_tables = other_families(sessions);
    return true;
}

// The kernel's VRF devices are numbered, so the instance's is found from one of its interfaces.
bool Reader::operator()(const net::PingQuery& query) {
    auto ping = query;
    ping.vrf = parse::vrf_of(query.vrf);
    if (is_master(ping.vrf))
        return linux_host::Reader::operator()(ping);
    const auto vrfs = vrfs_of_interfaces();
    if (!instance(query.vrf) || !vrfs)
        return false;
    for (const auto& [interface, vrf] : *vrfs) {
        if (vrf != query.vrf)
            continue;
        const auto* link = dialogue_.ask({{"ip", "-o", "link", "show", "dev", interface}});
        if (!link)
            return false;
        const auto parts = words(link->output);
        if (const auto master = std::ranges::find(parts, "master"); parts.end() - master > 1) {
            ping.vrf = master[1];
            return linux_host::Reader::operator()(ping);
        }
    }
    throw Unready("ping did not run: no interface of routing instance {} is in a VRF of the kernel",
                  query.vrf);
}

} // namespace netdryrun::platform::junos
