#pragma once

#include "netdryrun/check/check_file.hpp"
#include "netdryrun/workflow/with_lab.hpp"

namespace netdryrun::workflow {

/// A report on `file` in which no check has run yet.
report::Report blank_report(const check::CheckFile& file, bool with_scenarios = true);

/// `netdryrun run`, or `netdryrun check`.
Task<report::Report> run(check::CheckFile file, const Options& options, runtime::LabSource& labs,
                         engine::Progress& progress, Stop stop);

/// Gives each session that `neighbor: "*"` or `peer` matches a check in `file`, and a blank result in
/// `report`.
Task<> list_session_checks(engine::LiveLab& lab, check::CheckFile& file, report::Report& report, Stop stop);

} // namespace netdryrun::workflow
