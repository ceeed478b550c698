#pragma once

#include "netdryrun/net/query.hpp"
#include "netdryrun/platform/dialogue.hpp"

/// What every platform leaves to Linux's own tools.
namespace netdryrun::platform {

/// Runs iputils or BusyBox ping behind `launcher`, such as `ip netns exec NAME`.
Pending<net::PingResult> ping_with(const Strings& launcher, const net::PingQuery& query, Dialogue& dialogue);

/// A ping in a VRF that is a kernel device or a network namespace, or in none.
Pending<net::PingResult> read_ping(const net::PingQuery& query, Dialogue& dialogue);

/// The interfaces that have addresses, in every network namespace of the node.
Pending<net::Interfaces> read_interfaces(Dialogue& dialogue);

/// What `check` reports for a ping that it holds back.
net::PingResult not_sent_by_management();

} // namespace netdryrun::platform
