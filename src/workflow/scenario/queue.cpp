#include "netdryrun/workflow/scenario/queue.hpp"

#include "netdryrun/engine/checking.hpp"
#include "netdryrun/engine/session_matching.hpp"
#include "netdryrun/workflow/scenario/scenario_run.hpp"
#include "netdryrun/workflow/with_lab.hpp"

#include <list>

namespace netdryrun::workflow {

struct ScenarioQueue::Copy {
    Copy(const Stop& interrupt, const Stop& closed)
        : stop(interrupt), on_close(closed, [this] {
              if (!has_results)
                  stop.request();
          }) {}

    bool has_results = false; // Then it must reach its end, where it is checked for daemons that died.
    process::ChildStop stop;
    std::stop_callback<std::function<void()>> on_close;
};

ScenarioQueue::ScenarioQueue(const check::CheckFile& file, const Options& options, report::Report& report)
    : file_(file), options_(options), report_(report),
      count_(report.checks.size() > file.checks.size() ? file.scenarios.size() : 0) {}

Task<> ScenarioQueue::run_on_main(engine::LiveLab& lab, engine::Progress& progress, Stop stop) {
    next_result_ = file_.checks.size();
    if (!std::ranges::all_of(std::span(report_.checks).first(file_.checks.size()),
                             &report::CheckResult::passed)) {
        if (!stop.stop_requested())
            explain_the_rest("not run: the main checks did not pass");
        co_return;
    }
    is_open_ = true;
    main_progress_ = &progress;
    opened_.notify_all();
    co_await take_turns(lab, progress, stop);
    // Whether this lab is kept depends on all results.
    while (in_progress_ > 0)
        co_await scenario_ended_.wait();
}

Task<> ScenarioQueue::take_turns(engine::LiveLab& lab, engine::Progress& progress, Stop stop) {
    HealthyState healthy;
    while (next_ < count_ && !stop.stop_requested()) {
        const auto& scenario = file_.scenarios[next_++];
        const auto results = std::span(report_.checks).subspan(next_result_, scenario.checks.size());
        next_result_ += results.size();
        ++in_progress_;
        const std::function<void()> end_turn = [this] {
            --in_progress_;
            scenario_ended_.notify_all();
        };
        const ScenarioJob job{file_, scenario, options_, results, report_.warnings, healthy};
        std::string trouble;
        co_await process::finally(process::into(trouble, run_scenario(lab, job, progress, stop)), end_turn);
        if (&progress != main_progress_)
            main_progress_->done += results.size();
        if (!trouble.empty()) {
            report_.warnings.push_back(
                {"not_restored", "",
                 fmt::format("after '{}' the lab is not as it was: {}", scenario.name, trouble)});
            explain_the_rest(fmt::format("not run: the lab did not recover from '{}'", scenario.name));
        } else if (options_.fail_fast && !stop.stop_requested() &&
                   !std::ranges::all_of(results, &report::CheckResult::passed)) {
            explain_the_rest("not run: the run ended at its first failure");
        }
    }
}

void ScenarioQueue::explain_the_rest(const std::string& reason) {
    for (auto& result : std::span(report_.checks).subspan(next_result_))
        result.detail = reason;
    next_ = count_;
    next_result_ = report_.checks.size();
}

void ScenarioQueue::close() {
    closed_.request_stop();
}

Task<> ScenarioQueue::run_on_copies(runtime::LabSource& labs, Stop stop) {
    std::list<Copy> copies;
    if (const auto lab = options_.deploy ? labs.make_lab(file_.lab) : nullptr; lab && lab->shares_host())
        while (copies.size() + 1 < std::min({options_.lab_copies, count_, lab->most_useful_copies()}))
            copies.emplace_back(stop, closed_.get_token());
    const auto run = [&](Copy& copy) { return run_copy(copy, labs); };
    co_await process::for_each(copies, run);
}

Task<> ScenarioQueue::run_copy(Copy& copy, runtime::LabSource& labs) {
    auto options = options_;
    options.is_copy = true;
    options.keep = Keep::never;
    engine::Progress unseen;
    report::Report own;
    const Work work = [&](engine::LiveLab& lab, const runtime::Boot& /*boot*/, Stop stop) {
        return join_in(copy, lab, std::move(stop));
    };
    co_await with_lab(file_.lab, options, labs, unseen, work, own, copy.stop.token());
    if (!own.error.empty() && copy.has_results)
        error_ = "in a copy of the lab: " + own.error;
    else if (!own.error.empty() && !copy.stop.requested())
        report_.warnings.push_back(
            {"copy_unused", "", "a copy of the lab could not take any scenario: " + own.error});
    std::ranges::copy_if(own.warnings, std::back_inserter(report_.warnings),
                         [](const Warning& warning) { return warning.code == "not_destroyed"; });
}

Task<> ScenarioQueue::join_in(Copy& copy, engine::LiveLab& lab, Stop stop) {
    auto own = file_; // The main lab may not have matched its sessions yet.
    own.scenarios.clear();
    co_await engine::match_sessions(lab, own, stop);
    engine::Progress unseen;
    const engine::RestTerms terms{.start = lab.now(),
                                  .deadline = lab.now() + file_.timeout,
                                  .settle = lab.timers().settle,
                                  .meant_down = [&](const std::string& node, const net::Session& session) {
                                      return check::is_expected_down(own.checks, node, session);
                                  }};
    co_await engine::await_rest(lab, terms, unseen, stop);
    const auto failure = co_await engine::first_positive_failure(lab, own.checks, stop);
    while (!is_open_ && !stop.stop_requested())
        co_await opened_.wait(stop);
    if (failure)
        throw Error("{} -- {}", failure->name, failure->detail);
    copy.has_results = next_ < count_ && !stop.stop_requested();
    co_await take_turns(lab, unseen, stop);
}

} // namespace netdryrun::workflow
