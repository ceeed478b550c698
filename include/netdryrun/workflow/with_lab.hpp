#pragma once

#include "netdryrun/engine/live_lab.hpp"
#include "netdryrun/engine/progress.hpp"
#include "netdryrun/workflow/options.hpp"

namespace netdryrun::workflow {

/// What is done with a lab while it is up. It may throw Error.
using Work = std::function<Task<>(engine::LiveLab&, const runtime::Boot&, Stop)>;

/// One lab from start to end: hashes its files, deploys it or finds it, does `work`, makes sure that nothing
/// died or changed meanwhile, and destroys or keeps it. It never throws: trouble is the report's `error`.
/// `report` comes with the checks that the work is to fill in, and is left for the caller to conclude.
Task<> with_lab(const platform::LabDefinition& definition, const Options& options, runtime::LabSource& labs,
                engine::Progress& progress, const Work& work, report::Report& report, Stop stop);

/// A report on the lab that has no checks yet.
report::Report blank_report(const platform::LabDefinition& definition);

/// The error of a run that was stopped.
inline constexpr std::string_view interrupted = "the run was interrupted";

} // namespace netdryrun::workflow
