#pragma once

#include "netdryrun/process/task.hpp"

/// SIGINT, SIGTERM and SIGHUP. The first asks the program to clean up and end. A second ends it at once,
/// whatever it is doing, with exit status 128 + the signal.
namespace netdryrun::process {

inline constexpr int exit_status_of_signal_0 = 128;

/// From now on the first interrupt is noted, and waits until `run_main` can act on it. Throws Error.
void defer_interrupts();

/// The signal that came first, or 0.
int first_interrupt();

/// Asks `source` to stop once an interrupt has come.
Task<> stop_at_interrupt(std::stop_source source);

} // namespace netdryrun::process
