#pragma once

#include "netdryrun/diff/difference.hpp"
#include "netdryrun/platform/lab_definition.hpp"
#include "netdryrun/report/batch.hpp"
#include "netdryrun/workflow/scenario/healthy_state.hpp"

/// `compare --deep` disturbs both labs in the same ways, and compares how they take it.
namespace netdryrun::workflow {

/// One side of the comparison: its files, and what its lab showed when healthy.
struct Version {
    const platform::LabDefinition& lab;
    const diff::Snapshot& snapshot;
};

/// A lab that is at rest in its healthy state, for a trial to disturb.
struct TestBed {
    engine::LiveLab& lab;
    HealthyState& healthy;
    Strings excluded;
    Seconds timeout;
    engine::Progress& progress;
    Stop stop;
    platform::Replies evidence; ///< For the trial to add to.

    /// For the wait after something has been done to the lab.
    engine::RestTerms terms() const {
        return {.start = lab.now(),
                .deadline = lab.now() + timeout,
                .not_before = lab.now() + lab.timers().settle,
                .settle = lab.timers().settle,
                .is_eager = true,
                .unread = excluded};
    }
};

/// One disturbance of one side. It keeps what it sees, undoes what it did, and throws Error if it could not
/// be made.
struct DeepTrial {
    std::string name; ///< Such as "r1:eth2 fails".
    std::function<Task<>(TestBed&)> run;
};

struct Agenda {
    std::vector<DeepTrial> before, after;
};

/// The differences that a trial showed.
struct Discovery {
    std::string trial;
    diff::Differences differences;
};

/// Deals out the trials among the shards, which all plan the same ones in the same order.
class Dealer {
public:
    explicit Dealer(report::Shard shard) : shard_(shard) {}

    /// Whether this shard tries the subject: a link's or a router's failure, or a neighbor's offers.
    bool takes(diff::Aspect aspect, const std::string& subject) {
        const bool is_our_turn = owned_.size() % shard_.count + 1 == shard_.index;
        return owned_.try_emplace({aspect, subject}, is_our_turn).first->second;
    }

    bool gave_away(diff::Aspect aspect, const std::string& subject) const {
        const auto found = owned_.find({aspect, subject});
        return found != owned_.end() && !found->second;
    }

private:
    report::Shard shard_;
    std::map<std::pair<diff::Aspect, std::string>, bool> owned_;
};

} // namespace netdryrun::workflow
