#include "netdryrun/report/report.hpp"

#include <array>

namespace netdryrun::report {
namespace {

constexpr std::array<std::string_view, 4> status_names{"passed", "inconclusive", "failed", "error"};
constexpr std::array exit_codes{0, 3, 1, 2};

} // namespace

std::string_view name_of(Status status) {
    return status_names.at(static_cast<std::size_t>(status));
}

Status status_named(std::string_view name) {
    const auto* const found = std::ranges::find(status_names, name);
    return found == status_names.end() ? Status::error : static_cast<Status>(found - status_names.begin());
}

std::string_view verdict_of(Status status) {
    if (status == Status::passed)
        return "CHECKS PASSED (only what the checks cover)";
    if (status == Status::inconclusive)
        return "INCONCLUSIVE: the lab did not reach a testable state; this says nothing about your change. "
               "Do not apply it until a run passes.";
    return "DO NOT APPLY THIS CHANGE";
}

int exit_code_of(Status status) {
    return exit_codes.at(static_cast<std::size_t>(status));
}

std::size_t Report::passed() const {
    return static_cast<std::size_t>(std::ranges::count_if(checks, &CheckResult::passed));
}

std::vector<Warning> Report::all_warnings() const {
    auto all = warnings;
    for (const auto& check : checks)
        all.insert(all.end(), check.warnings.begin(), check.warnings.end());
    return all;
}

std::vector<const CheckResult*> Report::failures() const {
    std::vector<const CheckResult*> found;
    for (const bool is_finished : {true, false})
        for (const auto& check : checks)
            if (!check.passed && check.finished == is_finished)
                found.push_back(&check);
    return found;
}

void Report::conclude() {
    const auto not_passed = failures();
    inconclusive_reason.clear();
    if (error.empty() && checks.empty())
        error = "there was no check to run";
    if (!error.empty()) {
        status = Status::error;
    } else if (not_passed.empty()) {
        status = Status::passed;
    } else if (std::ranges::any_of(checks, &CheckResult::showed_network_working) ||
               std::ranges::any_of(not_passed, &CheckResult::saw_usable_state)) {
        status = Status::failed;
    } else {
        status = Status::inconclusive;
        inconclusive_reason =
            fmt::format("nothing showed a working network, and no failed check got usable state; on {}: {}",
                        not_passed.front()->node, not_passed.front()->detail);
    }
}

void Report::withdraw(const std::string& reason) {
    error += (error.empty() ? "" : "\n") + reason;
    stored_text = nullptr;
    conclude();
}

std::string Report::outcome() const {
    if (status == Status::error)
        return error;
    if (status == Status::inconclusive)
        return inconclusive_reason;
    return fmt::format("{} of {} passed", passed(), counted(checks.size(), "check"));
}

Report error_report(const std::string& config, const std::string& error) {
    return {.config = config, .started = timestamp(), .error = error, .tested = {.config = config}};
}

std::string_view version() {
    return NETDRYRUN_VERSION;
}

} // namespace netdryrun::report
