#pragma once

#include "netdryrun/platform/frr/files.hpp"
#include "netdryrun/platform/startup.hpp"

/// Whether a router runs the daemons that its files ask for.
namespace netdryrun::platform::frr {

/// Those that are switched on and not running, of the ones that every build of FRR has.
Strings missing_basic_daemons(const Node& node, const Processes& processes);

/// Prints why the daemon crashed on its first line, or fails if it did not.
Command crash_log(const std::string& daemon);

/// Finds daemons that have died, configuration that no daemon is there to take, and files that none reads.
BootFindings review_daemons(const RunningRouter& router, Script& script);

} // namespace netdryrun::platform::frr
