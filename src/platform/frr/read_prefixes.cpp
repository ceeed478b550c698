#include "netdryrun/platform/frr/parse.hpp"
#include "netdryrun/platform/frr/reader.hpp"

namespace netdryrun::platform::frr {
namespace {

std::set<net::Prefix> accepted_prefixes(Json listing) {
    std::set<net::Prefix> prefixes;
    for (const auto& [key, paths] : listing.at("routes").members())
        if (parse::has_live_path(paths))
            prefixes.insert(parse::prefix_of(key));
    return prefixes;
}

std::set<net::Prefix> advertised_prefixes(Json listing, const net::SessionFamily& family) {
    if (listing["warning"] || (!listing["advertisedRoutes"] && family.sent > 0))
        not_understood("what is advertised is not listed: " + listing["warning"].text());
    std::set<net::Prefix> prefixes;
    for (const auto& [key, path] : listing["advertisedRoutes"].members())
        prefixes.insert(parse::prefix_of(key));
    // What `default-originate` sends is in no table.
    if (const auto default_route = listing["bgpOriginatingDefaultNetwork"])
        prefixes.insert(parse::prefix_of(default_route.text()));
    return prefixes;
}

} // namespace

bool Reader::operator()(const net::PrefixListQuery& query) {
    if (!(*this)(query.session))
        return false;
    if (!net::is_countable(state_.sessions))
        return true;
    auto& session = state_.sessions.front();
    auto& family = session.families[query.family];
    if (!family.negotiated || query.family == "evpn")
        return true;
    const bool is_inbound = query.direction == net::Direction::accepted;
    const auto* listing =
        show("bgp{} {} neighbors {} {} json", scope(session.vrf), replace_all(query.family, "-", " "),
             session.neighbor, is_inbound ? "routes" : "advertised-routes");
    if (!listing)
        return false;
    family.listed =
        is_inbound ? accepted_prefixes(Json::of(*listing)) : advertised_prefixes(Json::of(*listing), family);
    return true;
}

} // namespace netdryrun::platform::frr
