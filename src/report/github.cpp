#include "netdryrun/report/formats.hpp"

namespace netdryrun::report {
namespace {

constexpr std::size_t most_annotations = 50; // GitHub shows no more for a job.

std::string escaped_message(std::string_view text) {
    return replace_all(one_line(text, 1000), "%", "%25");
}

std::string escaped_property(std::string_view text) {
    return replace_all(replace_all(escaped_message(text), ":", "%3A"), ",", "%2C");
}

} // namespace

std::string github_annotations(const Batch& batch, const fs::path& workspace) {
    Strings commands;
    const auto annotate = [&](const fs::path& file, int line, std::string_view title,
                              std::string_view message) {
        if (commands.size() < most_annotations)
            commands.push_back(fmt::format("::error file={},line={},title={}::{}\n",
                                           escaped_property(fs::proximate(file, workspace).string()),
                                           std::max(line, 1), escaped_property(title),
                                           escaped_message(message)));
    };
    for (const auto& lab : batch.labs) {
        const auto& report = lab.report;
        for (const auto* check : report.failures())
            if (check->finished)
                annotate(report.config, check->line, check->name, check->detail);
        if (report.status != Status::error || lab.cancelled)
            continue;
        // A mistake in a file starts with its place.
        for (const auto entry : lines(report.error)) {
            const auto parts = split(entry, ':');
            const auto line = parts.size() > 2 ? to_number<int>(parts[1]) : std::nullopt;
            annotate(line ? parts[0] : report.config, line.value_or(1), "netdryrun", entry);
        }
    }
    return join(commands, "");
}

} // namespace netdryrun::report
