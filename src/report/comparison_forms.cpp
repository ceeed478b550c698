#include "netdryrun/report/comparison_forms.hpp"

#include "netdryrun/report/json.hpp"
#include "netdryrun/report/markdown_parts.hpp"

namespace netdryrun::report {
namespace {

namespace json = boost::json;

json::object group_json(const diff::Group& group) {
    const auto& first = group.first();
    json::array nodes;
    for (const auto& member : group.members)
        nodes.push_back(json::object{{"node", member.change->node},
                                     {"before", to_json(member.change->before)},
                                     {"after", to_json(member.change->after)}});
    return {{"summary", to_json(group.summary())},
            {"declared", group.declared},
            {"kind", name_of(first.aspect)},
            {group.members.front().has_prefix()      ? "prefix"
             : first.aspect == diff::Aspect::session ? "neighbor"
                                                     : "subject",
             to_json(group.members.front().subject())},
            {"vrf", to_json(first.vrf)},
            {"table", text_or_null(first.table)},
            {"attribute", text_or_null(first.attribute)},
            {"nodes", std::move(nodes)}};
}

json::object explained_json(const diff::Group& group, const Why& why) {
    auto object = group_json(group);
    object["why"] = to_json(why);
    return object;
}

json::array notes_json(const std::vector<diff::Headline>& notes) {
    constexpr std::size_t most_notes = 1000;
    json::array list;
    for (const auto& note : std::span(notes).first(std::min(notes.size(), most_notes)))
        list.push_back(to_json(note));
    return list;
}

json::object traffic_json(const diff::Snapshot& snapshot) {
    return {{"addresses", snapshot.traffic_addresses},
            {"possible_flows", snapshot.possible_flows},
            {"sent_flows", snapshot.traffic.size()},
            {"delivered_flows", snapshot.delivered_flows()}};
}

// How many of the first groups the document has room for.
std::size_t listed_count(const std::vector<diff::Group>& groups) {
    constexpr std::size_t most_bytes = 100'000'000, around_group = 700, around_member = 45;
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
            {"boots", side.boots},
            {"traffic", traffic_json(side.snapshot)},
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

// Each undeclared headline under its cause, and then the declared ones.
std::string differences_markdown(const Comparison& comparison) {
    std::vector<std::pair<std::string, const diff::Headline*>> rows;
    for (const auto& [why, headlines] : comparison.by_cause())
        for (const auto* headline : headlines)
            rows.emplace_back(
                headline == headlines.front() ? "**Why:** " + md::code(why->str(), 1000) + "\n\n" : "",
                headline);
    for (const auto& headline : comparison.headlines)
        if (headline.first.declared)
            rows.emplace_back("", &headline);
    const auto row = [&](std::size_t i) { return rows[i].first + headline_markdown(*rows[i].second); };
    return rows.empty() ? ""
                        : "### Differences\n\n" +
                              md::as_many_as_fit(rows.size(), md::findings_budget - md::other_budget, row);
}

std::string list_section(std::string_view title, const Strings& items) {
    const auto item = [&](std::size_t i) { return "- " + md::code(items[i]) + "\n"; };
    return items.empty() ? ""
                         : fmt::format("### {}\n\n{}", title,
                                       md::as_many_as_fit(items.size(), md::other_budget / 4, item));
}

} // namespace

json::object to_json(const diff::Headline& headline) {
    auto object = group_json(headline.first);
    object["summary"] = to_json(headline.summary());
    if (headline.first.note() != diff::Note::none)
        object["reason"] = reason_for(headline.first.note());
    return object;
}

std::string comparison_json(const Comparison& comparison) {
    const auto& checks = comparison.after.report;
    const auto& groups = comparison.differences;
    const LongList listed{"differences", listed_count(groups),
                          [&](std::size_t i) { return explained_json(groups[i], *comparison.whys.at(i)); }};
    const json::object summary{{"undeclared", comparison.undeclared()},
                               {"declared", comparison.differences.size() - comparison.undeclared()},
                               {"unmet", comparison.unmet_intent.size()},
                               {"passed", checks.passed()},
                               {"failed", checks.failed()}};
    const json::object intent{{"file", text_or_null(comparison.intent_file)},
                              {"sha256", text_or_null(comparison.intent_sha256)},
                              {"unmet", to_json(comparison.unmet_intent)}};
    return json_text(
        json::object{{"schema", "netdryrun.compare/v1"},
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
                     {"notes", notes_json(comparison.notes)},
                     {"intent", intent},
                     {"deep", comparison.deep ? json::value(to_json(*comparison.deep)) : json::value()},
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
    Strings notes;
    for (const auto& note : comparison.notes)
        notes.push_back(fmt::format("{} ({})", note.summary(), reason_for(note.first.note())));
    if (const auto sample = comparison.sample(); !sample.empty())
        text += "In the data plane, " + sample + ".\n\n";
    text += differences_markdown(comparison);
    text += list_section("Declared, but did not happen", comparison.unmet_intent) +
            list_section("Could not be compared", comparison.gaps()) +
            list_section("Excluded", comparison.excluded) + list_section("Only noted", notes);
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
           md::image_list({&comparison.before.report.environment, &checks.environment}) +
           md::hash_list({&comparison.before.report.tested}, "Tested files, before (SHA-256)") +
           md::hash_list({&checks.tested}, "Tested files, after (SHA-256)");
}

} // namespace netdryrun::report
