#include "netdryrun/platform/bgp_terms.hpp"
#include "netdryrun/platform/frr/parse.hpp"
#include "netdryrun/platform/frr/reader.hpp"

namespace netdryrun::platform::frr {
namespace {

// With nothing to send, the listing has only its totals, or is empty.
Json advertised_routes(Json listing) {
    const bool is_empty = listing.is_empty_object() || listing["totalPrefixCounter"].number() == 0U;
    return is_empty ? listing["advertisedRoutes"] : listing.at("advertisedRoutes");
}

} // namespace

bool Reader::operator()(const net::SessionQuery& query) {
    // FRR would pick one of several neighbors that share a link-local address, so look at them all.
    const auto address = net::Address::parse(query.neighbor);
    const auto which = address && address->is_link_local() ? "" : " " + query.neighbor;
    const auto* reply = show("bgp{} neighbors{} json", scope(query.vrf), which);
    if (!reply)
        return false;
    const auto neighbors = Json::of(*reply);
    if (neighbors.is_empty_object() && !vrf_exists(query.vrf))
        return false;
    state_.sessions = parse::sessions(neighbors, query.vrf);
    keep_sessions(state_.sessions, query);
    return true;
}

bool Reader::operator()(const net::PrefixCountQuery& query) {
    if (!(*this)(query.session))
        return false;
    if (!net::is_countable(state_.sessions))
        return true;
    auto& session = state_.sessions.front();
    // Labeled paths go to the unicast table, but are in neither family's counter.
    const auto labeled = replace_all(query.family, "-unicast", "-labeled-unicast");
    const bool has_labels = labeled != query.family && session.family(labeled).negotiated;
    auto& family = session.families[query.family];
    family.negotiated |= has_labels;
    family.prefixes = family.accepted;
    // The counter counts paths under add-path, and stale paths until End-of-RIB sweeps them away.
    if (has_labels || (family.accepted > 0 && (family.add_path || family.awaits_end_of_rib))) {
        auto words = query.family == "evpn" ? "l2vpn evpn" : has_labels ? labeled : query.family;
        if (const auto dash = words.find('-'); dash != std::string::npos)
            words[dash] = ' ';
        const auto* listing =
            show("bgp{} {} neighbors {} routes json", scope(session.vrf), words, session.neighbor);
        if (!listing)
            return false;
        family.prefixes = parse::live_prefixes(Json::of(*listing));
    }
    return true;
}

bool Reader::operator()(const net::OriginatedQuery& query) {
    constexpr std::uint64_t weight_of_own_paths = 32'768;
    for (const auto& family : query.families) {
        const auto* reply =
            show("bgp {} neighbors {} advertised-routes json", replace_all(family, "-", " "), query.neighbor);
        if (!reply)
            return false;
        for (const auto& [key, entry] : advertised_routes(Json::of(*reply)).members())
            if (entry["weight"].number() == weight_of_own_paths)
                state_.originated.insert(parse::prefix_of(key));
    }
    return true;
}

bool Reader::operator()(const net::BgpLeniencyQuery& /*query*/) {
    std::string_view config;
    if (runs("bgpd")) {
        const auto* reply = dialogue_.ask(bgp_config_command());
        if (!reply)
            return false;
        config = reply->output;
        if (!trim(config).ends_with("\nend"))
            throw Unready("{}", reply->complaint());
    }
    state_.bgp_leniency = {.accepts_unlisted_neighbors = contains(config, "bgp listen range"),
                           .has_as_aliases =
                               contains(config, "bgp confederation") || contains(config, "local-as")};
    return true;
}

} // namespace netdryrun::platform::frr
