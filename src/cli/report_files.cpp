#include "netdryrun/cli/report_files.hpp"

#include "netdryrun/report/formats.hpp"
#include "netdryrun/report/json.hpp"

#include <fstream>

namespace netdryrun::cli {
namespace {

Documents documents_of(const ReportPaths& paths, const report::Batch& batch) {
    const auto summary = [&] { return report::json_text(report::summary_json(batch)); };
    return {{paths.junit, [&] { return report::junit(batch); }},
            {paths.markdown, [&] { return report::markdown(batch); }},
            {paths.html, [&] { return report::html(batch); }},
            {paths.json,
             [&, summary] {
                 return batch.is_single ? report::report_text(batch.labs.front().report) : summary();
             }},
            {paths.folder.empty() ? "" : fs::path(paths.folder) / report::summary_file_name, summary}};
}

// `--json netdryrun.yml` is a slip that must not cost the user a file.
bool looks_like_input(const fs::path& path) {
    return (is_one_of(path.extension().string(), {".yml", ".yaml", ".conf", ".cli"}) ||
            path.filename() == "daemons") &&
           fs::exists(path);
}

void remove_lab_reports(const fs::path& folder) {
    for (const auto& entry : fs::directory_iterator(folder)) {
        const auto name = entry.path().filename().string();
        std::string head(64, '\0');
        if (name.starts_with("lab-") && name.ends_with(".json") &&
            std::ifstream(entry.path()).read(head.data(), std::ssize(head)) &&
            contains(head, report::report_schema))
            fs::remove(entry);
    }
}

bool is_github_actions() {
    return environment("GITHUB_ACTIONS") == "true";
}

} // namespace

void write_documents(const Documents& documents) {
    // One path's trouble must not leave a stale report at another.
    Strings errors;
    for (const auto& [path, text] : documents) {
        try {
            if (!path.empty())
                write_file(path, text());
        } catch (const Error& error) {
            errors.emplace_back(error.what());
        }
    }
    if (!errors.empty())
        throw Error("{}", join(errors, "; "));
}

void claim_documents(Documents placeholders) {
    for (auto& [path, text] : placeholders) {
        if (looks_like_input(path))
            text = [name = path.string()]() -> std::string {
                throw Error("{} looks like one of the lab's own files, so no report is written over it",
                            name);
            };
        else if (std::error_code ignored; fs::is_other(path, ignored))
            path.clear(); // A pipe has no past, and should get one report.
    }
    write_documents(placeholders);
}

void claim_reports(const ReportPaths& paths, const report::Batch& placeholder) {
    std::error_code ignored;
    if (!paths.folder.empty() &&
        (fs::create_directories(paths.folder, ignored) || fs::is_directory(paths.folder, ignored)))
        remove_lab_reports(paths.folder);
    claim_documents(documents_of(paths, placeholder));
}

void write_lab_report(const ReportPaths& paths, const report::Batch::Entry& lab) {
    if (!paths.folder.empty())
        write_file(fs::path(paths.folder) / lab.file, report::report_text(lab.report));
}

void publish_reports(const ReportPaths& paths, const report::Batch& batch) {
    write_documents(documents_of(paths, batch));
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
