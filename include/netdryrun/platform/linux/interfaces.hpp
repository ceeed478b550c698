#pragma once

#include "netdryrun/net/interface.hpp"
#include "netdryrun/platform/dialogue.hpp"
#include "netdryrun/topology/topology.hpp"

namespace netdryrun::platform::linux_host {

/// The interfaces that have addresses, in every network namespace of the node.
Pending<net::Interfaces> read_interfaces(Dialogue& dialogue);

Pending<net::Ports> read_ports(Dialogue& dialogue);

/// The addresses that lines such as `ip address 10.0.0.1/24` or `ip addr add …` assign.
std::set<net::Address> addresses_assigned_by(std::string_view text);

/// The node's `exec` lines, one to a line.
std::string exec_text(const topology::Node& node);

} // namespace netdryrun::platform::linux_host
