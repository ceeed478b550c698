#include "netdryrun/report/batch.hpp"

#include "netdryrun/report/json.hpp"

namespace netdryrun::report {
namespace {

boost::json::object entry_json(const Batch::Entry& lab) {
    const auto& report = lab.report;
    return {{"config", to_json(report.config)},
            {"lab", to_json(report.lab)},
            {"status", name_of(report.status)},
            {"cancelled", lab.cancelled},
            {"passed", report.passed()},
            {"failed", report.failed()},
            {"duration_s", rounded(report.duration)},
            {"report", lab.file},
            {"report_sha256", sha256(report_text(report))}};
}

} // namespace

Batch Batch::of(Report report) {
    Batch batch{.is_single = true, .labs_in_all_shards = 1, .duration = report.duration};
    batch.labs.push_back({std::move(report)});
    return batch;
}

Status Batch::status() const {
    auto worst = error.empty() ? Status::passed : Status::error;
    for (const auto& lab : labs)
        if (!lab.cancelled)
            worst = std::max(worst, lab.report.status);
    return worst == Status::passed && std::ranges::any_of(labs, &Entry::cancelled) ? Status::error : worst;
}

void Batch::withdraw(const std::string& reason) {
    if (!is_single)
        error += (error.empty() ? "" : "\n") + reason;
    for (auto& lab : labs)
        if (is_single || lab.report.status == Status::passed)
            lab.report.withdraw(reason);
}

std::string Batch::outcome() const {
    if (!error.empty())
        return error;
    if (is_single)
        return labs.front().report.outcome();
    std::map<std::string_view, std::size_t> counts;
    for (const auto& lab : labs)
        ++counts[lab.cancelled                        ? "cancelled"
                 : lab.report.status == Status::error ? "with an error"
                                                      : name_of(lab.report.status)];
    auto text = fmt::format("{} of {} passed", counts["passed"], counted(labs.size(), "lab"));
    for (const auto& [word, count] : counts)
        if (word != "passed")
            text += fmt::format(", {} {}", count, word);
    return shard.count > 1 ? fmt::format("{} in shard {}/{}", text, shard.index, shard.count) : text;
}

boost::json::object summary_json(const Batch& batch) {
    boost::json::array labs;
    std::size_t passed = 0, failed = 0;
    for (const auto& lab : batch.labs) {
        if (!lab.file.empty())
            labs.push_back(entry_json(lab));
        passed += lab.report.passed();
        failed += lab.report.failed();
    }
    const auto status = batch.status();
    const auto outcome_if = [&](Status wanted) {
        return text_or_null(status == wanted ? batch.outcome() : "");
    };
    return {
        {"schema", batch_schema},
        {"status", name_of(status)},
        {"error", outcome_if(Status::error)},
        {"inconclusive_reason", outcome_if(Status::inconclusive)},
        {"batch", batch.id},
        {"shard", boost::json::object{{"index", batch.shard.index}, {"count", batch.shard.count}}},
        {"labs_in_all_shards", batch.labs_in_all_shards},
        {"duration_s", rounded(batch.duration)},
        {"summary", boost::json::object{{"passed", passed}, {"failed", failed}, {"total", passed + failed}}},
        {"labs", std::move(labs)}};
}

std::string report_text(const Report& report) {
    return report.stored_text ? *report.stored_text : json_text(to_json(report));
}

} // namespace netdryrun::report
