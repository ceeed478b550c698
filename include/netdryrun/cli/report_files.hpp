#pragma once

#include "netdryrun/cli/console.hpp"
#include "netdryrun/cli/settings.hpp"

namespace netdryrun::cli {

/// Files to write, each with what makes its text. One with an empty path was not asked for.
using Documents = std::vector<std::pair<fs::path, std::function<std::string()>>>;

/// Replaces what earlier runs left with the documents of a run that did not finish. So a stale pass cannot be
/// taken for this run's, whatever ends it, and a path that cannot be written is found at once. Throws Error.
void claim_documents(Documents placeholders);
void write_documents(const Documents& documents);

/// As `claim_documents`, and empties the report folder of earlier labs' reports.
void claim_reports(const ReportPaths& paths, const report::Batch& placeholder);

/// Writes one lab's report into the report folder, if there is one.
void write_lab_report(const ReportPaths& paths, const report::Batch::Entry& lab);

/// Writes every form that was asked for and, under GitHub Actions, the job summary and annotations.
void publish_reports(const ReportPaths& paths, const report::Batch& batch);

// These act only under GitHub Actions.
void add_to_job_summary(const std::function<std::string()>& page);
void annotate(const report::Batch& batch);

} // namespace netdryrun::cli
