#include "netdryrun/workflow/mutate/trial.hpp"

#include "netdryrun/engine/checking.hpp"
#include "netdryrun/workflow/capture.hpp"
#include "netdryrun/workflow/run/run.hpp"
#include "netdryrun/workflow/scenario/queue.hpp"

namespace netdryrun::workflow {
namespace {

Task<> conduct(Trial& trial, engine::LiveLab& lab, Stop stop) {
    auto& file = trial.file;
    auto& report = trial.report;
    co_await pin_ties(lab, stop);
    try {
        co_await list_session_checks(lab, file, report, stop);
    } catch (const Error& unmatched) {
        trial.objection = unmatched.what();
        throw;
    }
    const bool fail_fast = trial.options.fail_fast;
    engine::CheckRun run{file.checks, report.checks, report.warnings, file.timeout, fail_fast};
    run.explains_failures = !fail_fast;
    co_await engine::run_checks(lab, run, trial.progress, stop);
    if (stop.stop_requested() || !std::ranges::all_of(std::span(report.checks).first(file.checks.size()),
                                                      &report::CheckResult::passed))
        co_return;
    auto snapshot = co_await capture_after_checks(lab, trial.excluded, trial.progress, stop);
    co_await trial.on_snapshot(lab, std::move(snapshot));
    ScenarioQueue scenarios(file, trial.options, report);
    co_await scenarios.run_on_main(lab, trial.progress, stop);
}

} // namespace

Task<> run_trial(Trial& trial, runtime::LabSource& labs, Stop stop) {
    auto& report = trial.report = blank_report(trial.file, trial.options.run_scenarios != false);
    const Work work = [&](engine::LiveLab& lab, const runtime::Boot& /*boot*/, Stop inner) {
        return conduct(trial, lab, std::move(inner));
    };
    co_await with_lab(trial.file.lab, trial.options, labs, trial.progress, work, report, stop);
    report.conclude();
    if (!report.boot_errors.empty())
        trial.objection = "a boot error: " + report.boot_errors.front().what;
    else if (report.status == report::Status::failed)
        trial.objection = report.failures().front()->name;
    else if (trial.objection != report.error) // A daemon that died explains a session that is missing.
        trial.objection.clear();
}

Task<diff::Snapshot> capture_after_checks(engine::LiveLab& lab, const Strings& excluded,
                                          engine::Progress& progress, Stop stop) {
    auto soaked = lab.view(stop);
    soaked.skip_soak();
    soaked.rest_history() = lab.rest_history();
    // The checks have waited as long as the lab may take.
    const auto timeout = lab.timers().settle + lab.timers().hold;
    auto snapshot = co_await capture_at_rest(soaked, excluded, timeout, progress, stop);
    co_await complete_snapshot(soaked, snapshot, excluded);
    co_return snapshot;
}

} // namespace netdryrun::workflow
