#include "netdryrun/mcp/result.hpp"
#include "netdryrun/mcp/tools.hpp"
#include "netdryrun/process/thread.hpp"
#include "netdryrun/report/files.hpp"
#include "netdryrun/report/json.hpp"
#include "netdryrun/workflow/mutate/mutate.hpp"

namespace netdryrun::mcp {
namespace {

boost::json::object result_of(const report::Mutation& mutation, const fs::path& evidence_file) {
    auto report = mutation.original;
    report.status = mutation.status;
    report.error = mutation.error;
    report.inconclusive_reason = mutation.inconclusive_reason;
    auto result = mcp::result_of(report, evidence_file);
    if (mutation.status == report::Status::failed)
        result["verdict"] = report::weak_checks_verdict;
    boost::json::array survivors;
    for (const auto* mutant : mutation.with(report::Mutant::Outcome::survived))
        if (survivors.size() < most_listed)
            survivors.push_back(boost::json::object{
                {"file", report::to_json(mutant->file)},
                {"line", mutant->line},
                {"change", one_line(mutant->change)},
                {"effect", one_line(mutant->main_effect())},
                {"suggested_check",
                 mutant->suggestion.empty() ? boost::json::value() : report::to_json(mutant->suggestion)}});
    result["note"] = one_line(mutation.outcome(), 500);
    result["survivors"] = std::move(survivors);
    result["not_compared"] = short_list(mutation.not_compared);
    return result;
}

} // namespace

Task<boost::json::object> mutate(Call& call) {
    const auto& workspace = call.workspace;
    workflow::MutationRequest request{.path = call.path("path"),
                                      .exclude = call.texts("exclude"),
                                      .parallel = process::core_count(),
                                      .options = workspace.options,
                                      .load_options = workspace.load_options};
    request.options.allow_boot_errors = call.flag("allow_boot_errors");
    const auto evidence_file = (fs::is_directory(request.path) ? request.path : request.path.parent_path()) /
                               "netdryrun-mutate.json";
    workspace.load_options.confine(evidence_file);
    auto mutation = report::unfinished_mutation();
    const report::Documents evidence{{evidence_file, [&] { return report::mutation_json(mutation); }}};
    report::claim(evidence);

    mutation = co_await workflow::mutate(request, workspace.labs, call.progress, call.stop);
    const auto publish = [&] {
        report::publish(evidence, [&](const std::string& reason) { mutation.withdraw(reason); });
    };
    co_await process::on_thread(publish);
    co_return result_of(mutation, evidence_file);
}

} // namespace netdryrun::mcp
