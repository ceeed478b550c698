#pragma once

#include "netdryrun/engine/site.hpp"

namespace netdryrun::engine {

/// What is done with a lab while it is up. It may throw Error.
using Work = std::function<Task<>(Site&, report::Report&, Stop)>;

/// One lab from start to end: hashes its files, deploys it or finds it, does `work`, makes sure that nothing
/// died or changed meanwhile, and destroys or keeps it. It never throws: trouble is the report's `error`.
/// `report` comes with the checks that the work is to fill in, and is left for the caller to conclude.
Task<> with_lab(const check::CheckFile& file, const Options& options, Context context, Progress& progress,
                const Work& work, report::Report& report, Stop stop);

/// A report on `file` in which no check has run yet.
report::Report blank_report(const check::CheckFile& file, bool with_scenarios = true);

/// `netdryrun run`, or `netdryrun check`.
Task<report::Report> run(const check::CheckFile& file, const Options& options, Context context,
                         Progress& progress, Stop stop);

inline constexpr std::string_view interrupted = "the run was interrupted";

} // namespace netdryrun::engine
