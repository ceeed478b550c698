#pragma once

#include "netdryrun/engine/checking.hpp"

namespace netdryrun::engine {

/// Gives each of the run's failed checks its `why`, from the lab as it is now. It changes nothing else, and
/// throws nothing.
Task<> explain_failures(LiveLab& lab, const CheckRun& run, Stop stop);

} // namespace netdryrun::engine
