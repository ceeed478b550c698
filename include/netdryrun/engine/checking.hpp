#pragma once

#include "netdryrun/engine/rest.hpp"
#include "netdryrun/engine/tracked_check.hpp"

#include <span>

namespace netdryrun::engine {

/// A list of checks to run on a lab.
struct CheckRun {
    const std::vector<check::Check>& checks;
    std::span<report::CheckResult> results; ///< One for each check, to fill in.
    std::vector<Warning>& warnings;
    Seconds timeout; ///< For the lab to come to rest.
    bool fail_fast = false;
    /// Then positive checks must hold too, since they may be left over from before, and a session that is
    /// down is the fault's doing.
    bool is_under_fault = false;
    std::vector<topology::Endpoint> cuts; ///< The links that the fault has taken down.
    bool explains_failures = true;
};

/// Runs the positive checks, waits for rest, runs the post-convergence checks, soaks, and confirms that what
/// has passed is still true. Then it explains what has failed. Throws Error if all is, but a router cannot be
/// read.
Task<> run_checks(LiveLab& lab, const CheckRun& run, Progress& progress, Stop stop);

/// Runs the positive checks until they first pass. Gives the first that failed, if any.
Task<std::optional<report::CheckResult>>
first_positive_failure(LiveLab& lab, const std::vector<check::Check>& checks, Stop stop);

/// The shortest hold window among the checks, which is as far as it protects them all.
Seconds shortest_hold(const std::vector<check::Check>& checks, const Timers& timers);

} // namespace netdryrun::engine
