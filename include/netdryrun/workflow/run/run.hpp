#pragma once

#include "netdryrun/engine/site.hpp"

namespace netdryrun::engine {

/// A report on `file` in which no check has run yet.
report::Report blank_report(const check::CheckFile& file, bool with_scenarios = true);

/// `netdryrun run`, or `netdryrun check`.
Task<report::Report> run(const check::CheckFile& file, const Options& options, Context context,
                         Progress& progress, Stop stop);

} // namespace netdryrun::engine
