#pragma once

#include "netdryrun/net/state.hpp"
#include "netdryrun/platform/command.hpp"
#include "netdryrun/topology/topology.hpp"

namespace netdryrun::diff {

using Routers = std::map<std::string, net::NodeState>;

/// A router, or one of its address families, that could not be snapshotted.
struct Gap {
    std::string node, family, reason;

    std::string str() const { return node + (family.empty() ? "" : ":" + family) + " (" + reason + ")"; }

    /// Whether the user named the node, the family, or both as node:family.
    bool is_among(const Strings& excluded) const {
        return is_in(node, excluded) ||
               (!family.empty() && (is_in(family, excluded) || is_in(node + ":" + family, excluded)));
    }
};

/// A lab at rest, as far as it can be compared.
struct Snapshot {
    Routers routers;
    std::vector<Gap> gaps;
    Strings restless; ///< Why it was not quiet by the timeout. Empty if it was.
    Seconds waited{0};
    platform::Replies evidence;

    /// Whether any router has heard from another, or has static routes and nobody to hear from.
    bool shows_working_network() const;
};

/// Takes out what differs from boot to boot: generated link-local addresses, management addresses, and order.
void normalize(net::NodeState& router, const topology::Topology& topology, const topology::Node& node);

} // namespace netdryrun::diff
