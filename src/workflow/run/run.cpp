#include "netdryrun/workflow/run/run.hpp"

#include "netdryrun/engine/checking.hpp"
#include "netdryrun/engine/session_matching.hpp"
#include "netdryrun/workflow/scenario/queue.hpp"
#include "netdryrun/workflow/with_lab.hpp"

namespace netdryrun::workflow {
namespace {

Task<> check_and_disturb(engine::LiveLab& lab, check::CheckFile& file, const Options& options,
                         report::Report& report, ScenarioQueue& scenarios, engine::Progress& progress,
                         Stop stop) {
    co_await list_session_checks(lab, file, report, stop);
    progress.total = report.checks.size();
    const engine::CheckRun run{file.checks, report.checks, report.warnings, file.timeout, options.fail_fast};
    co_await engine::run_checks(lab, run, progress, stop);
    co_await scenarios.run_on_main(lab, progress, stop);
}

} // namespace

report::Report blank_report(const check::CheckFile& file, bool with_scenarios) {
    auto report = blank_report(file.lab);
    std::ranges::transform(file.checks, std::back_inserter(report.checks), engine::blank_result);
    for (const auto& scenario : file.scenarios)
        for (const auto& check : scenario.checks)
            if (with_scenarios)
                report.checks.emplace_back(engine::blank_result(check)).scenario = scenario.name;
    return report;
}

Task<> list_session_checks(engine::LiveLab& lab, check::CheckFile& file, report::Report& report, Stop stop) {
    const bool with_scenarios = report.checks.size() > file.checks.size();
    const bool has_changed = co_await engine::match_sessions(lab, file, stop);
    if (has_changed)
        report.checks = blank_report(file, with_scenarios).checks;
}

Task<report::Report> run(check::CheckFile file, const Options& options, runtime::LabSource& labs,
                         engine::Progress& progress, Stop stop) {
    auto report = blank_report(file, options.run_scenarios != false);
    if (!file.scenarios.empty() && !options.deploy && !options.run_scenarios) {
        report = report::error_report(report.config,
                                      "the file has scenarios, which disturb the running lab for a while: "
                                      "allow that with --scenarios, or leave them out with --no-scenarios");
        co_return report;
    }
    if (!file.scenarios.empty() && options.run_scenarios == false)
        report.warnings.push_back(
            {"scenarios_left_out", "", counted(file.scenarios.size(), "scenario") + " left out, as asked"});
    progress.total = report.checks.size();
    ScenarioQueue scenarios(file, options, report);
    const Work work = [&](engine::LiveLab& lab, const runtime::Boot& /*boot*/, Stop inner) {
        return check_and_disturb(lab, file, options, report, scenarios, progress, std::move(inner));
    };
    auto main_lab = process::finally(with_lab(file.lab, options, labs, progress, work, report, stop),
                                     [&] { scenarios.close(); });
    co_await process::both(std::move(main_lab), scenarios.run_on_copies(labs, stop));
    if (report.error.empty())
        report.error = scenarios.error();
    report.finished = timestamp();
    report.conclude();
    co_return report;
}

} // namespace netdryrun::workflow
