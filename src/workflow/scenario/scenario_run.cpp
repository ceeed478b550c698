#include "netdryrun/workflow/scenario/scenario_run.hpp"

#include "netdryrun/engine/checking.hpp"
#include "netdryrun/workflow/scenario/aftermath.hpp"
#include "netdryrun/workflow/scenario/fault.hpp"
#include "netdryrun/workflow/scenario/recovery.hpp"

namespace netdryrun::workflow {
namespace {

Seconds longest_hold_time(const net::LabState& state) {
    Seconds longest{0};
    for (const auto& [node, own] : state.nodes)
        for (const auto& session : own.sessions)
            longest = std::max(longest, session.hold_time);
    return longest;
}

class ScenarioRun {
public:
    ScenarioRun(engine::LiveLab& lab, const ScenarioJob& job, engine::Progress& progress, Stop stop)
        : lab_(lab), job_(job), scenario_(job.scenario), progress_(progress), stop_(std::move(stop)),
          recovery_(lab, scenario_.checks) {
        // Routes first, so that they can be seen to leave before a cut takes their session away.
        for (const auto& injection : scenario_.injections)
            faults_.push_back(make_route_injection(lab, injection, faults_.size() + 1));
        for (const auto& change : scenario_.reconfigurations)
            faults_.push_back(make_reconfiguration(lab, change));
        if (!scenario_.cuts.empty())
            faults_.push_back(make_link_failure(lab, scenario_.cuts, scenario_.halted));
    }

    Task<std::string> perform() {
        if (!before_.is_current())
            co_await note_state_before();
        std::exception_ptr failure;
        try {
            co_await test();
        } catch (...) {
            failure = std::current_exception();
        }

        announce("restoring the lab");
        std::ranges::reverse(faults_);
        for (const auto& fault : faults_) {
            try {
                co_await fault->undo();
            } catch (const std::exception& error) {
                trouble_ = error.what();
            }
        }
        co_await process::both(await_return(), repeat_positive_checks());
        if (failure)
            std::rethrow_exception(failure);
        if (!trouble_.empty() && !stop_.stop_requested())
            fail_all("afterwards the lab did not recover: " + trouble_);
        co_return trouble_;
    }

private:
    void announce(std::string_view step) { progress_.enter(fmt::format("[{}] {}", scenario_.name, step)); }

    // A check that failed by itself keeps its own reason.
    void fail_all(const std::string& reason) {
        for (auto& result : job_.results) {
            if (result.passed || !result.finished)
                result.detail = one_line(reason, 400);
            if (!result.why)
                result.why = {.text = one_line(reason, 400)};
            result.passed = false;
            result.finished = true;
            result.recovery.reset();
        }
    }

    // The checks have their own settle time, so the steps between them need none.
    engine::RestTerms terms(Seconds patience) {
        return {.start = lab_.now(),
                .deadline = lab_.now() + patience,
                .window = longest_timer,
                .is_eager = true,
                .meant_down = [this](const std::string& node, const net::Session& session) {
                    return check::is_expected_down(job_.file.checks, node, session);
                }};
    }

    Task<> note_state_before() {
        const auto steady = terms(job_.file.timeout);
        co_await before_.take(lab_, steady, progress_, stop_);
        const auto& restless = before_.snapshot().restless;
        if (!restless.empty() && !stop_.stop_requested())
            job_.warnings.push_back({"not_quiet", "",
                                     fmt::format("the lab was not at rest before '{}': {}", scenario_.name,
                                                 join_some(restless))});
    }

    Task<> test() {
        announce("applying the fault");
        try {
            require_readable(before_.state());
            for (const auto& fault : faults_)
                if (!stop_.stop_requested())
                    co_await apply(*fault);
        } catch (const Error& error) {
            if (!stop_.stop_requested())
                fail_all(fmt::format("the fault could not be shown to take effect: {}", error.what()));
            co_return;
        }
        const engine::CheckRun run{scenario_.checks,       job_.results, job_.warnings, job_.file.timeout,
                                   job_.options.fail_fast, true,         scenario_.cuts};
        co_await engine::run_checks(lab_, run, progress_, stop_);
        for (std::size_t i = 0; i < job_.results.size(); ++i)
            recovery_.fill_in(i, job_.results[i]);
    }

    Task<> apply(Fault& fault) {
        const auto fault_time = lab_.now();
        co_await fault.apply(before_.state());
        process::ChildStop proven(stop_);
        auto proof = process::finally(prove(fault), [&] { proven.request(); });
        co_await process::both(std::move(proof), recovery_.run(fault_time, proven.token()));
    }

    Task<Strings> note_unproven(Fault& fault, const net::LabState& now) {
        unproven_ = co_await fault.unproven(before_.state(), now);
        co_return unproven_;
    }

    Task<> prove(Fault& fault) {
        // A far end may need BGP's whole hold time to notice.
        auto proof = terms(job_.file.timeout + longest_hold_time(before_.state()) * !scenario_.cuts.empty());
        // A route from before the fault can outlive a check's window while its withdrawal is held back.
        proof.window = engine::shortest_hold(scenario_.checks, lab_.timers());
        proof.meant_down = [](const auto& /*node*/, const auto& /*session*/) { return true; };
        proof.on_look = [&](const net::LabState& now, bool /*has_moved*/) {
            return note_unproven(fault, now);
        };
        const auto rest = co_await engine::await_rest(lab_, proof, progress_, stop_);
        require_readable(rest.last_look.state);
        if (!unproven_.empty())
            throw Error("{}", join_some(unproven_));
        std::ranges::copy_if(rest.warnings, std::back_inserter(job_.warnings), [&](const Warning& warning) {
            return warning.code == "wait_stretched" && !is_in(warning, job_.warnings);
        });
    }

    // Goes on for a while after an interrupt if the lab is to stay, since a tripped limit needs clearing.
    Task<> await_return() {
        constexpr Seconds patience_when_stopped{20};
        co_await await_return(lab_, job_.file.timeout, stop_);
        if (stop_.stop_requested() && !job_.options.deploy) {
            auto uninterruptible = lab_.view(Stop());
            co_await await_return(uninterruptible, patience_when_stopped, Stop());
        }
    }

    Task<> await_return(engine::LiveLab& lab, Seconds patience, Stop stop) {
        const auto restored = terms(patience);
        const auto changes = co_await before_.await_return(lab, restored, progress_, stop);
        if (!changes.empty() && !stop.stop_requested() && trouble_.empty())
            trouble_ = join_some(changes);
    }

    Task<> repeat_positive_checks() {
        const auto failure = co_await engine::first_positive_failure(lab_, job_.file.checks, stop_);
        if (failure && failure->finished && trouble_.empty())
            trouble_ = failure->name + " -- " + failure->detail;
    }

    engine::LiveLab& lab_;
    const ScenarioJob& job_;
    const check::Scenario& scenario_;
    engine::Progress& progress_;
    Stop stop_;
    RecoveryTimer recovery_;
    std::vector<std::unique_ptr<Fault>> faults_;
    HealthyState& before_ = job_.healthy;
    Strings unproven_;
    std::string trouble_;
};

} // namespace

Task<std::string> run_scenario(engine::LiveLab& lab, const ScenarioJob& job, engine::Progress& progress,
                               Stop stop) {
    ScenarioRun run(lab, job, progress, std::move(stop));
    co_return co_await run.perform();
}

} // namespace netdryrun::workflow
