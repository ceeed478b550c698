#pragma once

#include "netdryrun/net/snapshot.hpp"
#include "netdryrun/platform/dialogue.hpp"

/// Whole-router reads, which only FRR has. `daemons` are those that run on the node.
namespace netdryrun::platform {

Pending<net::Snapshot> read_frr_snapshot(const Strings& daemons, Dialogue& dialogue);

Pending<net::IgpState> read_frr_igp(const Strings& daemons, Dialogue& dialogue);

/// The prefixes that the router sends over a session and originates itself. It may pass on another's path
/// to the same prefix, which does not count.
Pending<std::set<net::Prefix>> read_frr_advertised(const net::Session& session, Dialogue& dialogue);

/// The command that enters these lines in configuration mode.
Command frr_configuration(const Strings& statements);

} // namespace netdryrun::platform
