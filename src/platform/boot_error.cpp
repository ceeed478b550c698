#include "netdryrun/platform/boot_error.hpp"

#include "netdryrun/input/problems.hpp"

#include <set>

namespace netdryrun::platform {

std::string BootError::str() const {
    return (file.empty() ? "" : input::locate(file, {line, 0}) + ": ") + what +
           (cause.empty() ? "" : " (" + cause + ")") +
           (lost_lines.empty() ? "" : "; " + counted(lost_lines.size(), "more line") + " went with it");
}

bool BootError::is_covered_by(const BootError& earlier) const {
    const std::set<std::string> lost_before(earlier.lost_lines.begin(), earlier.lost_lines.end());
    return node == earlier.node && what == earlier.what &&
           std::ranges::all_of(lost_lines, [&](auto& line) { return lost_before.contains(line); });
}

std::string explain(const BootErrors& errors) {
    constexpr std::size_t most_listed = 50;
    std::string text;
    for (std::size_t i = 0; i < std::min(errors.size(), most_listed); ++i)
        text += (errors[i].node.empty() ? "" : errors[i].node + ": ") + errors[i].str() + '\n';
    return text + fmt::format("the lab did not run its files as written ({}). If it works regardless, "
                              "--allow-boot-errors turns these into warnings",
                              counted(errors.size(), "boot error"));
}

void BootFindings::add_causes(BootFindings causes) {
    std::erase_if(causes.errors, [this](const BootError& cause) {
        return cause.line > 0 && std::ranges::any_of(errors, [&](const BootError& known) {
                   return std::tie(known.node, known.file, known.line) ==
                          std::tie(cause.node, cause.file, cause.line);
               });
    });
    errors.insert(errors.begin(), causes.errors.begin(), causes.errors.end());
    warnings.insert(warnings.end(), causes.warnings.begin(), causes.warnings.end());
}

void BootFindings::add(const BootFindings& more) {
    errors.insert(errors.end(), more.errors.begin(), more.errors.end());
    warnings.insert(warnings.end(), more.warnings.begin(), more.warnings.end());
}

} // namespace netdryrun::platform
