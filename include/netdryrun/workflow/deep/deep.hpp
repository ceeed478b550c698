#pragma once

#include "netdryrun/diff/intent.hpp"
#include "netdryrun/report/deep_run.hpp"
#include "netdryrun/workflow/compare/compare.hpp"
#include "netdryrun/workflow/deep/trial.hpp"

namespace netdryrun::workflow {

/// Runs the request's share of the trials, on fresh copies of both labs. `intent` has the lines that need
/// trials. Throws Error if a copy does not boot, or loses a daemon.
Task<report::DeepRun> compare_deeply(const ComparisonRequest& request, const Version& before,
                                     const Version& after, diff::Intent intent, runtime::LabSource& labs,
                                     engine::Progress& progress, Stop stop);

/// Whether only `--deep` can show what it declares.
bool needs_trials(const diff::Declaration& declaration);

} // namespace netdryrun::workflow
