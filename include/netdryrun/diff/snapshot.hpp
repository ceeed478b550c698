#pragma once

#include "netdryrun/base/error.hpp"
#include "netdryrun/net/state.hpp"
#include "netdryrun/platform/command.hpp"
#include "netdryrun/topology/segments.hpp"

namespace netdryrun::diff {

using topology::Place;
using Routers = std::map<std::string, net::NodeState>;

/// A router, one of its address families, or its `traffic`, that could not be snapshotted.
struct Gap {
    static constexpr auto traffic = "traffic";

    std::string node, family, reason;

    std::string str() const { return node + (family.empty() ? "" : ":" + family) + " (" + reason + ")"; }

    /// Whether the user named the node, the family, or both as node:family.
    bool is_among(const Strings& excluded) const {
        return is_in(node, excluded) ||
               (!family.empty() && (is_in(family, excluded) || is_in(node + ":" + family, excluded)));
    }
};

/// Throws Error unless each item is one of the nodes, a gap's family, or both as node:family.
void refuse_unknown_exclusions(const Strings& excluded, const Strings& nodes);

/// A lab at rest, as far as it can be compared.
struct Snapshot {
    Routers routers;
    Routers hosts;                                 ///< Only their kernels.
    std::map<Place, std::vector<Place>> neighbors; ///< The other nodes' interfaces on an interface's segment.
    std::set<std::string> unread;                  ///< The lab's nodes that are neither of those.
    net::Traffic traffic;
    std::size_t traffic_addresses = 0, possible_flows = 0; ///< What `traffic` is a sample of.
    std::vector<Gap> gaps;
    Strings restless; ///< Why it was not quiet by the timeout. Empty if it was.
    Seconds waited{0};
    platform::Replies evidence;
    std::vector<Warning> warnings;

    /// In place of what the same commands answered earlier.
    void add_evidence(const platform::Replies& replies);

    /// A router or a host. Empty for any other node.
    const net::NodeState& node(const std::string& name) const {
        return or_empty(routers.contains(name) ? routers : hosts, name);
    }
    bool is_blind_to(const std::string& name) const { return unread.contains(name); }
    const std::vector<Place>& neighbors_of(const Place& place) const { return or_empty(neighbors, place); }
    /// Whether the interface is in the default VRF of a node whose kernel was read.
    bool knows(const Place& place) const;
    /// Whether the node has the address, in its default VRF.
    bool owns(const std::string& name, const net::Address& address) const;
    Strings owners_of(const net::Address& address) const;

    std::size_t delivered_flows() const;

    /// Whether any router has heard from another, or has static routes and nobody to hear from.
    bool shows_working_network() const;
};

/// Takes out what differs from boot to boot: generated link-local addresses, management addresses, and order.
void normalize(net::NodeState& router, const topology::Topology& topology, const topology::Node& node);
void normalize(net::KernelRouting& routing, const topology::Topology& topology, const topology::Node& node);

} // namespace netdryrun::diff
