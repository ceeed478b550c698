#pragma once

#include "netdryrun/process/interrupts.hpp"

#include <functional>

namespace netdryrun::process {

/// Runs `main` on a new event loop. An interrupt asks it to stop, and it still runs to its end.
/// Gives the interrupting signal, or 0.
int run_main(const std::function<Task<>(Stop)>& main);

/// Runs one task to its end, for the little that must be known before anything else can start.
void run_blocking(Task<> task);

} // namespace netdryrun::process
