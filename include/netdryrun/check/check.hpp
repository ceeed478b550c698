#pragma once

#include "netdryrun/base/error.hpp"
#include "netdryrun/check/goal.hpp"
#include "netdryrun/check/lab_map.hpp"
#include "netdryrun/input/fields.hpp"

namespace netdryrun::check {

/// How a check's samples add up to a result.
enum class Timing {
    positive,   ///< Must pass on consecutive samples before the timeout.
    hold,       ///< Post-convergence: every sample in the hold window must pass.
    enter_hold, ///< Post-convergence, but may first wait for a passing sample.
};

/// What a check makes of one sample.
struct Finding {
    bool passed = false;
    std::string detail;
    std::optional<Warning> warning = std::nullopt;
};

struct SessionPattern;

/// What one check expects of the lab.
struct Expectation {
    std::string description; ///< Such as "BGP session to 10.0.0.1 is established".
    Goal goal;
    Timing timing = Timing::positive;
    net::Questions questions; ///< Of any nodes. A sample is unready unless all are answered.
    /// If set, gives what else a sample must ask in the light of the answers so far, until that is nothing.
    std::function<net::Questions(const net::LabState&)> follow_up;
    net::Questions may_ask; ///< The kinds of later questions that a node must be able to answer.
    std::function<Finding(const net::LabState&)> evaluate;
    std::vector<Warning> warnings;
    /// Set if this stands for sessions that only the running lab can name. See `match_sessions`.
    std::shared_ptr<const SessionPattern> for_each_session;
};

struct Check {
    std::string name, type, node;
    input::Position position;
    input::Values params;
    Seconds timeout{0};
    std::optional<Seconds> hold;
    Expectation expects;

    void set_param(const std::string& key, const std::string& value);

    /// The ping that it sends, or null.
    const net::PingQuery* ping() const {
        const auto* goal = std::get_if<PingGoal>(&expects.goal);
        return goal ? &goal->ping : nullptr;
    }
};

/// What a check is about.
struct Subject {
    std::string node, vrf;
    std::shared_ptr<const LabMap> map;
};

/// A kind of check. `read` takes the type's own keys, and reports mistakes through `fields`.
struct CheckType {
    std::string_view name;
    std::string_view summary;
    bool needs_router;
    Expectation (*read)(input::Fields& fields, const Subject& subject);
};

extern const CheckType bgp_session, bgp_prefixes, route, bgp_route, ping, bgp_advertised, adjacency, path,
    connect, evpn, command;
const std::vector<const CheckType*>& check_types();

/// The sessions that `neighbor` or `peer` means.
struct SessionChoice {
    Subject subject;
    std::string neighbor; ///< May be "*".
    std::string peer;
    bool is_in_any_vrf = false; ///< For "*" and `peer`.
};
using SessionExpectation = std::function<Expectation(const net::SessionQuery&)>;

struct SessionPattern {
    SessionChoice choice;
    SessionExpectation expect;
};

SessionChoice read_session_choice(input::Fields& fields, const Subject& subject);
/// What is expected of the chosen session, or else a stand-in that has `for_each_session` and never passes.
Expectation expect_of(const SessionChoice& choice, const SessionExpectation& expect);
/// A check for each session that a stand-in matches. `state` answers its questions.
std::vector<Check> match_sessions(const Check& check, const net::LabState& state);

/// Empty if there is no `peer`.
std::string read_peer(input::Fields& fields, const Subject& subject);
/// A `target` to which packets can be routed.
net::Address read_routable_target(input::Fields& fields);

/// Whether one of the checks expects the session not to be established.
bool is_expected_down(const std::vector<Check>& checks, const std::string& node, const net::Session& session);

/// Why `sessions` are not exactly one, if they are not.
std::optional<std::string> not_one_session(const net::Sessions& sessions, const std::string& neighbor);

/// The warning for a ping that never leaves its node.
Warning own_address_warning(const net::Address& target);
/// The same for a path or a connection.
Warning own_target_warning(const net::Address& target);

} // namespace netdryrun::check
