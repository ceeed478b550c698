#pragma once

#include "netdryrun/report/batch.hpp"

namespace netdryrun::workflow {

/// How one run's verdict differs from the one before.
struct VerdictChange {
    struct Check {
        enum Kind { broken, other_cause, fixed, added, removed } kind;
        std::string lab, name;
        bool passed = false;
        std::string detail; ///< Of a failure: its cause, if that is established.
    };

    report::Status before, after;
    std::vector<Check> checks; ///< In the order of their kinds.
};

/// Remembers how each check last ended. A run that ends in an error leaves that as it is, so that a typo
/// between two runs does not hide what changed.
class VerdictHistory {
public:
    /// Nothing for the first run.
    std::optional<VerdictChange> add(const report::Batch& batch);

private:
    struct Ending {
        bool passed;
        std::string cause;
    };
    /// By name, and by number among those of that name.
    using Endings = std::map<std::pair<std::string, std::size_t>, Ending>;

    void add_lab(const report::Report& report, std::vector<VerdictChange::Check>& changes);

    std::optional<report::Status> status_;
    std::map<std::string, Endings> by_lab_;
};

} // namespace netdryrun::workflow
