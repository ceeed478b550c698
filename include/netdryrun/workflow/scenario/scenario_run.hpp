#pragma once

#include "netdryrun/check/check_file.hpp"
#include "netdryrun/workflow/scenario/healthy_state.hpp"
#include "netdryrun/workflow/with_lab.hpp"

#include <span>

namespace netdryrun::workflow {

/// One scenario of a check file, and where its results go.
struct ScenarioJob {
    const check::CheckFile& file;
    const check::Scenario& scenario;
    const Options& options;
    std::span<report::CheckResult> results;
    std::vector<Warning>& warnings;
    HealthyState& healthy; ///< Of this copy of the lab. One scenario leaves it for the next.
};

/// Applies the scenario's faults, proves that they took effect, runs its checks, and restores the lab, even
/// when stopped. Gives why the lab is not as it was, or nothing if it is.
Task<std::string> run_scenario(engine::LiveLab& lab, const ScenarioJob& job, engine::Progress& progress,
                               Stop stop);

} // namespace netdryrun::workflow
