#pragma once

#include "netdryrun/cli/console.hpp"
#include "netdryrun/cli/settings.hpp"
#include "netdryrun/report/files.hpp"

namespace netdryrun::cli {

/// Claims every report that was asked for, and clears the report folder of earlier labs' reports. Throws
/// Error.
void claim_reports(const ReportPaths& paths, const report::Batch& placeholder);

/// Writes one lab's report into the report folder, if there is one, for those who watch a long batch.
void write_lab_report(const ReportPaths& paths, const report::Batch::Entry& lab);

/// Writes every form that was asked for and, under GitHub Actions, the job summary and annotations. If a
/// report cannot be written, the batch becomes an error.
void publish_reports(const ReportPaths& paths, report::Batch& batch);

// These act only under GitHub Actions.
void add_to_job_summary(const std::function<std::string()>& page);
void annotate(const report::Batch& batch);

} // namespace netdryrun::cli
