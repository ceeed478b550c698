#include "netdryrun/workflow/deep/deep.hpp"

#include "netdryrun/workflow/deep/failure_trials.hpp"
#include "netdryrun/workflow/deep/policy_trials.hpp"
#include "netdryrun/workflow/deep/trial_queue.hpp"

namespace netdryrun::workflow {
namespace {

// A link can be declared by either end, and differences name it by its first. What another shard tries is
// for that one to confirm.
void fit_to_trials(diff::Intent& intent, const topology::Topology& topology, const Dealer& dealer) {
    for (auto& declaration : intent)
        for (const auto& link : topology.links)
            if (declaration.aspect == diff::Aspect::failure && link.ends.size() == 2 &&
                declaration.names.front() == link.ends[1].str())
                declaration.names.front() = link.ends[0].str();
    std::erase_if(intent, [&](const diff::Declaration& declaration) {
        const auto aspect =
            declaration.aspect == diff::Aspect::leak ? diff::Aspect::offer : declaration.aspect;
        return dealer.gave_away(aspect, declaration.names.front());
    });
}

void add_trials(const std::vector<DeepTrial>& trials, report::DeepRun& run) {
    for (const auto& trial : trials)
        if (std::ranges::find(run.trials, trial.name, &report::DeepRun::Trial::name) == run.trials.end())
            run.trials.push_back({trial.name});
}

void add_results(TrialQueue& before, TrialQueue& after, const std::vector<Discovery>& discoveries,
                 report::DeepRun& run) {
    for (auto& trial : run.trials) {
        auto &was = before.results[trial.name], &is = after.results[trial.name];
        trial.trouble = is.trouble.empty() ? was.trouble : is.trouble;
        const auto discovery = std::ranges::find(discoveries, trial.name, &Discovery::trial);
        if (!trial.trouble.empty() || discovery == discoveries.end() || discovery->differences.empty())
            continue;
        std::ranges::copy(discovery->differences, std::back_inserter(run.differences));
        trial.before = std::move(was.evidence);
        trial.after = std::move(is.evidence);
    }
    for (const auto* queue : {&before, &after})
        std::ranges::copy(queue->warnings, std::back_inserter(run.warnings));
}

} // namespace

Task<report::DeepRun> compare_deeply(const ComparisonRequest& request, const Version& before,
                                     const Version& after, diff::Intent intent, runtime::LabSource& labs,
                                     engine::Progress& progress, Stop stop) {
    PolicyTrials policies(before, after);
    FailureTrials failures(before, after, policies.ended_peerings());
    report::DeepRun run{.shard = request.shard,
                        .flows = failures.review().plan().flows.size(),
                        .prefixes = failures.review().prefix_count()};
    Dealer dealer(request.shard);
    Agenda agenda;
    failures.plan(dealer, agenda);
    policies.plan(dealer, agenda);
    fit_to_trials(intent, after.lab.topology, dealer);
    add_trials(agenda.after, run);
    add_trials(agenda.before, run);
    if (!policies.left_out().empty())
        run.warnings.push_back({"policy_not_tried", "",
                                "routes can be offered only between lab routers that can be configured, in "
                                "the default VRF, so none "
                                "were over the sessions from " +
                                    join_some(policies.left_out(), 6)});

    progress.done = 0;
    progress.total = agenda.before.size() + agenda.after.size();
    TrialQueue old_queue("BEFORE", before.lab, std::move(agenda.before), request, progress);
    TrialQueue new_queue("AFTER", after.lab, std::move(agenda.after), request, progress);
    co_await process::both(old_queue.run(labs, stop), new_queue.run(labs, stop));

    auto discoveries = failures.discoveries();
    std::ranges::move(policies.discoveries(), std::back_inserter(discoveries));
    add_results(old_queue, new_queue, discoveries, run);
    run.unmet_intent = diff::apply_intent(intent, run.differences, before.snapshot, after.snapshot);
    co_return run;
}

bool needs_trials(const diff::Declaration& declaration) {
    return is_in(declaration.aspect,
                 std::array{diff::Aspect::failure, diff::Aspect::offer, diff::Aspect::leak});
}

} // namespace netdryrun::workflow
