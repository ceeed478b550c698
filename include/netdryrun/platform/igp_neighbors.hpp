#pragma once

#include "netdryrun/net/query.hpp"
#include "netdryrun/platform/dialogue.hpp"

/// For platforms that list their IGP neighbors, and not their IGP interfaces or timers.
namespace netdryrun::platform {

/// One protocol's neighbors.
struct NeighborListing {
    std::string protocol;
    std::set<std::string> vrfs; ///< Those that it runs in.
    std::vector<net::IgpNeighbor> neighbors;

    /// Takes the state in any vendor's spelling, and throws Unready for one that it does not know.
    void add(net::IgpNeighbor neighbor);
};

/// The listing's part of an ActivityQuery's answer.
void note_activity(const NeighborListing& listing, net::NodeState& router);

/// The neighbors for an AdjacencyQuery, and whether one of them shows that its interface exists. Those on
/// `interface`, which is the router's name for it, get the query's.
net::IgpState adjacencies_for(const net::AdjacencyQuery& query, const std::string& interface,
                              const NeighborListing& listing);

} // namespace netdryrun::platform
