#pragma once

#include "netdryrun/workflow/compare/compare.hpp"
#include "netdryrun/workflow/deep/trial.hpp"

namespace netdryrun::workflow {

/// Runs one side's trials on copies of its lab, one after another on each. A copy that a trial has left in
/// another state is replaced, so that no later trial takes the blame.
class TrialQueue {
public:
    struct Result {
        std::string trouble;
        platform::Replies evidence;
    };

    TrialQueue(std::string side, const platform::LabDefinition& lab, std::vector<DeepTrial> trials,
               const ComparisonRequest& request, engine::Progress& progress)
        : side_(std::move(side)), lab_(lab), trials_(std::move(trials)), request_(request),
          progress_(progress) {}

    /// Throws Error if a copy does not boot, or loses a daemon.
    Task<> run(runtime::LabSource& labs, Stop stop);

    std::map<std::string, Result> results; ///< By the trial's name.
    std::vector<Warning> warnings;

private:
    Task<> run_copies_in_turn(runtime::LabSource& labs, Stop stop);
    Task<> use(engine::LiveLab& lab, Stop stop);
    Task<bool> attempt(const DeepTrial& trial, TestBed& bed);
    bool has_work(const Stop& stop) const { return next_ < trials_.size() && !stop.stop_requested(); }

    std::string side_;
    const platform::LabDefinition& lab_;
    std::vector<DeepTrial> trials_;
    const ComparisonRequest& request_;
    engine::Progress& progress_;
    std::size_t next_ = 0;
};

} // namespace netdryrun::workflow
