#pragma once

#include "netdryrun/process/task.hpp"

#include <functional>

namespace netdryrun::process {

/// Runs `main` on a new event loop. SIGINT, SIGTERM and SIGHUP ask it to stop, and it still runs to its end.
/// Gives the first such signal, or 0. Those signals stay blocked afterwards, so that reports get written.
int run_main(const std::function<Task<>(Stop)>& main);

/// Runs one task to its end, for the little that must be known before anything else can start.
void run_blocking(Task<> task);

/// Holds those signals back until `run_main` can act on them.
void defer_interrupts();

/// Waits until `descriptor` has something to read, or is at its end.
Task<> readable(int descriptor, Stop stop);

} // namespace netdryrun::process
