#include "netdryrun/cli/report_files.hpp"

#include "netdryrun/report/json.hpp"

namespace netdryrun::cli {
namespace {

// `--json netdryrun.yml` is a slip that must not cost the user a file.
void refuse_input(const fs::path& path) {
    const bool looks_like_input = is_one_of(path.extension().string(), {".yml", ".yaml", ".conf", ".cli"}) ||
                                  path.filename() == "daemons";
    if (looks_like_input && fs::exists(path))
        throw Error("{} looks like one of the lab's own files, so no report is written over it",
                    path.string());
}

} // namespace

void write_reports(const ReportPaths& paths, const report::Report& report) {
    if (!paths.json.empty())
        write_file(paths.json, report::json_text(report::to_json(report)));
}

void claim_reports(const ReportPaths& paths, const std::string& config, const std::string& error) {
    refuse_input(paths.json);
    write_reports(paths, report::error_report(config, error));
}

} // namespace netdryrun::cli
