#pragma once

#include "netdryrun/net/state.hpp"
#include "netdryrun/topology/topology.hpp"

/// What a fault has done, from the state before it and the state now.
namespace netdryrun::workflow {

/// What still shows that the links at `cuts` carry traffic, or that somebody believes so. Behind a bridge the
/// far end keeps its carrier, and notices only when its timers run out.
Strings survivors_of_cut(const topology::Topology& topology, const std::vector<topology::Endpoint>& cuts,
                         const net::LabState& before, const net::LabState& now);

/// The sessions and adjacencies that were up before and are not now, each as a phrase.
Strings lost_since(const net::LabState& before, const net::LabState& now);

} // namespace netdryrun::workflow
