#pragma once

#include "netdryrun/diff/snapshot.hpp"
#include "netdryrun/net/state.hpp"
#include "netdryrun/topology/topology.hpp"

/// What a fault has done, from the state before it and the state now.
namespace netdryrun::workflow {

/// Throws Error if some node gave no usable state.
void require_readable(const net::LabState& state);

/// One router's end of a session.
using SessionEnd = std::pair<std::string, const net::Session*>;

/// The sessions of `before` for which no way is left once the links at `cuts` are down.
std::vector<SessionEnd> sessions_over_cut(const topology::Topology& topology,
                                          const std::vector<topology::Endpoint>& cuts,
                                          const net::LabState& before);

/// The sessions and adjacencies that still believe in the links at `cuts`. Behind a bridge the far end keeps
/// its carrier, and notices only when its timers run out.
Strings neighbors_over_cut(const topology::Topology& topology, const std::vector<topology::Endpoint>& cuts,
                           const net::LabState& before, const net::LabState& now);

/// The sessions and adjacencies that were up before and are not now, each as a phrase.
Strings lost_since(const net::LabState& before, const net::LabState& now);

/// The routers whose kernel forwards some prefix to fewer next hops than it did, though they still have the
/// same routes to it, each with such a prefix.
std::map<std::string, net::Prefix> lost_next_hops(const diff::Snapshot& before, const diff::Snapshot& now);

/// All that is not as it was, each as a phrase. A BGP tie goes to the older path, so a fault may well leave
/// it with another winner; that, and what follows from it, is no change.
Strings changes_since(const diff::Snapshot& before, const diff::Snapshot& now);

} // namespace netdryrun::workflow
