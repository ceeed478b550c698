#pragma once

#include "netdryrun/base/error.hpp"
#include "netdryrun/check/goal.hpp"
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

/// What one check expects of the lab.
struct Expectation {
    std::string description; ///< Such as "BGP session to 10.0.0.1 is established".
    Goal goal;
    Timing timing = Timing::positive;
    net::Questions questions; ///< Of any nodes. A sample is unready unless all are answered.
    std::function<Finding(const net::LabState&)> evaluate;
    std::vector<Warning> warnings;
};

struct Check {
    std::string name, type, node;
    input::Position position;
    input::Values params;
    Seconds timeout{0};
    std::optional<Seconds> hold;
    Expectation expects;

    /// The ping that it sends, or null.
    const net::PingQuery* ping() const {
        const auto* goal = std::get_if<PingGoal>(&expects.goal);
        return goal ? &goal->ping : nullptr;
    }
};

/// A kind of check. `read` takes the type's own keys, and reports mistakes through `fields`.
struct CheckType {
    std::string_view name;
    std::string_view summary;
    bool needs_router;
    Expectation (*read)(input::Fields& fields, const std::string& node, const std::string& vrf);
};

extern const CheckType bgp_session, bgp_prefixes, route, bgp_route, ping;
const std::vector<const CheckType*>& check_types();

/// Whether one of the checks expects the session not to be established.
bool is_expected_down(const std::vector<Check>& checks, const std::string& node, const net::Session& session);

/// Why `sessions` are not exactly one, if they are not.
std::optional<std::string> not_one_session(const net::Sessions& sessions, const std::string& neighbor);

/// The warning for a ping that never leaves its node.
Warning own_address_warning(const net::Address& target);

} // namespace netdryrun::check
