#include "netdryrun/cli/console.hpp"
#include "netdryrun/workflow/watch/verdict_history.hpp"

#include <span>

namespace netdryrun::cli {
namespace {

constexpr std::size_t longest_line = 500, longest_trail = 2000;

void print_fact(Console& console, std::string_view label, const std::string& text,
                std::size_t longest = longest_line) {
    console.say(Tone::faint, fmt::format("         {:<10}", label), one_line(text, longest));
}

std::string upper(std::string_view text) {
    std::string result(text);
    std::ranges::transform(result, result.begin(), [](unsigned char c) { return std::toupper(c); });
    return result;
}

// Each name and version, with the nodes that run it.
std::string software_of(const report::Environment& environment) {
    std::map<std::string, Strings> nodes_by_software;
    for (const auto& node : environment.nodes)
        if (!node.software.empty())
            nodes_by_software[node.software].push_back(node.name);
    Strings parts;
    for (const auto& [software, nodes] : nodes_by_software)
        parts.push_back(software + " on " + join_some(nodes));
    return join(parts, "; ");
}

std::string both_times(Seconds lab, Seconds real) {
    return lab > Seconds(0) ? fmt::format("{:.1f}s of lab time in {:.1f}s", lab.count(), real.count())
                            : fmt::format("{:.1f}s", real.count());
}

} // namespace

Tone tone_of(report::Status status) {
    if (status == report::Status::passed)
        return Tone::good;
    return status == report::Status::inconclusive ? Tone::doubtful : Tone::bad;
}

void print_check(Console& console, const report::CheckResult& check, const std::string& config) {
    const auto recovery =
        check.recovery ? fmt::format(", recovered in {:.1f}s", check.recovery->count()) : "";
    const auto line = fmt::format(" {} -- {} ({:.1f}s{})", one_line(check.name, longest_line),
                                  one_line(check.detail, longest_line), check.duration.count(), recovery);
    if (!check.finished) {
        console.say(Tone::doubtful, "  [SKIP]", line);
        return;
    }
    console.say(check.passed ? Tone::good : Tone::bad, check.passed ? "  [PASS]" : "  [FAIL]", line);
    if (check.passed)
        return;
    print_fact(
        console, "expected:",
        fmt::format("{} on {} ({})", check.expected, check.node, input::locate(config, {check.line, 0})));
    print_fact(console, "seen:", check.history.empty() ? check.detail : check.history.back().detail);
    for (const auto& reply : check.evidence)
        print_fact(console, "command:", reply->command);
    if (check.why)
        print_fact(console, "why:", check.why->cause.empty() ? check.why->str() : check.why->text,
                   longest_trail);
}

void print_causes(Console& console, const report::Report& report) {
    constexpr std::size_t most_causes = 20, most_checks = 5;
    const auto groups = report::causes_of(report.failures());
    for (const auto& [why, checks] : std::span(groups).first(std::min(groups.size(), most_causes))) {
        console.say(Tone::bad, "  [CAUSE]", " " + one_line(why->cause, longest_trail));
        if (!why->file.empty() || !why->node.empty())
            print_fact(console, "where:",
                       why->node + (why->node.empty() || why->file.empty() ? "" : ", ") + why->place());
        for (std::size_t i = 0; i < std::min(checks.size(), most_checks); ++i)
            print_fact(console, i == 0 ? "fails:" : "", checks[i]->name);
        if (checks.size() > most_checks)
            print_fact(console, "", fmt::format("and {} more", checks.size() - most_checks));
    }
    if (groups.size() > most_causes)
        console.say("  and " + counted(groups.size() - most_causes, "more cause"));
}

void print_closing(Console& console, report::Status status, const std::string& outcome,
                   const std::string& facts) {
    auto parts = lines(outcome);
    const auto last = parts.empty() ? std::string_view() : parts.back();
    for (std::size_t i = 0; i + 1 < parts.size(); ++i)
        console.say(parts[i]);
    console.say(tone_of(status), upper(report::name_of(status)) + ":",
                fmt::format(" {}{}", last, facts.empty() ? "" : " (" + facts + ")"));
}

std::string time_taken(const std::vector<const report::Report*>& reports) {
    Seconds lab{0}, real{0};
    for (const auto* report : reports) {
        lab = std::max(lab, report->environment.clock == "lab" ? report->duration : Seconds(0));
        real = std::max(real, report->real_duration);
    }
    return both_times(lab, real);
}

void print_report(Console& console, const report::Report& report) {
    if (std::ranges::any_of(report.checks, &report::CheckResult::finished))
        for (const auto& check : report.checks)
            print_check(console, check, report.config);
    for (const auto& warning : report.all_warnings())
        console.warn(warning);
    print_causes(console, report);
    if (report.kept)
        console.say(fmt::format(
            "The lab is kept. Look in with 'netdryrun exec {0} NODE' or 'netdryrun logs {0} NODE', "
            "and remove it with 'netdryrun destroy {0}'.",
            shell_line({report.config})));
    Strings facts{time_taken({&report}), report.environment.runtime + " runtime",
                  software_of(report.environment)};
    std::erase(facts, "");
    print_closing(console, report.status, report.outcome(),
                  report.status == report::Status::error ? "" : join(facts));
}

void print_change(Console& console, const workflow::VerdictChange& change, bool names_labs) {
    using Check = workflow::VerdictChange::Check;
    constexpr std::size_t most_checks = 20;
    constexpr std::array labels{"[BROKEN]", "[STILL] ", "[FIXED] ", "[NEW]   ", "[GONE]  "};
    const auto after = report::name_of(change.after);
    console.say(
        tone_of(change.after), "Since the last run:",
        change.before != change.after
            ? fmt::format(" {} -> {}", report::name_of(change.before), after)
            : fmt::format(" still {}{}", after, change.checks.empty() ? ", and no check changed" : ""));
    for (const auto& check : std::span(change.checks).first(std::min(change.checks.size(), most_checks))) {
        const bool is_gone = check.kind == Check::removed;
        console.say(
            is_gone        ? Tone::doubtful
            : check.passed ? Tone::good
                           : Tone::bad,
            fmt::format("  {}", labels.at(check.kind)),
            fmt::format(" {}{}{}", names_labs ? one_line(check.lab) + ": " : "",
                        one_line(check.name, longest_line),
                        check.passed || is_gone ? "" : " -- " + one_line(check.detail, longest_line)));
    }
    if (change.checks.size() > most_checks)
        console.say(fmt::format("  and {} more", change.checks.size() - most_checks));
}

void print_lab_end(Console& console, const report::Batch::Entry& lab) {
    constexpr std::size_t most_failures = 20;
    if (lab.cancelled)
        return;
    const auto& report = lab.report;
    console.say(tone_of(report.status), upper(report::name_of(report.status)) + ":",
                " " + one_line(report.config));
    if (report.status == report::Status::error || report.status == report::Status::inconclusive)
        for (const auto outcome = report.outcome(); const auto line : lines(outcome))
            console.say(fmt::format("  {}", line));
    std::size_t shown = 0;
    for (const auto* check : report.failures())
        if (check->finished && ++shown <= most_failures)
            print_check(console, *check, report.config);
    if (shown > most_failures)
        console.say(fmt::format("  and {} more", shown - most_failures));
    print_causes(console, report);
    for (const auto& warning : report.all_warnings())
        console.warn(warning);
}

void print_batch(Console& console, const report::Batch& batch) {
    console.say("");
    console.say(Tone::faint, fmt::format("{:<13}{:>13}{:>9}  {}", "STATUS", "CHECKS", "TIME", "LAB"));
    for (const auto& lab : batch.labs) {
        const auto& report = lab.report;
        console.say(lab.cancelled ? Tone::faint : tone_of(report.status),
                    fmt::format("{:<13}", lab.cancelled ? "cancelled" : report::name_of(report.status)),
                    fmt::format("{:>13}{:>8.1f}s  {}{}",
                                fmt::format("{}/{}", report.passed(), report.checks.size()),
                                report.duration.count(), one_line(report.config, longest_line),
                                report.kept ? " (kept)" : ""));
    }
    Seconds lab_time{0};
    for (const auto& lab : batch.labs)
        lab_time += lab.report.environment.clock == "lab" ? lab.report.duration : Seconds(0);
    print_closing(console, batch.status(), batch.outcome(),
                  batch.error.empty() ? both_times(lab_time, batch.duration) : "");
}

} // namespace netdryrun::cli
