#include "netdryrun/platform/bgp_terms.hpp"
#include "netdryrun/platform/srlinux/reader.hpp"

namespace netdryrun::platform::srlinux {
namespace {

void refuse_labeled(const net::Session& session, const std::string& family) {
    if (const auto labeled = replace_all(family, "-unicast", "-labeled-unicast");
        labeled != family && session.family(labeled).accepted > 0)
        throw Unready("prefixes that arrive as labeled unicast cannot be counted on SR Linux");
}

} // namespace

Pending<Json> Reader::bgp_neighbors(const std::string& instance) {
    return state(instance, "protocols bgp neighbor *", {"protocols", "bgp", "neighbor"});
}

Pending<net::Sessions> Reader::all_sessions() {
    const auto listed = in_all_instances("protocols bgp neighbor *");
    // One that is starting answers like one without BGP.
    if (!listed || (listed->empty() && !instances()))
        return std::nullopt;
    net::Sessions sessions;
    for (const auto& [name, instance] : *listed)
        std::ranges::move(parse::sessions(instance["protocols"]["bgp"]["neighbor"], name),
                          std::back_inserter(sessions));
    return sessions;
}

Pending<Json> Reader::rib(const std::string& instance, const std::string& family, const std::string& part) {
    return state(instance, fmt::format("bgp-rib afi-safi {0} {0}", family),
                 {"bgp-rib", "afi-safi", family, part});
}

bool Reader::operator()(const net::SessionQuery& query) {
    const auto neighbors = bgp_neighbors(query.vrf);
    if (!neighbors)
        return false;
    state_.sessions = parse::sessions(*neighbors, query.vrf);
    keep_sessions(state_.sessions, {query.vrf, parse::subinterface_name(query.neighbor)});
    return true;
}

bool Reader::operator()(const net::PrefixCountQuery& query) {
    if (!(*this)(query.session))
        return false;
    if (!net::is_countable(state_.sessions))
        return true;
    auto& session = state_.sessions.front();
    refuse_labeled(session, query.family);
    auto& family = session.families[query.family];
    family.prefixes = family.accepted;
    if (family.accepted == 0 || (query.family == "evpn" && !family.add_path))
        return true;
    if (query.family == "evpn")
        throw Unready("EVPN prefixes cannot be counted on SR Linux while add-path is on");
    // The counters include looped and stale paths, and count paths under add-path.
    const auto local = rib(query.session.vrf, query.family, "local-rib");
    if (local)
        family.prefixes = parse::accepted_prefixes(session, family, local->at("route"));
    return local.has_value();
}

bool Reader::operator()(const net::PrefixListQuery& query) {
    if (!(*this)(query.session))
        return false;
    if (!net::is_countable(state_.sessions) || !state_.sessions.front().family(query.family).negotiated)
        return true;
    auto& session = state_.sessions.front();
    refuse_labeled(session, query.family);
    auto& family = session.families[query.family];
    const bool is_inbound = query.direction == net::Direction::accepted;
    const auto part = rib(session.vrf, query.family, is_inbound ? "local-rib" : "rib-in-out");
    if (!part)
        return false;
    if (is_inbound) {
        family.listed = parse::listed_prefixes(session, family, (*part)["route"]);
        return true;
    }
    std::set<net::Prefix> prefixes;
    for (const auto row : (*part)["rib-out-post"]["route"].items())
        if (parse::neighbor_of(row, "neighbor") == session.neighbor)
            prefixes.insert(*row.at("prefix").prefix());
    // What `send-default-route` sends need not be in a table.
    for (const auto neighbor : bgp_neighbors(session.vrf).value().items())
        if (parse::neighbor_of(neighbor, "peer-address") == session.neighbor &&
            neighbor["send-default-route"][query.family].is_true())
            prefixes.emplace(net::Address{.is_v6 = query.family == "ipv6-unicast"}, 0);
    family.listed = confirm_advertised(family, std::move(prefixes));
    return true;
}

} // namespace netdryrun::platform::srlinux
