#pragma once

#include "netdryrun/diff/snapshot.hpp"
#include "netdryrun/engine/live_lab.hpp"
#include "netdryrun/engine/progress.hpp"

namespace netdryrun::workflow {

/// How long `compare` and `record` wait for rest unless told otherwise: past BGP's 120 s connect retry.
inline constexpr Seconds default_rest_timeout{180};

/// The state of every router once the lab is at rest and has soaked, or at the timeout. Excluded nodes are
/// not read.
Task<diff::Snapshot> capture_at_rest(engine::LiveLab& lab, Strings excluded, Seconds timeout,
                                     engine::Progress& progress, Stop stop);

} // namespace netdryrun::workflow
