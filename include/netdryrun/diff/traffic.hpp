#pragma once

#include "netdryrun/diff/snapshot.hpp"

/// Which real packets to send in a lab.
namespace netdryrun::diff {

/// How many of its family's other addresses each address sends to.
inline constexpr std::size_t most_targets = 32;

struct TrafficPlan {
    std::vector<net::Flow> flows;
    std::set<std::uint64_t>
        sizes; ///< For each MTU of the lab, the packet that just fits and the one that does not.
    std::size_t addresses = 0, possible_flows = 0;
};

/// Flows between the hosts' addresses and those of routers on which no IGP looks for neighbors: loopbacks,
/// and links to customers and hosts. A pair of addresses that is sampled in one lab nearly always is in a
/// like one.
TrafficPlan plan_traffic(const Snapshot& snapshot);

} // namespace netdryrun::diff
