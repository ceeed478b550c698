#include "netdryrun/platform/bgp_terms.hpp"
#include "netdryrun/platform/junos/reader.hpp"

namespace netdryrun::platform::junos {

const Element* Reader::all_peers() {
    static const Element none;
    const auto* reply = show("bgp neighbor");
    if (!reply)
        return nullptr;
    return says_not_running(*reply, "BGP") ? &none : &root(*reply, "bgp-information");
}

bool Reader::operator()(const net::SessionQuery& query) {
    const auto* reply = show("bgp neighbor");
    if (!reply)
        return false;
    state_.sessions = parse::sessions(root(*reply, "bgp-information"));
    const bool with_unit = std::ranges::find(state_.sessions, query.neighbor + ".0",
                                             &net::Session::interface) != state_.sessions.end();
    keep_sessions(state_.sessions, {parse::vrf_of(query.vrf), query.neighbor + (with_unit ? ".0" : "")});
    return !state_.sessions.empty() || instance(query.vrf);
}

Pending<std::set<net::Prefix>> Reader::accepted_from(const net::Session& session, const std::string& family) {
    const auto paths = all_paths();
    if (!paths)
        return std::nullopt;
    return prefixes_from(session, family, or_empty(*paths, session.vrf));
}

bool Reader::operator()(const net::PrefixCountQuery& query) {
    if (!(*this)(query.session))
        return false;
    if (!net::is_countable(state_.sessions))
        return true;
    auto& session = state_.sessions.front();
    return count_prefixes(session, query.family, [&] { return accepted_from(session, query.family); });
}

bool Reader::operator()(const net::PrefixListQuery& query) {
    if (!(*this)(query.session))
        return false;
    if (!net::is_countable(state_.sessions) || !state_.sessions.front().family(query.family).negotiated)
        return true;
    auto& session = state_.sessions.front();
    auto& family = session.families[query.family];
    if (query.direction == net::Direction::accepted)
        return store(family.listed, accepted_from(session, query.family));
    const auto* listing = show_route(" advertising-protocol bgp {}", zoned_address(session));
    if (listing)
        family.listed = confirm_advertised(
            family, parse::prefixes(*listing, parse::table_of(session.vrf, query.family == "ipv6-unicast")));
    return listing != nullptr;
}

} // namespace netdryrun::platform::junos
