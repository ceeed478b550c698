#pragma once

#include "netdryrun/engine/site.hpp"

#include <span>

namespace netdryrun::engine {

/// Applies one scenario's faults, proves that they took effect, judges its checks into `results`, and
/// restores the lab, even when stopped. Gives why the lab is not as it was, or nothing if it is.
Task<std::string> run_scenario(Site& site, const check::Scenario& scenario,
                               std::span<report::CheckResult> results, std::vector<Warning>& warnings,
                               Stop stop);

} // namespace netdryrun::engine
