#pragma once

#include "netdryrun/engine/census.hpp"
#include "netdryrun/engine/convergence.hpp"
#include "netdryrun/engine/sampler.hpp"
#include "netdryrun/process/clock.hpp"

namespace netdryrun::engine {

enum class Keep { never, on_failure, always };

struct Options {
    Timers timers;
    bool deploy = true; ///< Else the lab is already up, and is left as it is.
    Keep keep = Keep::never;
    bool allow_boot_errors = false;
    bool fail_fast = false;
    /// Unless said, they run in a lab that we deploy, and are refused in any other.
    std::optional<bool> run_scenarios;
    std::size_t lab_copies = 1; ///< How many labs the scenarios may spread over.
    bool is_copy = false;       ///< One of several labs of a topology, so another that is up is no obstacle.
};

/// What every run of this process works with.
struct Context {
    Clock& clock;
    runtime::LabSource& labs;
};

/// How far a run has come, for whoever shows it.
struct Progress {
    std::string phase;
    std::size_t done = 0, total = 0;
    std::string awaited;
    std::function<void(const Progress&)> on_phase;

    /// In a few words.
    std::string str() const;

    void enter(std::string next) {
        phase = std::move(next);
        awaited.clear();
        if (on_phase)
            on_phase(*this);
    }
};

/// A lab that is up, and the means to look at it.
struct Site {
    const check::CheckFile& file;
    const Options& options;
    Clock& clock;
    runtime::Lab& lab;
    Sampler& sampler;
    const runtime::Boot& boot;
    const runtime::Census& census; ///< From the start.
    Progress& progress;
    Seconds began;

    /// The routers on which BGP runs.
    Strings bgp_speakers() const;

    /// Runs a command by itself, and gives its output. Throws Error if it fails.
    Task<std::string> command(std::string node, platform::Command command, Stop stop);

    Site with(Sampler& other) const {
        return {file, options, clock, lab, other, boot, census, progress, began};
    }
    Site with(Progress& other) const {
        return {file, options, clock, lab, sampler, boot, census, other, began};
    }
};

} // namespace netdryrun::engine
