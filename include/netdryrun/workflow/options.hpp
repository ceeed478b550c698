#pragma once

#include "netdryrun/engine/convergence.hpp"

namespace netdryrun::workflow {

enum class Keep { never, on_failure, always };

struct Options {
    engine::Timers timers;
    std::optional<Seconds> soak; ///< Unless said, it depends on the lab's clock.
    bool deploy = true;          ///< Else the lab is already up, and is left as it is.
    Keep keep = Keep::never;
    bool allow_boot_errors = false;
    bool fail_fast = false;
    /// Unless said, they run in a lab that we deploy, and are refused in any other.
    std::optional<bool> run_scenarios;
    std::size_t lab_copies = 1; ///< How many labs the scenarios may spread over.
    bool is_copy = false;       ///< One of several labs of a topology, so another that is up is no obstacle.
};

} // namespace netdryrun::workflow
