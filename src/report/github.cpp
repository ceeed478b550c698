#include "netdryrun/report/formats.hpp"

#include <span>

namespace netdryrun::report {
namespace {

constexpr std::size_t most_annotations = 10; // GitHub drops a step's further errors without a word.

struct Annotation {
    fs::path file;
    int line = 0;
    std::string title, message;
    std::size_t rank_in_lab = 0;
};

std::string escaped_message(std::string_view text) {
    return replace_all(one_line(text, 1000), "%", "%25");
}

std::string escaped_property(std::string_view text) {
    return replace_all(replace_all(escaped_message(text), ":", "%3A"), ",", "%2C");
}

// A mistake in a file starts with its place.
Annotation from_error_line(std::string_view text, const Report& report) {
    const auto parts = split(text, ':');
    const auto line = parts.size() > 2 ? to_number<int>(parts[1]) : std::nullopt;
    return {line ? parts[0] : report.config, line.value_or(1), "netdryrun", std::string(text)};
}

// At the line that is responsible if that is known, else at the first of the checks.
Annotation from_failures(const FailureGroup& group, const Report& report) {
    const auto& first = *group.checks.front();
    Annotation annotation{report.config, first.line, first.name, first.detail};
    if (!group.why)
        return annotation;
    if (!group.why->file.empty()) {
        annotation.file = group.why->file;
        annotation.line = group.why->line;
    }
    if (group.checks.size() == 1) {
        annotation.message += ". Why: " + group.why->text;
        return annotation;
    }
    Strings names;
    for (const auto* check : group.checks)
        names.push_back(check->name);
    annotation.title = counted(names.size(), "check") + " failed for one cause";
    annotation.message = group.why->cause + ". It fails: " + join_some(names);
    return annotation;
}

std::vector<Annotation> annotations_of(const Batch::Entry& lab) {
    const auto& report = lab.report;
    std::vector<Annotation> found;
    for (const auto& error : report.boot_errors) {
        found.push_back({error.file.empty() ? report.config : error.file, error.line,
                         "Boot error on " + error.node, error.str()});
    }
    if (report.boot_errors.empty() && report.status == Status::error && !lab.cancelled)
        for (const auto line : lines(report.error))
            found.push_back(from_error_line(line, report));
    for (const auto& group : group_by_cause(report.failures()))
        if (group.checks.front()->finished)
            found.push_back(from_failures(group, report));
    for (std::size_t i = 0; i < found.size(); ++i)
        found[i].rank_in_lab = i;
    return found;
}

} // namespace

std::string github_annotations(const Batch& batch, const fs::path& workspace) {
    std::vector<Annotation> all;
    for (const auto& lab : batch.labs)
        std::ranges::move(annotations_of(lab), std::back_inserter(all));
    // Every lab's first before any lab's second.
    std::ranges::stable_sort(all, {}, &Annotation::rank_in_lab);
    const auto shown = all.size() > most_annotations ? most_annotations - 1 : all.size();
    std::string commands;
    for (const auto& each : std::span(all).first(shown)) {
        std::error_code ignored;
        commands +=
            fmt::format("::error file={},line={},title={}::{}\n",
                        escaped_property(fs::proximate(each.file, workspace, ignored).string()),
                        std::max(each.line, 1), escaped_property(each.title), escaped_message(each.message));
    }
    if (shown < all.size())
        commands +=
            fmt::format("::error title=netdryrun::{} more failures are in the job summary and the log\n",
                        all.size() - shown);
    return commands;
}

} // namespace netdryrun::report
