#include "netdryrun/platform/frr/aliases.hpp"
#include "netdryrun/platform/frr/files.hpp"
#include "netdryrun/platform/frr/parse.hpp"
#include "netdryrun/platform/frr/reader.hpp"
#include "netdryrun/platform/frr/route_lookup.hpp"

namespace netdryrun::platform::frr {
namespace {

// The BGP table proves absence, explains a missing route, and shows whether an installed one is stale.
Pending<bool> needs_paths(const net::RouteQuery& query, const net::Routes& routes, RouteLookup& lookup) {
    if (!query.involves_bgp())
        return false;
    if (!query.proves_absence && std::ranges::find(routes, "bgp", &net::Route::protocol) != routes.end())
        return lookup.may_hold_stale_paths();
    if (!query.proves_absence && query.protocol.empty())
        return false;
    const auto has_none = lookup.rules_out_paths();
    return has_none ? Pending<bool>(!*has_none) : std::nullopt;
}

} // namespace

bool Reader::operator()(const net::RouteQuery& query) {
    auto lookup = RouteLookup::plan(query, dialogue_);
    auto routes = lookup ? lookup->routes() : std::nullopt;
    if (!routes || !lookup->confirm_in_kernel(*routes))
        return false;
    const auto need = needs_paths(query, *routes, *lookup);
    if (!need)
        return false;
    if (*need) {
        const auto paths =
            query.protocol.empty() ? paths_unless_bgp_is_off(query) : paths_for(query.vrf, query.prefix);
        if (!paths)
            return false;
        net::reconcile(*routes, *paths);
    }
    state_.vrfs[query.vrf][query.prefix].routes = std::move(*routes);
    return true;
}

bool Reader::operator()(const net::PathQuery& query) {
    auto& paths = state_.vrfs[query.vrf][query.prefix].paths;
    if (!store(paths, paths_for(query.vrf, query.prefix)) || (paths.empty() && !vrf_exists(query.vrf)))
        return false;
    const auto best = std::ranges::find_if(paths, &net::Path::best);
    if (!query.with_attributes || best == paths.end())
        return true;
    if (!resolve_aliases(*best, dialogue_))
        return false;
    if (best->local_pref)
        return true;
    // A path without a local preference takes the router's default, which heads any listing.
    const auto* listing =
        show("bgp{} ipv4 unicast 255.255.255.255/32 longer-prefixes json", scope(query.vrf));
    if (listing)
        best->local_pref = Json::of(*listing).at("defaultLocPrf").number();
    return listing != nullptr;
}

bool Reader::operator()(const net::LookupQuery& query) {
    const auto* reply = dialogue_.ask(route_command(query.vrf, query.address.is_v6, query.address.str()));
    if (!reply)
        return false;
    // A BGP view is no VRF, and has no route table to look in.
    if (contains(reply->output, "not found"))
        return true;
    // With no route, it may still name the root of its table.
    if (std::ranges::all_of(Json::of(*reply).members(),
                            [](auto& match) { return match.second.items().empty(); }))
        state_.unrouted.emplace(query.vrf, query.address);
    return true;
}

// bgpd answers for a VRF that does not exist as for an empty one. A route lookup in zebra tells them
// apart. False while the reply is awaited.
bool Reader::vrf_exists(const std::string& vrf) {
    if (vrf == net::default_vrf)
        return true;
    const auto* reply = dialogue_.ask(route_command(vrf, false, net::Prefix().str()));
    return reply && Json::of(*reply);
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
