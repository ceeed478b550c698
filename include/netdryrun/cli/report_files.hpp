#pragma once

#include "netdryrun/cli/settings.hpp"

namespace netdryrun::cli {

/// Writes a report in every form that was asked for. Throws Error.
void write_reports(const ReportPaths& paths, const report::Report& report);

/// Replaces what earlier runs left with the report of a run that did not finish. So a stale pass cannot be
/// taken for this run's, whatever ends it, and a path that cannot be written is found at once.
void claim_reports(const ReportPaths& paths, const std::string& config,
                   const std::string& error = "the run did not finish");

} // namespace netdryrun::cli
