#pragma once

#include "netdryrun/base/error.hpp"
#include "netdryrun/net/state.hpp"
#include "netdryrun/topology/topology.hpp"

/// What keeps a lab from being at rest, in one look at it.
namespace netdryrun::engine {

/// Whether a session that is down is meant to be.
using MeantDown = std::function<bool(const std::string& node, const net::Session&)>;

/// What the routers themselves say that they have yet to do, and the routers that say nothing.
std::vector<net::Underway> underway_in(const net::LabState& state);

/// Whether some session is down, or some IGP interface has no neighbor.
bool has_loose_ends(const net::LabState& state, const MeantDown& meant_down);

struct LooseEnds {
    std::vector<net::Underway> awaited;
    std::vector<Warning> hopeless; ///< Sessions between lab nodes that plainly cannot come up.
};

/// Sorts out those sessions and interfaces. `state` also has the nodes' addresses and ports, the routers'
/// leniency, and a lookup of each neighbor that is down.
LooseEnds loose_ends_in(const net::LabState& state, const topology::Topology& topology,
                        const MeantDown& meant_down);

/// The lab node at the other end of a session, if there is one. `state` has the nodes' addresses.
std::optional<std::string> peer_of(const net::LabState& state, const topology::Topology& topology,
                                   const std::string& node, const net::Session& session);

} // namespace netdryrun::engine
