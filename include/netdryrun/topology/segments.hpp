#pragma once

#include "netdryrun/net/state.hpp"
#include "netdryrun/topology/topology.hpp"

namespace netdryrun::topology {

using Place = std::pair<std::string, std::string>; ///< A node and one of its interfaces.

/// Which interfaces share a layer 2 segment, once the links at `cuts` are down.
class Segments {
public:
    /// `state` has the nodes' ports. If `routed`, a node passes traffic between all its interfaces, and its
    /// own place is `{node, ""}`.
    Segments(const Topology& topology, const net::LabState& state, const std::vector<Endpoint>& cuts = {},
             bool routed = false);

    bool connect(const Place& a, const Place& b) const { return root_of(a) == root_of(b); }

    /// The same for all places on a segment.
    Place root_of(Place place) const;

private:
    void join(const Place& a, const Place& b);

    std::map<Place, Place> parents_;
};

} // namespace netdryrun::topology
