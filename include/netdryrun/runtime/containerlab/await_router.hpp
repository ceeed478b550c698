#pragma once

#include "netdryrun/runtime/lab.hpp"

namespace netdryrun::runtime {

/// Waits until the daemons of a node that starts FRR by itself run, and nothing is loading their
/// configuration. It also returns if they never come: an `exec` line may start them, and the run takes stock
/// afterwards.
Task<> await_frr(Lab& lab, const topology::Node& node, Seconds limit, Stop stop);

} // namespace netdryrun::runtime
