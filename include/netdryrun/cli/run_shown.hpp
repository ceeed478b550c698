#pragma once

#include "netdryrun/cli/console.hpp"
#include "netdryrun/cli/settings.hpp"
#include "netdryrun/process/loop.hpp"

namespace netdryrun::cli {

/// Runs `perform(request, ...)` to its end, showing its progress. Gives the interrupting signal, or 0.
template <class Request, class Result>
int run_shown(Task<Result> (*perform)(const Request&, runtime::LabSource&, engine::Progress&, Stop),
              const Request& request, const Settings& settings, const std::string& label, Console& console,
              Result& result) {
    runtime::Machine machine(settings.runtime, settings.clock, settings.images);
    engine::Progress progress;
    console.follow(progress, label);
    return process::run_main([&](Stop stop) {
        return console.while_showing(
            [&]() -> const engine::Progress& { return progress; },
            process::into(result, perform(request, machine, progress, std::move(stop))));
    });
}

} // namespace netdryrun::cli
