#include "netdryrun/report/summary.hpp"

#include "netdryrun/report/json_fields.hpp"

namespace netdryrun::report {
namespace {

constexpr std::string_view batch_schema = "netdryrun.batch/v1";

boost::json::object check_counts(const Summary& summary) {
    std::size_t passed = 0, failed = 0;
    for (const auto& lab : summary.labs) {
        passed += lab.passed;
        failed += lab.failed;
    }
    return counts_json(passed, failed);
}

} // namespace

// clang-format off
template <>
inline constexpr std::tuple fields_of<Shard>{
    field("index", &Shard::index),
    field("count", &Shard::count)};

template <>
inline constexpr std::tuple fields_of<Summary::Lab>{
    field("config", &Summary::Lab::config),
    field("lab", &Summary::Lab::lab),
    field("status", &Summary::Lab::status),
    field("cancelled", &Summary::Lab::cancelled),
    field("passed", &Summary::Lab::passed),
    field("failed", &Summary::Lab::failed),
    field("duration_s", &Summary::Lab::duration),
    field("report", &Summary::Lab::file),
    field("report_sha256", &Summary::Lab::sha256)};

template <>
inline constexpr std::tuple fields_of<Summary>{
    derived("schema", [](const Summary&) { return batch_schema; }),
    field("status", &Summary::status),
    field("error", &Summary::error, IfEmpty::null),
    field("inconclusive_reason", &Summary::inconclusive_reason, IfEmpty::null),
    field("batch", &Summary::batch_id),
    field("shard", &Summary::shard),
    field("labs_in_all_shards", &Summary::labs_in_all_shards),
    field("duration_s", &Summary::duration),
    derived("summary", check_counts),
    field("labs", &Summary::labs)};
// clang-format on

boost::json::object summary_json(const Batch& batch) {
    const auto status = batch.status();
    Summary summary{.status = status,
                    .error = status == Status::error ? batch.outcome() : "",
                    .inconclusive_reason = status == Status::inconclusive ? batch.outcome() : "",
                    .batch_id = batch.id,
                    .shard = batch.shard,
                    .labs_in_all_shards = batch.labs_in_all_shards,
                    .duration = batch.duration};
    for (const auto& [report, file, cancelled] : batch.labs)
        if (!file.empty())
            summary.labs.push_back({report.config, report.lab, report.status, cancelled, report.passed(),
                                    report.failed(), report.duration, file, sha256(report_text(report))});
    return JsonForm<Summary>::write(summary);
}

Summary summary_from_json(const boost::json::value& document) {
    if (document.at("schema").as_string() != batch_schema)
        throw Error("its summary is not {}", batch_schema);
    return JsonForm<Summary>::read(document);
}

} // namespace netdryrun::report
