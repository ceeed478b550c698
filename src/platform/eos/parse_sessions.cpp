#include "netdryrun/platform/bgp_terms.hpp"
#include "netdryrun/platform/eos/parse.hpp"

namespace netdryrun::platform::eos::parse {
namespace {

net::Session& session_in(net::Sessions& sessions, const std::string& vrf, const std::string& peer) {
    auto session = session_to(peer);
    session.vrf = vrf;
    if (!session.interface.empty())
        session.neighbor = session.interface = full_name(session.interface);
    const auto known = std::ranges::find_if(sessions, [&](const net::Session& other) {
        return other.vrf == vrf && other.neighbor == session.neighbor &&
               other.remote_address == session.remote_address;
    });
    return known == sessions.end() ? sessions.emplace_back(std::move(session)) : *known;
}

// A session that two answers disagree on has just come up or gone down, and its counters are in doubt.
void note_state(const std::string& text, net::Session& session) {
    if (session.state.empty() || session.established())
        session.state = read_session_state(text);
    session.shut_down |= contains(text, "(Admin)");
}

void read_families(Json entry, net::Session& session) {
    const auto capabilities = entry["neighborCapabilities"];
    for (const auto& [key, capability] : capabilities["multiprotocolCaps"].members()) {
        const auto name = family_from_camel_case(key);
        const bool is_negotiated = session.established() && capability.at("enabled").is_true();
        const bool is_unicast = net::is_unicast(name);
        const bool is_in_summary = session.families.contains(name);
        if (!is_negotiated && !is_in_summary)
            continue;
        auto& family = session.families[name];
        family.negotiated = is_negotiated;
        family.add_path = capabilities["addPathsCaps"][key]["receivingAddPaths"]["enabled"].is_true();
        // For a session newer than the summary there is only an upper bound, which the table must confirm.
        if (is_unicast && !is_in_summary) {
            family.accepted =
                *entry.at(name == "ipv4-unicast" ? "prefixesReceived" : "v6PrefixesReceived").number();
            family.add_path = true;
        }
        // Only a neighbor with the graceful restart capability promises the marker.
        family.awaits_end_of_rib =
            is_negotiated && is_unicast && capabilities["grCaps"]["received"] && entry["endOfRibs"] &&
            !is_one_of(entry["endOfRibs"]["incoming"][key]["status"].text(), {"received", "timeout"});
    }
    for (const auto& [name, key] :
         {std::pair{"ipv4-unicast", "prefixesSent"}, {"ipv6-unicast", "v6PrefixesSent"}})
        if (session.families.contains(name))
            session.families[name].sent = entry[key].number().value_or(0);
}

} // namespace

void add_summary(const Reply& summary, const std::string& family, net::Sessions& sessions) {
    for (const auto& [vrf, part] : vrf_parts(summary)) {
        for (const auto& [peer, entry] : part.at("peers").members()) {
            auto& session = session_in(sessions, vrf, peer);
            const auto state = entry.at("peerState").text(), reason = entry["peerStateIdleReason"].text();
            const bool lacks_family = contains(state, "NotNegotiated");
            note_state(lacks_family ? "Established" : state, session);
            session.local_as = read_as_number(part.at("asn").text());
            session.remote_as = read_as_number(entry.at("asn").text());
            session.shut_down |= reason.starts_with("Admin");
            session.held_by_prefix_limit |= reason == "MaxPath";
            if (!session.established())
                session.last_error = one_line(reason);
            const bool is_negotiated = session.established() && !lacks_family;
            // The summary counts paths, and does not say whether a prefix can have several.
            session.families[family] = {.negotiated = is_negotiated,
                                        .add_path = true,
                                        .accepted = is_negotiated ? *entry.at("prefixAccepted").number() : 0,
                                        .sent = entry["prefixAdvertised"].number().value_or(0)};
        }
    }
}

void add_neighbors(const Reply& neighbors, net::Sessions& sessions) {
    for (const auto& [vrf, part] : vrf_parts(neighbors)) {
        for (const auto entry : part.at("peerList").items()) {
            auto& session = session_in(sessions, vrf, entry.at("peerAddress").text());
            note_state(entry.at("state").text(), session);
            session.local_as = read_as_number(entry.at("localAsn").text());
            session.remote_as = read_as_number(entry.at("asn").text());
            if (session.established()) {
                session.local_address = net::Address::parse(entry["updateSource"].text());
                session.hold_time = Seconds(entry["holdTime"].number().value_or(0));
            } else if (const auto hint = entry["establishFailHint"]) {
                session.last_error = one_line(hint.text());
            }
            // It counts how often the session came up.
            const auto starts = entry["establishedTransitions"].number().value_or(0);
            session.drops = session.established() && starts > 0 ? starts - 1 : starts;
            session.updates_received = entry["inMessageStats"]["updates"].number().value_or(0);
            read_families(entry, session);
        }
    }
}

} // namespace netdryrun::platform::eos::parse
