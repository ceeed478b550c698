#include "netdryrun/net/community.hpp"
#include "netdryrun/platform/bgp_terms.hpp"
#include "netdryrun/platform/eos/parse.hpp"

namespace netdryrun::platform::eos::parse {
namespace {

net::Prefix prefix_of(const std::string& key) {
    const auto prefix = net::Prefix::parse(key);
    if (!prefix)
        not_understood("a prefix was expected, not " + key);
    return *prefix;
}

// A type also gives the kind of route: eBGP, bgpAggregate, ospfInterArea, ISISLevel1, staticConfig.
std::string protocol_name(const std::string& type, const net::Prefix& prefix) {
    auto name = lower(type);
    if (contains(name, "bgp"))
        return "bgp";
    if (name.starts_with("ospf"))
        return prefix.is_v6() ? "ospf6" : "ospf";
    if (name.starts_with("isis") || name.starts_with("is-is"))
        return "isis";
    // A route to Null0 does not say whose it is, but for `show rib route`.
    if (contains(name, "static") || name == "droproute")
        return "static";
    return name;
}

std::optional<net::Address> address_if_any(Json value) {
    return value.text().empty() ? std::nullopt : session_to(value.text()).remote_address;
}

net::Route route_of(Json entry, const net::Prefix& prefix) {
    net::Route route{.protocol = protocol_name(entry.at("routeType").text(), prefix)};
    if (!entry.at("hardwareProgrammed").is_true() || !entry.at("kernelProgrammed").is_true())
        route.inactive_because = "selected, not installed";
    std::set<net::NextHop> hops;
    if (entry.at("routeAction").text() == "drop")
        hops.insert({.action = net::NextHop::Action::blackhole});
    else
        for (const auto via : entry.at("vias").items())
            hops.insert({address_if_any(via["vtepAddr"] ? via["vtepAddr"] : via["nexthopAddr"]),
                         via["interface"].text()});
    route.next_hops = {hops.begin(), hops.end()};
    return route;
}

void read_detail(Json detail, net::Path& path) {
    for (const auto list : {detail.at("communityList"), detail["largeCommunityList"]})
        for (const auto item : list.items())
            path.communities.insert(net::normalize_community(item.text()).value_or(item.text()));
    std::set<std::string> extended;
    for (const auto item : detail["extCommunityList"].items())
        extended.insert(item.text());
    if (!extended.empty())
        path.other_attributes["extended_communities"] = fmt::format("{}", fmt::join(extended, " "));
    if (const auto origin = detail["origin"])
        path.other_attributes["origin"] = lower(origin.text());
}

net::Path path_of(Json entry, bool with_communities) {
    const auto flags = entry.at("routeType");
    net::Path path{.best = flags.at("active").is_true(),
                   .multipath = flags["ecmpContributor"].is_true(),
                   .usable = flags.at("valid").is_true(),
                   .stale = flags["stale"].is_true(),
                   .local_pref = entry["localPreference"].number(),
                   .med = entry["med"].number()};
    // The whole table of 4.23 names no neighbor.
    if (const auto peer = (entry["peerEntry"] ? entry["peerEntry"]["peerAddr"] : entry["nextHop"]).text();
        !peer.empty())
        path.from = full_name(session_to(peer).neighbor);
    if (const auto next_hop = address_if_any(entry["nextHop"]))
        path.next_hops.push_back(*next_hop);
    read_as_path(replace_all(entry.at("asPathEntry").at("asPath").text(), "Local", ""), path);
    if (const auto weight = entry["weight"])
        path.other_attributes["weight"] = weight.text();
    if (with_communities)
        read_detail(entry.at("routeDetail"), path);
    return path;
}

} // namespace

net::Table routes(Json part) {
    net::Table table;
    for (const auto& [key, entry] : part.at("routes").members())
        add_routes(table, prefix_of(key), {route_of(entry, prefix_of(key))});
    return table;
}

net::Routes offered_routes(Json part, const net::Prefix& prefix) {
    net::Routes offered;
    for (const auto& [type, listing] : part.at("ribRoutesByProtocol").members())
        for (const auto& [key, entry] : listing.at("ribRoutes").members())
            if (prefix_of(key) == prefix)
                offered.push_back(
                    {protocol_name(type, prefix), entry.at("bestRoute").is_true() ? "" : "not selected"});
    return offered;
}

net::Table paths(Json part, bool with_communities) {
    net::Table table;
    for (const auto& [key, entry] : part.at("bgpRouteEntries").members()) {
        net::Paths found;
        for (const auto path : entry.at("bgpRoutePaths").items())
            found.push_back(path_of(path, with_communities));
        add_paths(table, prefix_of(key), found);
    }
    return table;
}

bool leaves_by_management(const net::Route& route) {
    return !route.next_hops.empty() && std::ranges::all_of(route.next_hops, [](const net::NextHop& hop) {
        return hop.interface.starts_with("Management");
    });
}

} // namespace netdryrun::platform::eos::parse
