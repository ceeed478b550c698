#pragma once

#include "netdryrun/runtime/lab.hpp"

namespace netdryrun::runtime {

/// Waits until the daemons of a router that starts by itself run, and nothing is loading their
/// configuration. It also returns if they never come: an `exec` line may start them, and the run takes stock
/// afterwards. Gives the processes that it saw last.
Task<platform::Processes> await_router(Lab& lab, const topology::Node& node, const platform::Startup& startup,
                                       Seconds limit, Stop stop);

} // namespace netdryrun::runtime
