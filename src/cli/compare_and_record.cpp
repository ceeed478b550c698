// `compare` and `record`.
#include "netdryrun/cli/report_files.hpp"
#include "netdryrun/cli/run_shown.hpp"
#include "netdryrun/report/comparison_forms.hpp"
#include "netdryrun/workflow/compare/compare.hpp"
#include "netdryrun/workflow/record/record.hpp"

namespace netdryrun::cli {
namespace {

void print_headline(Console& console, const diff::Headline& headline) {
    const auto& group = headline.first;
    constexpr std::size_t most_nodes = 3, longest_state = 300;
    console.say(group.declared ? Tone::good : Tone::bad, group.declared ? "  [DECLARED]" : "  [UNDECLARED]",
                " " + one_line(headline.summary()));
    for (std::size_t i = 0; i < std::min(group.members.size(), most_nodes) && !group.declared; ++i) {
        const auto& member = *group.members[i].change;
        console.say(Tone::faint, fmt::format("      {} before: ", member.node),
                    one_line(member.before, longest_state));
        console.say(Tone::faint, fmt::format("      {} after:  ", member.node),
                    one_line(member.after, longest_state));
    }
}

template <class Item, class Print>
void print_some(Console& console, const std::vector<Item>& items, const Print& print,
                std::size_t most = diff::most_headlines) {
    const auto shown = std::min(items.size(), most);
    std::for_each_n(items.begin(), shown, print);
    if (shown < items.size())
        console.say(Tone::faint, fmt::format("  and {} more, which --json lists", items.size() - shown), "");
}

void print_differences(Console& console, const report::Comparison& comparison) {
    constexpr std::size_t most_notes = 10, longest_why = 1000;
    std::vector<std::pair<const report::Why*, const diff::Headline*>> rows;
    for (const auto& [why, headlines] : comparison.by_cause())
        for (const auto* headline : headlines)
            rows.emplace_back(headline == headlines.front() ? why : nullptr, headline);
    for (const auto& headline : comparison.headlines)
        if (headline.first.declared)
            rows.emplace_back(nullptr, &headline);
    print_some(console, rows, [&](const auto& row) {
        if (row.first)
            console.say(Tone::bad, "  [CAUSE]", " " + one_line(row.first->str(), longest_why));
        print_headline(console, *row.second);
    });
    const auto print_note = [&](const diff::Headline& note) {
        console.say(Tone::faint, "  [NOTED]",
                    fmt::format(" {} ({})", one_line(note.summary()), report::reason_for(note.first.note())));
    };
    print_some(console, comparison.notes, print_note, most_notes);
    if (const auto sample = comparison.sample(); !sample.empty() && comparison.error.empty())
        console.say(Tone::faint, "  [SAMPLED]", " " + sample);
}

void print_comparison(Console& console, const report::Comparison& comparison) {
    print_differences(console, comparison);
    print_some(console, comparison.unmet_intent,
               [&](const auto& text) { console.say(Tone::bad, "  [MISSING]", " " + one_line(text, 500)); });
    for (const auto& gap : comparison.gaps())
        console.say(Tone::doubtful, "  [NOT COMPARED]", " " + one_line(gap, 500));
    for (const auto* check : comparison.after.report.failures())
        if (check->finished)
            print_check(console, *check, comparison.after.report.config);
    print_causes(console, comparison.after.report);
    for (const auto& warning : comparison.warnings)
        console.warn(warning);
    const auto further_boots = comparison.before.boots + comparison.after.boots - 2;
    const auto confirming = further_boots == 0
                                ? ""
                                : fmt::format(" and {} in {:.1f}s", counted(further_boots, "further boot"),
                                              comparison.time_confirming.count());
    const auto facts =
        fmt::format("{}{}, {} runtime", time_taken({&comparison.before.report, &comparison.after.report}),
                    confirming, comparison.after.report.environment.runtime);
    print_closing(console, comparison.status, comparison.outcome(), comparison.error.empty() ? facts : "");
}

report::Documents documents_of(const ReportPaths& paths, const report::Comparison& comparison) {
    return {{paths.json, [&] { return report::comparison_json(comparison); }},
            {paths.junit, [&] { return report::comparison_junit(comparison); }},
            {paths.html, [&] { return report::comparison_html(comparison); }},
            {paths.markdown, [&] { return report::comparison_markdown(comparison); }}};
}

} // namespace

int compare(const Settings& settings) {
    process::defer_interrupts();
    auto comparison = report::unfinished_comparison();
    report::claim(documents_of(settings.reports, comparison));
    if (settings.paths.size() != (settings.base.empty() ? 2U : 1U))
        throw Error("compare takes BEFORE and AFTER, or --base and at most one PATH");
    if (!settings.draft.empty() && !settings.force && fs::exists(settings.draft))
        throw Error("{} exists; --force replaces it", settings.draft);

    if (!settings.deep && (settings.shard || settings.parallel > 1))
        throw Error("--parallel and --shard spread the trials of --deep, and need it");

    workflow::ComparisonRequest request{settings.paths.front(), settings.paths.back(), settings.base,
                                        settings.intent,        settings.exclude,      settings.timeout,
                                        settings.options,       load_options(),        settings.boots};
    request.is_deep = settings.deep;
    request.shard = settings.shard.value_or(report::Shard());
    request.options.lab_copies = settings.parallel;
    Console console;
    const int signal = run_shown(workflow::compare_labs, request, settings, "compare", console, comparison);
    report::Documents draft;
    if (comparison.error.empty())
        draft.push_back({settings.draft, [&] { return diff::draft_intent(comparison.differences); }});
    report::publish(
        documents_of(settings.reports, comparison),
        [&](const std::string& reason) { comparison.withdraw(reason); }, draft);
    add_to_job_summary([&] { return report::comparison_markdown(comparison); });
    annotate(report::Batch::of(comparison.as_report()));
    print_comparison(console, comparison);
    return exit_status(comparison.status, signal);
}

void print_recording(Console& console, const workflow::Recording& recording) {
    for (const auto& warning : recording.report.warnings)
        console.warn(warning);
    for (const auto& item : recording.left_out)
        console.say(Tone::doubtful, "not recorded: ", one_line(item, 500));
    if (recording.checks > 0)
        console.say(recording.outcome());
    else if (!recording.report.error.empty())
        print_closing(console, recording.report.status, recording.outcome(), "");
}

int record(const Settings& settings) {
    const workflow::RecordRequest request{settings.paths.front(), settings.force, settings.timeout,
                                          settings.options, load_options()};
    Console console;
    workflow::Recording recording;
    const int signal = run_shown(workflow::record, request, settings, "record", console, recording);
    print_recording(console, recording);
    return exit_status(recording.report.status, signal);
}

} // namespace netdryrun::cli
