#pragma once

#include "netdryrun/net/configuration.hpp"
#include "netdryrun/net/kernel.hpp"
#include "netdryrun/net/query.hpp"
#include "netdryrun/platform/dialogue.hpp"
#include "netdryrun/topology/topology.hpp"

namespace netdryrun::platform::linux_host {

Pending<net::Kernel> read_kernel(const net::KernelQuery& query, Dialogue& dialogue);

/// Gives whether it has equal-cost next hops, and could not be made to choose among them by ports.
Pending<bool> spread_flows(Dialogue& dialogue);

/// The node's `exec` lines, and the lines of the user's files that they name.
std::vector<net::ConfigLine> setup_commands(const topology::Topology& topology, const topology::Node& node);

/// Of this machine, which every node shares.
inline bool kernel_has_mpls() {
    return fs::exists("/proc/sys/net/mpls");
}

} // namespace netdryrun::platform::linux_host
