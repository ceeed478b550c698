#include "netdryrun/cli/report_files.hpp"

#include "netdryrun/report/json.hpp"

namespace netdryrun::cli {

void write_reports(const ReportPaths& paths, const report::Report& report) {
    if (!paths.json.empty())
        write_file(paths.json, report::json_text(report::to_json(report)));
}

void claim_reports(const ReportPaths& paths, const std::string& config, const std::string& error) {
    write_reports(paths, report::error_report(config, error));
}

} // namespace netdryrun::cli
