#include "netdryrun/check/check.hpp"

namespace netdryrun::check {
namespace {

Expectation expect_state(const std::string& node, const net::SessionQuery& query, const std::string& wanted) {
    const bool wants_up = wanted == "established";

    auto evaluate = [=, neighbor = query.neighbor](const net::LabState& state) -> Finding {
        const auto& sessions = state.of(node).sessions;
        if (const auto problem = not_one_session(sessions, neighbor))
            return {false, *problem};
        const auto& session = sessions.front();
        if (wanted == "down" ? !session.established() : session.state == wanted)
            return {true, session.describe_state()};
        return {false, fmt::format("expected {}, but it is {}", wanted, session.describe_state())};
    };
    return {.description =
                fmt::format("BGP session to {}{} is {}", query.neighbor, net::in_vrf(query.vrf), wanted),
            .goal = SessionGoal{query, wanted},
            .timing = wants_up ? Timing::positive : Timing::hold,
            .questions = {{node, query}},
            .evaluate = evaluate};
}

Expectation read_bgp_session(input::Fields& fields, const Subject& subject) {
    const auto choice = read_session_choice(fields, subject);
    const auto wanted =
        fields
            .choice("state", {"idle", "connect", "active", "opensent", "openconfirm", "established", "down"})
            .value_or("established");
    return expect_of(choice, [=, node = subject.node](const net::SessionQuery& session) {
        return expect_state(node, session, wanted);
    });
}

} // namespace

std::optional<std::string> not_one_session(const net::Sessions& sessions, const std::string& neighbor) {
    if (sessions.empty())
        return fmt::format("neighbor {} is not configured", neighbor);
    if (sessions.size() == 1)
        return std::nullopt;
    Strings interfaces;
    for (const auto& session : sessions)
        interfaces.push_back(session.interface.empty() ? session.neighbor : session.interface);
    return fmt::format("neighbor {} is ambiguous: it is on {}; name the interface instead", neighbor,
                       join(interfaces, " and "));
}

const CheckType bgp_session{"bgp_session", "A BGP session reaches a state.", true, read_bgp_session};

} // namespace netdryrun::check
