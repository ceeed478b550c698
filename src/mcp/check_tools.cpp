#include "netdryrun/embedded/netdryrun.schema.json.hpp"
#include "netdryrun/explain/explain.hpp"
#include "netdryrun/mcp/result.hpp"
#include "netdryrun/mcp/tools.hpp"
#include "netdryrun/process/thread.hpp"
#include "netdryrun/report/batch.hpp"
#include "netdryrun/report/files.hpp"
#include "netdryrun/workflow/kept_lab.hpp"
#include "netdryrun/workflow/run/run.hpp"
#include "netdryrun/workflow/tested.hpp"

#include <boost/json/parse.hpp>

namespace netdryrun::mcp {
namespace {

Task<check::CheckFile> load(const fs::path& path, const Call& call) {
    const auto read = [&] { return check::load(path, call.workspace.load_options); };
    co_return co_await process::on_thread(read);
}

Task<boost::json::object> run_and_report(Call& call, workflow::Options options) {
    const auto& workspace = call.workspace;
    const auto path = check::check_file_at(call.path("path"));
    const auto evidence_file = path.parent_path() / "netdryrun-report.json";
    workspace.load_options.confine(evidence_file);
    auto report = report::error_report(path.string(), std::string(report::unfinished));
    const report::Documents evidence{{evidence_file, [&] { return report::report_text(report); }}};
    if (fs::exists(path) || fs::exists(evidence_file))
        report::claim(evidence);
    if (!fs::exists(path))
        throw Error("there is no {}", path.string());
    try {
        const auto file = co_await load(path, call);
        report = co_await workflow::run(file, options, workspace.labs, call.progress, call.stop);
    } catch (const Error& error) {
        report.error = error.what();
    }
    const auto publish = [&] {
        report::publish(evidence, [&](const std::string& reason) { report.withdraw(reason); });
    };
    co_await process::on_thread(publish);
    auto result = result_of(report, evidence_file);
    if (report.kept)
        result["note"] =
            "The lab is still up. Call destroy_lab when you are done with it, and before another dry_run.";
    co_return result;
}

} // namespace

Task<boost::json::object> dry_run(Call& call) {
    auto options = call.workspace.options;
    options.keep = call.flag("keep_lab") ? workflow::Keep::always : workflow::Keep::never;
    options.allow_boot_errors = call.flag("allow_boot_errors");
    return run_and_report(call, options);
}

Task<boost::json::object> run_checks(Call& call) {
    auto options = call.workspace.options;
    options.deploy = false;
    if (call.arguments.contains("scenarios"))
        options.run_scenarios = call.flag("scenarios");
    return run_and_report(call, options);
}

Task<boost::json::object> destroy_lab(Call& call) {
    const auto path = call.path("path");
    const auto read = [&] { return workflow::load_kept_lab(path, call.workspace.load_options); };
    const auto lab = co_await process::on_thread(read);
    const bool was_up = co_await workflow::destroy_kept_lab(lab, call.workspace.labs, call.stop);
    boost::json::object result;
    result["status"] = was_up ? "destroyed" : "not_up";
    result["lab"] = one_line(lab.topology.name);
    co_return result;
}

Task<boost::json::object> validate(Call& call) {
    const auto path = call.path("path");
    const auto file = co_await load(path, call);
    auto report = workflow::blank_report(file);
    const auto hash = [&] { return workflow::hash_files(file.lab); };
    report.tested = co_await process::on_thread(hash);
    const auto look_for_gaps = [&] { return explain::undefined_policies(file.lab); };
    report.warnings = co_await process::on_thread(look_for_gaps);
    auto result = result_of(report, {});
    result["status"] = "valid";
    result["verdict"] = "FILES ARE VALID (no lab was booted, so the change is untested)";
    result["failed"] = 0;
    result["note"] = fmt::format(
        "The files are valid, with {}. No lab was booted, so the change is untested: call dry_run.",
        counted(report.checks.size(), "check"));
    co_return result;
}

Task<boost::json::object> check_types(Call& /*call*/) {
    boost::json::object result, types;
    for (const auto* type : check::check_types())
        types[type->name] = type->summary;
    result["types"] = std::move(types);
    result["check_file_schema"] = boost::json::parse(embedded::netdryrun_schema_json);
    co_return result;
}

} // namespace netdryrun::mcp
