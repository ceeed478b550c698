#include "netdryrun/workflow/watch/verdict_history.hpp"

namespace netdryrun::workflow {

std::optional<VerdictChange> VerdictHistory::add(const report::Batch& batch) {
    std::vector<VerdictChange::Check> changes;
    for (const auto& lab : batch.labs)
        if (lab.report.status != report::Status::error)
            add_lab(lab.report, changes);
    std::ranges::stable_sort(changes, {}, &VerdictChange::Check::kind);
    const auto before = std::exchange(status_, batch.status());
    if (!before)
        return std::nullopt;
    return VerdictChange{*before, batch.status(), std::move(changes)};
}

void VerdictHistory::add_lab(const report::Report& report, std::vector<VerdictChange::Check>& changes) {
    using Change = VerdictChange::Check;
    const bool is_first = !by_lab_.contains(report.config);
    auto& endings = by_lab_[report.config];
    auto earlier = std::exchange(endings, {});
    std::map<std::string, std::size_t> namesakes;
    for (const auto& check : report.checks) {
        const std::pair key(check.name, namesakes[check.name]++);
        auto known = earlier.extract(key);
        if (!check.finished) {
            endings.insert(std::move(known));
            continue;
        }
        const auto cause = check.why ? check.why->cause : "";
        endings[key] = {check.passed, cause};
        const auto note = [&](Change::Kind kind) {
            changes.push_back(
                {kind, report.config, check.name, check.passed, cause.empty() ? check.detail : cause});
        };
        if (!known) {
            if (!is_first)
                note(Change::added);
        } else if (known.mapped().passed != check.passed) {
            note(check.passed ? Change::fixed : Change::broken);
        } else if (!cause.empty() && known.mapped().cause != cause) {
            note(Change::other_cause);
        }
    }
    for (const auto& [key, ending] : earlier)
        changes.push_back({Change::removed, report.config, key.first, ending.passed});
}

} // namespace netdryrun::workflow
