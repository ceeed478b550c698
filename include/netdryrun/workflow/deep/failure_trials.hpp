#pragma once

#include "netdryrun/diff/outage.hpp"
#include "netdryrun/workflow/deep/trial.hpp"

namespace netdryrun::workflow {

/// Fails each link, and then each router.
class FailureTrials {
public:
    FailureTrials(const Version& before, const Version& after,
                  std::set<diff::OutageReview::NodePair> ended_peerings);

    /// Adds this shard's trials. They refer to this object.
    void plan(Dealer& dealer, Agenda& agenda);

    /// Once the trials have run.
    std::vector<Discovery> discoveries() const;

    const diff::OutageReview& review() const { return review_; }

private:
    struct Attempt {
        std::vector<topology::Endpoint> cuts; // Empty if this lab has no such link or router.
        std::optional<diff::Outage> outage;
    };
    struct Failure {
        std::string name; // "r1:eth2" or "r1"
        std::string circumstance;
        bool is_of_link = false;
        Attempt before, after;
        bool is_ours = false;
    };

    void list_links();
    void list_routers();
    DeepTrial trial_for(const Failure& failure, const Version& version, Attempt& attempt) const;
    Task<> suffer(TestBed& bed, const Version& version, Attempt& attempt) const;
    std::optional<diff::Outage> yardstick_for(const Failure& failure) const;

    Version before_, after_;
    diff::OutageReview review_;
    std::vector<Failure> failures_;
};

} // namespace netdryrun::workflow
