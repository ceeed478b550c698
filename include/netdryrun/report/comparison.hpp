#pragma once

#include "netdryrun/diff/intent.hpp"
#include "netdryrun/report/report.hpp"

namespace netdryrun::report {

struct Side {
    Report report; ///< Its checks are empty, unless this is AFTER and it has some.
    diff::Snapshot snapshot;
};

/// The before/after verdict.
struct Comparison {
    Status status = Status::error;
    std::string error, inconclusive_reason;
    std::string started, finished;
    Seconds duration{0};
    Side before, after;
    Strings excluded;
    std::string intent_file, intent_sha256;
    std::vector<diff::Group> differences;
    std::vector<diff::Headline> headlines;
    Strings unmet_intent;
    std::vector<Warning> warnings;

    /// Fills in the differences, the headlines and the unmet intent from the two snapshots. It touches
    /// nothing else, and can take seconds.
    void find_differences(const diff::Intent& intent);

    /// Then fills in the status, unless there is an error already.
    void conclude();

    /// Turns the verdict into an error, for something that went wrong after it was reached.
    void withdraw(const std::string& reason);

    /// What could not be snapshotted, and was not excluded.
    Strings gaps() const;
    bool has_identical_files() const;
    std::size_t undeclared() const;
    std::string outcome() const;
};

/// What stands in a report's place while the comparison runs.
Comparison unfinished_comparison();

} // namespace netdryrun::report
