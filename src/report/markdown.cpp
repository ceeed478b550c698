#include "netdryrun/report/formats.hpp"
#include "netdryrun/report/markdown_parts.hpp"

namespace netdryrun::report {
namespace {

std::string lab_table(const std::vector<const Batch::Entry*>& labs) {
    return "| Lab | Status | Checks passed | Time |\n|---|---|---|---|\n" +
           md::as_many_as_fit(labs.size(), md::other_budget, [&](std::size_t i) {
               const auto& report = labs[i]->report;
               // In a table, a bar ends a cell even within a code span.
               return fmt::format("| {} | {} | {} of {} | {:.1f} s |\n",
                                  replace_all(md::code(report.config), "|", "¦"),
                                  labs[i]->cancelled ? "cancelled" : name_of(report.status), report.passed(),
                                  report.checks.size(), report.duration.count());
           });
}

// Every cause, ahead of the failures, so that one with many of them cannot crowd out another.
std::string causes(const std::vector<const Batch::Entry*>& labs) {
    std::vector<FailureGroup> groups;
    for (const auto* lab : labs)
        std::ranges::move(causes_of(lab->report.failures()), std::back_inserter(groups));
    return groups.empty()
               ? ""
               : "### Causes\n\n" + md::as_many_as_fit(groups.size(), md::findings_budget / 2,
                                                       [&](std::size_t i) { return md::cause(groups[i]); });
}

std::string findings(const std::vector<const Batch::Entry*>& labs) {
    // A null check stands for the run itself.
    std::vector<std::pair<const Report*, const CheckResult*>> items;
    for (const auto* lab : labs) {
        const auto& report = lab->report;
        if (report.status == Status::error || report.status == Status::inconclusive)
            items.emplace_back(&report, nullptr);
        for (const auto* check : report.failures())
            if (check->finished || report.status == Status::failed)
                items.emplace_back(&report, check);
    }
    if (items.empty())
        return {};
    const auto text = causes(labs);
    return text + "### Failures\n\n" +
           md::as_many_as_fit(items.size(), md::findings_budget - text.size(), [&](std::size_t i) {
               const auto [report, check] = items[i];
               return check ? md::failed_check(*check, report->config)
                            : fmt::format("{} reached no verdict ({}):\n\n{}", md::code(report->config),
                                          name_of(report->status), md::fenced(report->outcome()));
           });
}

std::string pictures(const std::vector<const Batch::Entry*>& labs) {
    std::string text;
    for (const auto* lab : labs) {
        std::set<std::string> failing, causing;
        for (const auto* check : lab->report.failures()) {
            if (check->finished)
                failing.insert(check->node);
            if (check->why)
                causing.insert(check->why->node);
        }
        if ((labs.size() > 1 && failing.empty()) || text.size() > md::other_budget)
            continue;
        if (const auto picture =
                md::picture(lab->report.environment, failing, causing, md::other_budget - text.size());
            !picture.empty())
            text += "### Topology of " + md::code(lab->report.lab) + "\n\n" + picture;
    }
    return text;
}

std::string passed_checks(const Report& report) {
    Strings items;
    for (const auto& check : report.checks)
        if (check.passed)
            items.push_back(fmt::format("- {}: {}\n", md::code(check.name), md::code(check.detail)));
    return items.empty() ? ""
                         : md::folded(counted(items.size(), "check") + " passed",
                                      md::as_many_as_fit(items.size(), md::other_budget,
                                                         [&](std::size_t i) { return items[i]; }));
}

} // namespace

std::string markdown(const Batch& batch) {
    std::vector<const Batch::Entry*> labs;
    for (const auto& lab : batch.labs)
        labs.push_back(&lab);
    std::ranges::stable_sort(labs, std::greater(),
                             [](const auto* lab) { return std::pair(!lab->cancelled, lab->report.status); });
    std::vector<Warning> warnings;
    std::vector<const Tested*> tested;
    std::vector<const Environment*> environments;
    for (const auto* lab : labs) {
        for (auto warning : lab->report.all_warnings()) {
            warning.node = batch.is_single ? warning.node : lab->report.config + " " + warning.node;
            warnings.push_back(std::move(warning));
        }
        tested.push_back(&lab->report.tested);
        environments.push_back(&lab->report.environment);
    }

    auto text = md::heading(batch.status());
    if (batch.is_single) {
        const auto& report = labs.front()->report;
        text += fmt::format("{}: {} of {} passed in {:.1f} s.\n\n", md::code(report.config), report.passed(),
                            counted(report.checks.size(), "check"), report.duration.count());
    } else {
        text += (batch.error.empty() ? batch.outcome() + ".\n\n" : md::fenced(batch.error)) + lab_table(labs);
    }
    return text + findings(labs) + md::warning_list(warnings) + pictures(labs) +
           (batch.is_single ? passed_checks(labs.front()->report) : "") + md::image_list(environments) +
           md::hash_list(tested, "Tested files (SHA-256)");
}

} // namespace netdryrun::report
