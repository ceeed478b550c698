#include "netdryrun/report/batch.hpp"

#include "netdryrun/report/json.hpp"

namespace netdryrun::report {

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

std::string report_text(const Report& report) {
    return report.stored_text ? *report.stored_text : json_text(report);
}

} // namespace netdryrun::report
