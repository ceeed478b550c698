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

/// The error of a run that was stopped.
inline constexpr std::string_view interrupted = "the run was interrupted";

} // namespace netdryrun::engine
