#pragma once

#include "netdryrun/diff/snapshot.hpp"
#include "netdryrun/engine/site.hpp"

namespace netdryrun::engine {

/// How long `compare` and `record` wait for quiet unless told otherwise: past BGP's 120 s connect retry.
inline constexpr Seconds default_quiet_timeout{180};

/// Gives the FRR driver to nodes that bind FRR's `daemons` file, whatever their image is called. A bare
/// topology has no check file to say so.
void adopt_frr_nodes(check::CheckFile& file);

/// Snapshots every FRR router until nothing is forming and nothing has changed for the settle delay, or until
/// the timeout. Excluded nodes are not read.
Task<compare::LabSnapshot> snapshot_when_quiet(Site& site, Strings excluded, Seconds timeout, Stop stop);

} // namespace netdryrun::engine
