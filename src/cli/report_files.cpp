#include "netdryrun/cli/report_files.hpp"

#include "netdryrun/report/formats.hpp"
#include "netdryrun/report/json.hpp"
#include "netdryrun/report/summary.hpp"

#include <fstream>

namespace netdryrun::cli {
namespace {

report::Documents documents_of(const ReportPaths& paths, const report::Batch& batch) {
    const auto summary = [&] { return report::json_text(report::summary_json(batch)); };
    report::Documents documents{{paths.junit, [&] { return report::junit(batch); }},
                                {paths.markdown, [&] { return report::markdown(batch); }},
                                {paths.html, [&] { return report::html(batch); }},
                                {paths.json, [&, summary] {
                                     return batch.is_single ? report::report_text(batch.labs.front().report)
                                                            : summary();
                                 }}};
    if (const fs::path folder = paths.folder; !folder.empty()) {
        for (const auto& lab : batch.labs)
            if (!lab.file.empty())
                documents.push_back({folder / lab.file, [&] { return report::report_text(lab.report); }});
        documents.push_back({folder / report::summary_file_name, summary});
    }
    return documents;
}

std::vector<fs::path> lab_reports_in(const fs::path& folder) {
    std::vector<fs::path> found;
    std::error_code ignored;
    for (const auto& entry : fs::directory_iterator(folder, ignored)) {
        const auto name = entry.path().filename().string();
        std::string head(64, '\0');
        if (name.starts_with("lab-") && name.ends_with(".json") &&
            std::ifstream(entry.path()).read(head.data(), std::ssize(head)) &&
            contains(head, report::report_schema))
            found.push_back(entry.path());
    }
    return found;
}

bool is_github_actions() {
    return environment("GITHUB_ACTIONS") == "true";
}

} // namespace

void claim_reports(const ReportPaths& paths, const report::Batch& placeholder) {
    std::error_code ignored; // Writing the summary will say what is wrong with the folder.
    fs::create_directories(paths.folder, ignored);
    report::claim(documents_of(paths, placeholder), lab_reports_in(paths.folder));
}

void write_lab_report(const ReportPaths& paths, const report::Batch::Entry& lab) {
    try {
        if (!paths.folder.empty())
            write_file(fs::path(paths.folder) / lab.file, report::report_text(lab.report));
    } catch (const Error& error) {
        Console::complain(fmt::format("netdryrun: {}; it is tried again at the end", error.what()));
    }
}

void publish_reports(const ReportPaths& paths, report::Batch& batch) {
    report::publish(documents_of(paths, batch), [&](const std::string& reason) { batch.withdraw(reason); });
    add_to_job_summary([&] { return report::markdown(batch); });
    annotate(batch);
}

void add_to_job_summary(const std::function<std::string()>& page) {
    if (const fs::path file = environment("GITHUB_STEP_SUMMARY"); is_github_actions() && !file.empty())
        std::ofstream(file, std::ios::app) << page() << '\n';
}

void annotate(const report::Batch& batch) {
    if (const auto workspace = environment("GITHUB_WORKSPACE"); is_github_actions())
        fmt::print("{}", report::github_annotations(batch, workspace.empty() ? "." : workspace));
}

} // namespace netdryrun::cli
