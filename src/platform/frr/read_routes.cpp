#include "netdryrun/platform/frr/files.hpp"
#include "netdryrun/platform/frr/parse.hpp"
#include "netdryrun/platform/frr/reader.hpp"

namespace netdryrun::platform::frr {
namespace {

net::Routes routes_for(const net::Prefix& prefix, const Reply& table) {
    net::Routes routes;
    for (const auto& [key, entries] : Json::of(table).members()) {
        const auto listed = net::Prefix::parse(key);
        if (!listed)
            not_understood(table.output);
        if (listed == prefix)
            routes = parse::routes(entries);
    }
    return routes;
}

bool may_hold_stale_paths(const Reply& overview) {
    if (!overview.finding)
        overview.finding =
            std::ranges::any_of(parse::sessions_of_all_vrfs(Json::of(overview)), [](auto& session) {
                return session.drops > 0 && (!session.established() || session.awaits_end_of_rib());
            });
    return *overview.finding;
}

} // namespace

bool Reader::operator()(const net::RouteQuery& query) {
    const auto* table = show_route(query.vrf, query.prefix);
    const auto need = query.involves_bgp() ? bgp_table_need(query, table) : false;
    if (!table || !need)
        return false;
    auto& routes = state_.vrfs[query.vrf][query.prefix].routes;
    routes = routes_for(query.prefix, *table);
    if (!*need)
        return true;
    const auto paths =
        query.protocol.empty() ? paths_unless_bgp_is_off(query) : paths_for(query.vrf, query.prefix);
    if (paths)
        net::reconcile(routes, *paths);
    return paths.has_value();
}

bool Reader::operator()(const net::PathQuery& query) {
    auto& paths = state_.vrfs[query.vrf][query.prefix].paths;
    if (!store(paths, paths_for(query.vrf, query.prefix)) || (paths.empty() && !vrf_exists(query.vrf)))
        return false;
    const auto best = std::ranges::find_if(paths, &net::Path::best);
    if (!query.with_attributes || best == paths.end() || best->local_pref)
        return true;
    // A path without a local preference takes the router's default, which heads any listing.
    const auto* listing =
        show("bgp{} ipv4 unicast 255.255.255.255/32 longer-prefixes json", scope(query.vrf));
    if (listing)
        best->local_pref = Json::of(*listing).at("defaultLocPrf").number();
    return listing != nullptr;
}

bool Reader::operator()(const net::LookupQuery& query) {
    const auto* reply = show("{} route{} {} json", query.address.is_v6 ? "ipv6" : "ip", scope(query.vrf),
                             query.address.str());
    if (!reply)
        return false;
    // A BGP view is no VRF, and has no route table to look in.
    const bool has_table = !contains(reply->output, "not found");
    if (has_table && Json::of(*reply).is_empty_object())
        state_.unrouted.emplace(query.vrf, query.address);
    return true;
}

const Reply* Reader::show_route(const std::string& vrf, const net::Prefix& prefix) {
    return show("{} route{} {} json", prefix.is_v6() ? "ipv6" : "ip", scope(vrf), prefix.str());
}

// bgpd answers for a VRF that does not exist as for an empty one. A route lookup in zebra tells them
// apart. False while the reply is awaited.
bool Reader::vrf_exists(const std::string& vrf) {
    if (vrf == net::default_vrf)
        return true;
    const auto* reply = show_route(vrf, {});
    return reply && Json::of(*reply);
}

// The BGP table proves absence, explains a missing route, and shows whether an installed one is stale.
Pending<bool> Reader::bgp_table_need(const net::RouteQuery& query, const Reply* table) {
    if (query.proves_absence) {
        show_paths(query.vrf, query.prefix);
        return true;
    }
    // One look at the node's sessions spares every route check a second command.
    const auto* overview = dialogue_.ask(all_sessions_command(), Dialogue::Role::overview);
    if (!table || !overview)
        return std::nullopt;
    const auto routes = routes_for(query.prefix, *table);
    if (std::ranges::find(routes, "bgp", &net::Route::protocol) == routes.end())
        return !query.protocol.empty();
    return may_hold_stale_paths(*overview);
}

const Reply* Reader::show_paths(const std::string& vrf, const net::Prefix& prefix) {
    return show("bgp{} {} unicast {} json", scope(vrf), prefix.is_v6() ? "ipv6" : "ipv4", prefix.str());
}

Pending<net::Paths> Reader::paths_for(const std::string& vrf, const net::Prefix& prefix) {
    const auto* reply = show_paths(vrf, prefix);
    if (!reply)
        return std::nullopt;
    const auto entry = Json::of(*reply);
    if (parse::has_no_instance(entry))
        return net::Paths{};
    if (net::Prefix::parse(entry.at("prefix").text()) != prefix)
        not_understood("it is about another prefix");
    return parse::paths(entry.at("paths").items());
}

// A router that is not meant to run BGP has no BGP paths. One whose bgpd is merely gone is unready.
Pending<net::Paths> Reader::paths_unless_bgp_is_off(const net::RouteQuery& query) {
    const auto* reply = show_paths(query.vrf, query.prefix);
    if (reply && contains(reply->complaint(), "bgpd is not running")) {
        const auto* file = dialogue_.ask({{"cat", std::string(daemons_file)}});
        if (!file)
            return std::nullopt;
        if (file->status == 0 && !DaemonsFile(file->output).enabled("bgpd"))
            return net::Paths{};
    }
    return paths_for(query.vrf, query.prefix);
}

} // namespace netdryrun::platform::frr
