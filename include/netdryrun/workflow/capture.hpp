#pragma once

#include "netdryrun/diff/snapshot.hpp"
#include "netdryrun/engine/live_lab.hpp"
#include "netdryrun/engine/progress.hpp"
#include "netdryrun/engine/rest.hpp"

namespace netdryrun::workflow {

/// How long `compare` and `record` wait for rest unless told otherwise: past BGP's 120 s connect retry.
inline constexpr Seconds default_rest_timeout{180};

/// How often `compare` may boot one side, to tell a difference from an effect of boot order.
inline constexpr std::size_t default_most_boots = 16;

/// The state of every router once the lab is at rest and has soaked, or at the timeout. Excluded nodes are
/// not read.
Task<diff::Snapshot> capture_at_rest(engine::LiveLab& lab, Strings excluded, Seconds timeout,
                                     engine::Progress& progress, Stop stop);

/// The sessions, adjacencies and route tables of a wait for rest `with_tables`.
diff::Snapshot snapshot_of(engine::Rest rest, const engine::LiveLab& lab, const Strings& excluded);

/// Adds the running configurations, EVPN, and the kernel tables and rules of routers and hosts.
Task<> complete_snapshot(engine::LiveLab& lab, diff::Snapshot& snapshot, Strings excluded);

/// Sends real packets through the lab of a complete snapshot, and adds what became of them.
Task<> add_traffic(engine::LiveLab& lab, diff::Snapshot& snapshot, Strings excluded, Seconds timeout,
                   Stop stop);

/// Left alone, BGP gives a tie to the path that came first, and every router downstream then differs from
/// boot to boot. After this, labs break ties the same way, and nothing but ties is affected.
Task<> pin_ties(engine::LiveLab& lab, Stop stop);

} // namespace netdryrun::workflow
