#pragma once

#include "netdryrun/net/snapshot.hpp"
#include "netdryrun/platform/command.hpp"
#include "netdryrun/topology/topology.hpp"

namespace netdryrun::compare {

using Routers = std::map<std::string, net::Snapshot>;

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

struct LabSnapshot {
    Routers routers;
    std::vector<Gap> gaps;
    Strings restless; ///< Why it was not quiet by the timeout. Empty if it was.
    Seconds waited{0};
    std::map<std::string, std::vector<platform::ReplyPtr>> evidence;

    /// Whether any router has heard from another, or has static routes and nobody to hear from.
    bool shows_working_network() const;
};

/// Takes out what differs from boot to boot: generated link-local addresses, management addresses, and order.
void normalize(net::Snapshot& snapshot, const topology::Topology& topology, const topology::Node& node);

} // namespace netdryrun::compare
