#include "netdryrun/platform/bgp_terms.hpp"
#include "netdryrun/platform/eos/reader.hpp"

namespace netdryrun::platform::eos {

bool Reader::has_no_bgp(const Reply& reply) const {
    const auto is_bgp = [](const std::string& daemon) { return daemon.starts_with("Bgp"); };
    return says_bgp_is_inactive(reply) && std::ranges::none_of(dialogue_.facts().daemons, is_bgp);
}

Pending<bool> Reader::has_no_bgp_in(const std::string& vrf, const Reply& reply) {
    if (has_no_bgp(reply))
        return true;
    if (vrf == net::default_vrf || (reply.status == 0 && Json::of(reply)["vrfs"][vrf]))
        return false;
    const auto* summary = show("ip bgp summary vrf all");
    if (!summary)
        return std::nullopt;
    return vrf_part(*summary, std::string(net::default_vrf)) && !document(*summary)["vrfs"][vrf];
}

// The summaries have the counters. The neighbors have the other families, and those that carry nothing else.
Pending<net::Sessions> Reader::listed_sessions(bool with_ipv6_neighbors) {
    const auto* ipv4 = show("ip bgp summary vrf all");
    const auto* ipv6 = show("ipv6 bgp summary vrf all");
    const auto* neighbors = show("ip bgp neighbors vrf all");
    const auto* ipv6_neighbors = with_ipv6_neighbors ? show("ipv6 bgp peers vrf all") : nullptr;
    if (!ipv4 || !ipv6 || !neighbors || (with_ipv6_neighbors && !ipv6_neighbors))
        return std::nullopt;
    const auto merged = [&](const Reply* evpn) {
        net::Sessions sessions;
        parse::add_summary(*ipv4, "ipv4-unicast", sessions);
        parse::add_summary(*ipv6, "ipv6-unicast", sessions);
        if (evpn)
            parse::add_summary(*evpn, "evpn", sessions);
        parse::add_neighbors(*neighbors, sessions);
        if (ipv6_neighbors)
            parse::add_neighbors(*ipv6_neighbors, sessions);
        return sessions;
    };
    auto sessions = merged(nullptr);
    if (!other_families(sessions).contains("evpn"))
        return sessions;
    const auto* evpn = show("bgp evpn summary");
    return evpn ? Pending<net::Sessions>(merged(evpn)) : std::nullopt;
}

Pending<net::Sessions> Reader::all_sessions() {
    const auto* summary = show("ip bgp summary vrf all");
    const auto with_ipv6 = routes_ipv6();
    if (!summary || !with_ipv6)
        return std::nullopt;
    return has_no_bgp(*summary) ? net::Sessions() : listed_sessions(*with_ipv6);
}

bool Reader::find_sessions(const net::SessionQuery& query) {
    const auto address = net::Address::parse(query.neighbor);
    const auto with_ipv6 = address && !address->is_v6 ? Pending<bool>(false) : routes_ipv6();
    if (!with_ipv6 || !store(state_.sessions, listed_sessions(*with_ipv6)))
        return false;
    keep_sessions(state_.sessions, {query.vrf, full_name(query.neighbor)});
    return !state_.sessions.empty() || about_vrf(query.vrf);
}

bool Reader::operator()(const net::SessionQuery& query) {
    // One command finds most sessions that are up.
    const auto* summary = show("ip bgp summary vrf all");
    if (!summary)
        return false;
    state_.sessions.clear();
    parse::add_summary(*summary, "ipv4-unicast", state_.sessions);
    keep_sessions(state_.sessions, {query.vrf, full_name(query.neighbor)});
    return net::is_countable(state_.sessions) || find_sessions(query);
}

Pending<std::set<net::Prefix>> Reader::accepted_from(const net::Session& session, const std::string& family) {
    const auto* table = show("{} bgp vrf all", ip_word(family == "ipv6-unicast"));
    if (!table)
        return std::nullopt;
    return prefixes_from(session, family, parse::paths(vrf_part(*table, session.vrf), false));
}

bool Reader::operator()(const net::PrefixCountQuery& query) {
    if (!find_sessions(query.session))
        return false;
    if (!net::is_countable(state_.sessions))
        return true;
    auto& session = state_.sessions.front();
    return count_prefixes(session, query.family, [&] { return accepted_from(session, query.family); });
}

bool Reader::operator()(const net::PrefixListQuery& query) {
    if (!find_sessions(query.session))
        return false;
    if (!net::is_countable(state_.sessions) || !state_.sessions.front().family(query.family).negotiated)
        return true;
    auto& session = state_.sessions.front();
    auto& family = session.families[query.family];
    if (query.direction == net::Direction::accepted)
        return store(family.listed, accepted_from(session, query.family));
    const auto* listing = show("bgp neighbors {} {} advertised-routes vrf {}", zoned_address(session),
                               replace_all(query.family, "-", " "), session.vrf);
    if (!listing)
        return false;
    std::set<net::Prefix> prefixes;
    for (const auto& [key, entry] : vrf_part(*listing, session.vrf).at("bgpRouteEntries").members()) {
        const auto prefix = net::Prefix::parse(key);
        if (!prefix || net::unicast_family(prefix->is_v6()) != query.family)
            not_understood(key + " is among what is advertised");
        prefixes.insert(*prefix);
    }
    family.listed = confirm_advertised(family, std::move(prefixes));
    return true;
}

} // namespace netdryrun::platform::eos
