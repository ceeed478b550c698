#include "netdryrun/workflow/scenario/scenario_run.hpp"

#include "netdryrun/engine/checking.hpp"
#include "netdryrun/engine/survey.hpp"
#include "netdryrun/workflow/scenario/fault.hpp"

namespace netdryrun::engine {
namespace {

class ScenarioRun {
public:
    ScenarioRun(Site& site, const check::Scenario& scenario, std::span<report::CheckResult> results,
                std::vector<Warning>& warnings, Stop stop)
        : site_(site), scenario_(scenario), results_(results), warnings_(warnings), stop_(std::move(stop)),
          poll_(std::min(site.options.timers.interval, Seconds(1))) {
        // Routes first, so that they can be seen to leave before a cut takes their session away.
        for (const auto& injection : scenario.injections)
            faults_.push_back(make_route_injection(site, injection, faults_.size() + 1));
        if (!scenario.cuts.empty())
            faults_.push_back(make_link_failure(site, scenario.cuts));
    }

    Task<std::string> perform() {
        co_await await_steady_state();
        try {
            co_await test();
        } catch (const Error& error) {
            if (!stop_.stop_requested())
                fail_all(fmt::format("the fault could not be shown to take effect: {}", error.what()));
        }
        announce("restoring the lab");
        std::string trouble;
        std::ranges::reverse(faults_);
        for (const auto& fault : faults_) {
            try {
                co_await fault->undo();
            } catch (const Error& error) {
                trouble = error.what();
            }
        }
        co_await process::both(await_sessions(trouble), repeat_positive_checks(trouble));
        if (!trouble.empty() && !stop_.stop_requested())
            fail_all("afterwards the lab did not recover: " + trouble);
        co_return trouble;
    }

private:
    void announce(std::string_view step) {
        site_.progress.enter(fmt::format("[{}] {}", scenario_.name, step));
    }

    // A check that failed by itself keeps its own reason.
    void fail_all(const std::string& reason) {
        for (auto& result : results_) {
            if (result.passed || !result.finished)
                result.detail = one_line(reason, 400);
            result.passed = false;
            result.finished = true;
        }
    }

    // The main checks may have passed while a backup path was still coming up.
    Task<> await_steady_state() {
        const auto deadline = site_.clock.now() + site_.file.timeout;
        const Excuse excuse = [this](const auto& node, const auto& session) {
            return is_expected_down(site_.file.checks, node, session);
        };
        for (;;) {
            before_ = co_await survey_lab(site_, true);
            auto awaited = awaited_in(before_.bgp, site_.file.topology, excuse);
            for (const auto& [node, igp] : before_.igp)
                awaited.insert(awaited.end(), igp.forming.begin(), igp.forming.end());
            if (awaited.empty() || stop_.stop_requested())
                co_return;
            if (site_.clock.now() >= deadline) {
                warnings_.push_back({"not_quiet", "",
                                     fmt::format("the lab was not steady before '{}': {}", scenario_.name,
                                                 join_some(awaited))});
                co_return;
            }
            site_.progress.awaited = awaited.front();
            co_await site_.clock.sleep_until(site_.clock.now() + poll_, stop_);
        }
    }

    Task<> test() {
        if (!before_.bgp.unreadable.empty())
            throw Error("{} cannot be read: {}", before_.bgp.unreadable.begin()->first,
                        before_.bgp.unreadable.begin()->second);
        announce("applying the fault");
        Seconds fault_time{0};
        for (const auto& fault : faults_) {
            if (stop_.stop_requested())
                co_return;
            fault_time = site_.clock.now();
            co_await fault->apply(before_);
            co_await prove(*fault);
        }
        // Whatever is down by now is the fault's doing, or was given up on before it.
        const Judging judging{scenario_.checks, results_, warnings_, fault_time,
                              [](const auto&, const auto&) { return true; }};
        co_await judge(site_, judging, stop_);
    }

    Task<> prove(Fault& fault) {
        // A far end may need BGP's whole hold time to notice.
        const auto deadline = site_.clock.now() + site_.file.timeout +
                              before_.bgp.longest_hold_time() * !scenario_.cuts.empty();
        while (!stop_.stop_requested()) {
            const auto now = co_await survey_lab(site_, true);
            const auto awaited = co_await fault.unproven(before_, now);
            if (awaited.empty())
                co_return;
            if (site_.clock.now() >= deadline)
                throw Error("{}", join_some(awaited));
            site_.progress.awaited = awaited.front();
            co_await site_.clock.sleep_until(site_.clock.now() + poll_, stop_);
        }
    }

    // Goes on for a while after an interrupt if the lab is to stay, since a tripped limit needs clearing.
    Task<> await_sessions(std::string& trouble) {
        constexpr Seconds patience_when_stopped{20}, nudge_after{5};
        Sampler sampler(site_.file, site_.lab, Stop());
        Site site = site_.with(sampler);
        const auto start = site.clock.now();
        for (bool has_nudged = false; !stop_.stop_requested() || !site.options.deploy;) {
            const auto now = co_await survey_lab(site, false);
            const auto lost = now.lost_since(before_);
            const auto waited = site.clock.now() - start;
            if (lost.empty())
                co_return;
            if (waited >= (stop_.stop_requested() ? patience_when_stopped : site.file.timeout)) {
                trouble = join_some(lost);
                co_return;
            }
            const bool nudges = waited >= nudge_after && !std::exchange(has_nudged, true);
            co_await clear_sessions(now, nudges);
            co_await site.clock.sleep_until(site.clock.now() + poll_, Stop());
        }
    }

    // A session that a prefix limit holds down stays so until it is cleared. Any other would wait out its
    // connect retry timer.
    Task<> clear_sessions(const LabState& now, bool all_that_are_down) {
        for (const auto& entry : before_.bgp.sessions) {
            for (const auto& earlier : entry.second) {
                const auto* session = now.find(entry.first, earlier);
                if (!session || !earlier.established() || session->established() ||
                    site_.file.driver_of(entry.first) != &platform::frr ||
                    !(session->held_by_prefix_limit || all_that_are_down))
                    continue;
                const runtime::Commands clear{platform::Command::vtysh(
                    fmt::format("clear bgp vrf {} {}", session->vrf, session->neighbor))};
                co_await site_.lab.run(entry.first, clear, Stop());
            }
        }
    }

    Task<> repeat_positive_checks(std::string& trouble) {
        const auto failure = co_await first_positive_failure(site_, stop_);
        if (failure && failure->finished && trouble.empty())
            trouble = failure->name + " -- " + failure->detail;
    }

    Site& site_;
    const check::Scenario& scenario_;
    std::span<report::CheckResult> results_;
    std::vector<Warning>& warnings_;
    Stop stop_;
    Seconds poll_;
    std::vector<std::unique_ptr<Fault>> faults_;
    LabState before_;
};

} // namespace

Task<std::string> run_scenario(Site& site, const check::Scenario& scenario,
                               std::span<report::CheckResult> results, std::vector<Warning>& warnings,
                               Stop stop) {
    ScenarioRun run(site, scenario, results, warnings, std::move(stop));
    co_return co_await run.perform();
}

} // namespace netdryrun::engine
