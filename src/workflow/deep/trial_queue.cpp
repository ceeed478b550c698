#include "netdryrun/workflow/deep/trial_queue.hpp"

namespace netdryrun::workflow {

Task<> TrialQueue::run(runtime::LabSource& labs, Stop stop) {
    const auto most_copies = labs.make_lab(lab_)->shares_host() ? request_.options.lab_copies : 1;
    std::vector<Task<>> copies;
    while (copies.size() < std::min(most_copies, trials_.size()))
        copies.push_back(run_copies_in_turn(labs, stop));
    return process::all(std::move(copies));
}

Task<> TrialQueue::run_copies_in_turn(runtime::LabSource& labs, Stop stop) {
    auto options = request_.options;
    options.is_copy = options.allow_boot_errors = true; // The comparison has judged those.
    const Work work = [this](engine::LiveLab& lab, const runtime::Boot& /*boot*/, Stop inner) {
        return use(lab, std::move(inner));
    };
    while (has_work(stop)) {
        engine::Progress unseen;
        report::Report report;
        co_await with_lab(lab_, options, labs, unseen, work, report, stop);
        std::ranges::copy_if(report.warnings, std::back_inserter(warnings),
                             [](const Warning& warning) { return warning.code == "not_destroyed"; });
        if (!report.error.empty()) {
            next_ = trials_.size();
            throw Error("{}, in a copy for --deep: {}", side_, report.error);
        }
    }
}

Task<> TrialQueue::use(engine::LiveLab& lab, Stop stop) {
    co_await pin_ties(lab, stop);
    engine::Progress unseen;
    HealthyState healthy;
    TestBed bed{lab, healthy, request_.exclude, request_.timeout, unseen, stop};
    const auto terms = bed.terms();
    co_await healthy.take(lab, terms, unseen, stop);
    for (bool is_fit = true; is_fit && has_work(stop);)
        is_fit = co_await attempt(trials_[next_++], bed);
}

// Gives whether the lab can take another.
Task<bool> TrialQueue::attempt(const DeepTrial& trial, TestBed& bed) {
    progress_.enter(fmt::format("{}: {}", side_, trial.name));
    auto& result = results[trial.name];
    try {
        co_await trial.run(bed);
    } catch (const Error& error) {
        result.trouble = fmt::format("{}: {}", side_, error.what());
    }
    result.evidence = std::exchange(bed.evidence, {});
    ++progress_.done;
    if (!result.trouble.empty() || !has_work(bed.stop))
        co_return false;

    auto terms = bed.terms();
    terms.settle = terms.not_before = Seconds(0); // The state itself shows when it is back.
    const auto changes = co_await bed.healthy.await_forwarding(bed.lab, terms, bed.progress, bed.stop);
    if (!changes.empty() && !bed.stop.stop_requested())
        warnings.push_back({"not_restored", "",
                            fmt::format("after '{}', {} is not as it was and was booted again: {}",
                                        trial.name, side_, join_some(changes))});
    co_return changes.empty();
}

} // namespace netdryrun::workflow
