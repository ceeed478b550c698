#pragma once

#include "netdryrun/diff/edit.hpp"
#include "netdryrun/diff/intent.hpp"
#include "netdryrun/report/deep_run.hpp"
#include "netdryrun/report/report.hpp"

namespace netdryrun::report {

struct Side {
    Report report;           ///< Its checks are empty, unless this is AFTER and it has some.
    diff::Snapshot snapshot; ///< Of its first boot.
    std::size_t boots = 1;
};

/// Undeclared differences that have the same explanation.
struct DifferencesOfCause {
    const Why* why = nullptr;
    std::vector<const diff::Headline*> headlines;
};

/// The before/after verdict.
struct Comparison {
    Status status = Status::error;
    std::string error, inconclusive_reason;
    std::string started, finished;
    bool differs_in_node_settings = false; ///< The check files' `nodes`, which shape a lab as its files do.
    Seconds duration{0};                   ///< Of the first boots, on their clock.
    Seconds time_confirming{0};            ///< The real time that further boots took.
    Side before, after;
    Strings excluded;
    std::string intent_file, intent_sha256;
    std::vector<diff::Group> differences;
    std::vector<std::shared_ptr<const Why>> whys; ///< One for each of the `differences`.
    bool has_likely_cause = false;                ///< Some changed line fits some undeclared difference well.
    std::vector<diff::Headline> headlines;
    std::vector<diff::Headline> notes; ///< What differs, and needs no declaration.
    Strings unmet_intent;
    std::optional<DeepRun> deep; ///< `take` adds its differences.
    std::vector<Warning> warnings;

    /// Fills in the differences, their whys, the headlines and the notes. It touches nothing else, and can
    /// take seconds.
    void take(diff::Differences found, const diff::Edits& edits);

    /// Then fills in the status, unless there is an error already.
    void conclude();

    /// Turns the verdict into an error, for something that went wrong after it was reached.
    void withdraw(const std::string& reason);

    /// What could not be snapshotted, and was not excluded.
    Strings gaps() const;
    bool has_identical_files() const;
    std::size_t undeclared() const;
    std::vector<DifferencesOfCause> by_cause() const;
    /// How much of the data plane real packets were sent through. Empty if none were.
    std::string sample() const;
    /// "r1, r2 went from ROUTER 1.0 to ROUTER 2.0", or nothing if every node said the same on both sides.
    std::string software_changes() const;
    std::string outcome() const;

    /// The checks and boot errors of AFTER, under the verdict and the warnings of the whole.
    Report as_report() const;

    /// Gives each difference its why.
    void explain(const diff::Edits& edits);
};

/// Such as "gained, which is no harm".
std::string_view reason_for(diff::Note note);

/// What stands in a report's place while the comparison runs.
Comparison unfinished_comparison();

} // namespace netdryrun::report
