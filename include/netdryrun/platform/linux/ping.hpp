#pragma once

#include "netdryrun/net/query.hpp"
#include "netdryrun/platform/dialogue.hpp"

namespace netdryrun::platform::linux_host {

/// Throws Unready if no answer is possible, since silence would then prove nothing.
void require_answerable(const net::PingQuery& query);

/// What iputils or BusyBox printed. The exit status cannot tell "unreachable" from "did not run", so the text
/// decides.
net::PingResult parse_ping(const Reply& reply, const net::PingQuery& query);

net::PingResult not_sent_by_management();

/// Runs iputils or BusyBox ping behind `launcher`, such as `ip netns exec NAME`.
Pending<net::PingResult> ping_with(const Strings& launcher, const net::PingQuery& query, Dialogue& dialogue);

/// A ping in a VRF that is a kernel device or a network namespace, or in none.
Pending<net::PingResult> read_ping(const net::PingQuery& query, Dialogue& dialogue);

} // namespace netdryrun::platform::linux_host
