#pragma once

#include "netdryrun/engine/site.hpp"

#include <span>

namespace netdryrun::engine {

/// A check's result before it has been sampled: not passed.
report::CheckResult unjudged(const check::Check& check);

struct Judging {
    const std::vector<check::Check>& checks;
    std::span<report::CheckResult> results; ///< One for each check, to fill in.
    std::vector<Warning>& warnings;
    /// After a fault: positive checks must hold too, since they may be left over from before it.
    std::optional<Seconds> fault_time = std::nullopt;
    /// Sessions that need not come up, besides those that a check expects down.
    std::function<bool(const std::string& node, const net::Session&)> excuse = nullptr;
};

/// Runs the positive checks, waits for the lab to settle, and runs the post-convergence checks.
Task<> judge(Site& site, Judging judging, Stop stop);

/// Whether one of the checks expects the session not to be established.
bool is_expected_down(const std::vector<check::Check>& checks, const std::string& node,
                      const net::Session& session);

/// Runs the positive checks alone. Gives the first that failed, if any.
Task<std::optional<report::CheckResult>> first_positive_failure(Site& site, Stop stop);

} // namespace netdryrun::engine
