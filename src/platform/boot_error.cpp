#include "netdryrun/platform/boot_error.hpp"

#include "netdryrun/input/problems.hpp"

namespace netdryrun::platform {

std::string BootError::str() const {
    return (file.empty() ? "" : input::locate(file, {line, 0}) + ": ") + what +
           (cause.empty() ? "" : " (" + cause + ")");
}

std::string explain(const BootErrors& errors) {
    constexpr std::size_t most_listed = 50;
    std::string text;
    for (std::size_t i = 0; i < std::min(errors.size(), most_listed); ++i)
        text += fmt::format("{}: {}\n", errors[i].node, errors[i].str());
    return text + fmt::format("the lab did not run its files as written ({}). If it works regardless, "
                              "--allow-boot-errors turns these into warnings",
                              counted(errors.size(), "boot error"));
}

void BootFindings::add(const BootFindings& more) {
    errors.insert(errors.end(), more.errors.begin(), more.errors.end());
    warnings.insert(warnings.end(), more.warnings.begin(), more.warnings.end());
}

} // namespace netdryrun::platform
