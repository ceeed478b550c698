#include "netdryrun/check/check.hpp"

namespace netdryrun::check {
namespace {

constexpr std::string_view every_neighbor = "*";

bool leads_to(const std::string& peer, const std::string& node, const net::Session& session,
              const LabMap& map, const net::LabState& state) {
    // On a link between two routers the wiring tells, even before an address is known. Many routers can have
    // the same link-local one.
    if (const auto* far = map.far_end(node, session.interface);
        far && (far->node == peer || is_in(far->node, map.nodes_answering(net::SessionQuery()))))
        return far->node == peer;
    const auto& address = session.remote_address;
    return address && (net::owns(state.of(peer).interfaces, *address) || map.declares(peer, *address));
}

} // namespace

std::string read_peer(input::Fields& fields, const Subject& subject) {
    auto peer = fields.text("peer", [&](const std::string& name) { return subject.map->as_node(name); });
    if (fields.has("peer") && fields.has("neighbor"))
        fields.reject("peer", "'peer' stands for 'neighbor'; give only one of them");
    if (peer == subject.node)
        fields.reject("peer", "{} is not its own peer", subject.node);
    return peer.value_or("");
}

SessionChoice read_session_choice(input::Fields& fields, const Subject& subject) {
    if (!fields.has("peer"))
        fields.require({"neighbor"});
    const auto neighbor = fields.text("neighbor", [](const std::string& text) {
        return text == every_neighbor ? text : input::as_neighbor(text);
    });
    return {subject, neighbor.value_or(""), read_peer(fields, subject), !fields.has("vrf")};
}

Expectation expect_of(const SessionChoice& choice, const SessionExpectation& expect) {
    if (choice.peer.empty() && choice.neighbor != every_neighbor)
        return expect({choice.subject.vrf, choice.neighbor});
    auto expectation = expect({choice.subject.vrf, choice.peer.empty() ? "every neighbor" : choice.peer});
    expectation.may_ask = std::exchange(expectation.questions, {{choice.subject.node, net::ActivityQuery()}});
    if (!choice.peer.empty())
        expectation.questions.push_back({choice.peer, net::InterfacesQuery()});
    expectation.evaluate = [](const net::LabState& /*state*/) {
        return Finding{false, "its sessions are not known"};
    };
    expectation.for_each_session = std::make_shared<SessionPattern>(SessionPattern{choice, expect});
    return expectation;
}

std::vector<Check> match_sessions(const Check& check, const net::LabState& state) {
    const auto& [choice, expect] = *check.expects.for_each_session;
    std::vector<const net::Session*> sessions;
    for (const auto& session : state.of(check.node).sessions)
        if ((choice.is_in_any_vrf || session.vrf == choice.subject.vrf) &&
            (choice.peer.empty() || leads_to(choice.peer, check.node, session, *choice.subject.map, state)))
            sessions.push_back(&session);
    // A peer often has a session for each family.
    if (const auto* goal = std::get_if<PrefixesGoal>(&check.expects.goal); goal && !choice.peer.empty()) {
        const auto lacks_family = [&](const net::Session* session) {
            return !session->families.contains(goal->family);
        };
        if (!std::ranges::all_of(sessions, lacks_family))
            std::erase_if(sessions, lacks_family);
    }

    std::vector<Check> checks;
    for (const auto* session : sessions) {
        auto& match = checks.emplace_back(check);
        match.expects = expect({session->vrf, session->neighbor});
        for (auto& warning : match.expects.warnings)
            warning.node = check.node;
        const auto& pattern = check.expects.description;
        match.name = check.name.ends_with(pattern)
                         ? check.name.substr(0, check.name.size() - pattern.size()) +
                               match.expects.description +
                               (choice.peer.empty() ? "" : " (" + choice.peer + ")")
                         : fmt::format("{} ({}{})", check.name, session->neighbor, net::in_vrf(session->vrf));
        match.set_param("neighbor", session->neighbor);
        if (session->vrf != choice.subject.vrf)
            match.set_param("vrf", session->vrf);
    }
    return checks;
}

} // namespace netdryrun::check
