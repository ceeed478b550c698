#include "netdryrun/report/comparison_forms.hpp"

#include "netdryrun/report/json.hpp"
#include "netdryrun/report/markdown_parts.hpp"

namespace netdryrun::report {
namespace {

namespace json = boost::json;

json::object group_json(const diff::Group& group) {
    const auto& first = *group.members.front().change;
    json::array nodes;
    for (const auto& member : group.members)
        nodes.push_back(json::object{{"node", member.change->node},
                                     {"before", to_json(member.change->before)},
                                     {"after", to_json(member.change->after)}});
    return {{"summary", to_json(group.summary())},
            {"declared", group.declared},
            {"kind", name_of(first.aspect)},
            {first.aspect == diff::Aspect::session ? "neighbor" : "prefix",
             to_json(group.members.front().subject())},
            {"vrf", to_json(first.vrf)},
            {"attribute", text_or_null(first.attribute)},
            {"nodes", std::move(nodes)}};
}

// How many of the first groups the document has room for.
std::size_t listed_count(const std::vector<diff::Group>& groups) {
    constexpr std::size_t most_bytes = 100'000'000, around_group = 280, around_member = 45;
    std::size_t bytes = 0;
    for (std::size_t i = 0; i < groups.size(); ++i) {
        bytes += around_group;
        for (const auto& member : groups[i].members)
            bytes += around_member + member.change->before.size() + member.change->after.size();
        if (bytes > most_bytes)
            return i;
    }
    return groups.size();
}

json::object side_json(const Side& side) {
    return {{"lab", to_json(side.report.lab)},
            {"config", to_json(side.report.config)},
            {"quiet", !side.snapshot.routers.empty() && side.snapshot.restless.empty()},
            {"environment", to_json(side.report.environment)},
            {"tested", to_json(side.report.tested)},
            {"evidence", to_json(side.snapshot.evidence)}};
}

std::string headline_markdown(const diff::Headline& headline) {
    const auto& group = headline.first;
    std::string states = headline.more == 0 ? "" : "For " + group.members.front().subject() + ":\n";
    for (const auto& member : group.members)
        states += fmt::format("{}\n  before: {}\n  after:  {}\n", member.change->node,
                              one_line(member.change->before, 400), one_line(member.change->after, 400));
    return fmt::format("{} {}\n\n{}", group.declared ? "✅" : "❌", md::code(headline.summary()),
                       md::folded("Before and after", md::fenced(states)));
}

std::string list_section(std::string_view title, const Strings& items) {
    const auto item = [&](std::size_t i) { return "- " + md::code(items[i]) + "\n"; };
    return items.empty() ? ""
                         : fmt::format("### {}\n\n{}", title,
                                       md::as_many_as_fit(items.size(), md::other_budget / 4, item));
}

} // namespace

std::string comparison_json(const Comparison& comparison) {
    const auto& checks = comparison.after.report;
    const auto& groups = comparison.differences;
    const LongList listed{"differences", listed_count(groups),
                          [&](std::size_t i) { return group_json(groups[i]); }};
    const json::object summary{{"undeclared", comparison.undeclared()},
                               {"declared", comparison.differences.size() - comparison.undeclared()},
                               {"unmet", comparison.unmet_intent.size()},
                               {"passed", checks.passed()},
                               {"failed", checks.failed()}};
    const json::object intent{{"file", text_or_null(comparison.intent_file)},
                              {"sha256", text_or_null(comparison.intent_sha256)},
                              {"unmet", to_json(comparison.unmet_intent)}};
    return json_text(json::object{{"schema", "netdryrun.compare/v1"},
                                  {"status", name_of(comparison.status)},
                                  {"started", comparison.started},
                                  {"finished", comparison.finished},
                                  {"duration_s", rounded(comparison.duration)},
                                  {"error", text_or_null(comparison.error)},
                                  {"boot_errors", to_json(checks.boot_errors)},
                                  {"inconclusive_reason", text_or_null(comparison.inconclusive_reason)},
                                  {"summary", summary},
                                  {"identical_files", comparison.has_identical_files()},
                                  {"differences", json::array()},
                                  {"differences_omitted", groups.size() - listed.size},
                                  {"intent", intent},
                                  {"not_compared", to_json(comparison.gaps())},
                                  {"excluded", to_json(comparison.excluded)},
                                  {"warnings", warnings_json(comparison.warnings)},
                                  {"checks", checks.checks.empty() ? json::value() : to_json(checks)},
                                  {"before", side_json(comparison.before)},
                                  {"after", side_json(comparison.after)}},
                     listed);
}

std::string comparison_markdown(const Comparison& comparison) {
    const auto& checks = comparison.after.report;
    const bool has_verdict = comparison.error.empty() && comparison.inconclusive_reason.empty();
    auto text = md::heading(comparison.status) +
                (has_verdict ? fmt::format("Before and after: {}.\n\n", comparison.outcome())
                             : md::fenced(comparison.outcome()));
    const auto& headlines = comparison.headlines;
    if (!headlines.empty())
        text += "### Differences\n\n" +
                md::as_many_as_fit(headlines.size(), md::findings_budget - md::other_budget,
                                   [&](std::size_t i) { return headline_markdown(headlines[i]); });
    text += list_section("Declared, but did not happen", comparison.unmet_intent) +
            list_section("Could not be compared", comparison.gaps()) +
            list_section("Excluded", comparison.excluded);
    if (const auto failures = checks.failures(); checks.status == Status::failed)
        text += "### Failed checks\n\n" +
                md::as_many_as_fit(failures.size(), md::other_budget, [&](std::size_t i) {
                    return md::failed_check(*failures[i], checks.config);
                });
    std::set<std::string> changed;
    for (const auto& headline : headlines)
        for (const auto& member : headline.first.members)
            if (!member.declared)
                changed.insert(member.change->node);
    return text + md::warning_list(comparison.warnings) + md::picture(checks.environment, changed) +
           md::hash_list({&comparison.before.report.tested}, "Tested files, before (SHA-256)") +
           md::hash_list({&checks.tested}, "Tested files, after (SHA-256)");
}

} // namespace netdryrun::report
