#pragma once

#include "netdryrun/platform/command.hpp"

namespace netdryrun::report {

struct CheckResult;

/// Why a check failed. It never changes a verdict.
struct Why {
    std::string text;  ///< The trail from the symptom to the cause, or as far as it led.
    std::string cause; ///< The last step of `text`, the same in every failure that it explains; or empty.
    std::string node;  ///< The router that causes the failure; empty if that is not established.
    std::string file;  ///< The responsible configuration, spelled like the check file's path; or empty.
    int line = 0;
    std::vector<platform::ReplyPtr> evidence;

    /// "FILE:LINE", or as much of it as is known.
    std::string place() const;
    /// The trail, and then the place.
    std::string str() const;
};

struct FailureGroup {
    const Why* why = nullptr; ///< That of its first check; null for a check without one.
    std::vector<const CheckResult*> checks;

    bool has_cause() const { return why && !why->cause.empty(); }
};

/// The failures with one cause together, in the order of each group's first. One whose cause is not
/// established is a group of its own.
std::vector<FailureGroup> group_by_cause(const std::vector<const CheckResult*>& failures);

/// Only the groups whose cause is established.
std::vector<FailureGroup> causes_of(const std::vector<const CheckResult*>& failures);

} // namespace netdryrun::report
