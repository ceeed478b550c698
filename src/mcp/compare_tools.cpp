#include "netdryrun/mcp/result.hpp"
#include "netdryrun/mcp/tools.hpp"
#include "netdryrun/process/thread.hpp"
#include "netdryrun/report/comparison_forms.hpp"
#include "netdryrun/report/files.hpp"
#include "netdryrun/workflow/compare/compare.hpp"
#include "netdryrun/workflow/record/record.hpp"

namespace netdryrun::mcp {
namespace {

boost::json::object result_of(const report::Comparison& comparison, const fs::path& evidence_file) {
    auto result = mcp::result_of(comparison.as_report(), evidence_file);
    Strings undeclared, causes;
    for (const auto& [why, headlines] : comparison.by_cause()) {
        for (const auto* headline : headlines)
            undeclared.push_back(headline->summary());
        causes.push_back(fmt::format("{}: {}", counted(headlines.size(), "difference"), why->str()));
    }
    result["note"] = one_line(comparison.outcome(), 500);
    result["undeclared"] = short_list(undeclared);
    result["undeclared_causes"] = short_list(causes);
    result["unmet_intent"] = short_list(comparison.unmet_intent);
    result["not_compared"] = short_list(comparison.gaps());
    result["tested_before"] = short_tested(comparison.before.report.tested);
    return result;
}

} // namespace

Task<boost::json::object> compare_labs(Call& call) {
    const auto& workspace = call.workspace;
    const auto after = call.path("after");
    const auto evidence_file =
        (fs::is_directory(after) ? after : after.parent_path()) / "netdryrun-compare.json";
    workspace.load_options.confine(evidence_file);
    auto comparison = report::unfinished_comparison();
    const report::Documents evidence{{evidence_file, [&] { return report::comparison_json(comparison); }}};
    report::claim(evidence);

    if (call.arguments.contains("before") == call.arguments.contains("base"))
        throw Error("compare needs either 'before' or 'base'");
    workflow::ComparisonRequest request{.after = after,
                                        .base = call.text("base"),
                                        .exclude = call.texts("exclude"),
                                        .options = workspace.options,
                                        .load_options = workspace.load_options};
    request.options.allow_boot_errors = call.flag("allow_boot_errors");
    request.is_deep = call.flag("deep");
    if (call.arguments.contains("before"))
        request.before = call.path("before");
    if (call.arguments.contains("intent"))
        request.intent = call.path("intent");
    comparison = co_await workflow::compare_labs(request, workspace.labs, call.progress, call.stop);
    const auto publish = [&] {
        report::publish(evidence, [&](const std::string& reason) { comparison.withdraw(reason); });
    };
    co_await process::on_thread(publish);
    co_return result_of(comparison, evidence_file);
}

Task<boost::json::object> record_baseline(Call& call) {
    const auto& workspace = call.workspace;
    workflow::RecordRequest request{.path = call.path("path"),
                                    .force = call.flag("force"),
                                    .options = workspace.options,
                                    .load_options = workspace.load_options};
    request.options.deploy = !call.flag("running");
    request.options.allow_boot_errors = call.flag("allow_boot_errors");
    const auto recording = co_await workflow::record(request, workspace.labs, call.progress, call.stop);
    auto result = mcp::result_of(recording.report, {});
    if (recording.checks > 0) {
        // Not `passed`: what was written down has not been tested.
        result["status"] = recording.left_out.empty() ? "recorded" : "incomplete";
        result["verdict"] = report::verdict_of(report::Status::error);
        result["note"] =
            one_line(recording.outcome() + ". Review the file, then test changes with dry_run.", 1000);
    }
    result["not_recorded"] = short_list(recording.left_out);
    co_return result;
}

} // namespace netdryrun::mcp
