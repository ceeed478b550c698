#include "netdryrun/workflow/run/run.hpp"

#include "netdryrun/engine/checking.hpp"
#include "netdryrun/workflow/scenario/queue.hpp"
#include "netdryrun/workflow/with_lab.hpp"

namespace netdryrun::engine {
namespace {

Task<> run_checks(Site& site, report::Report& report, ScenarioQueue& scenarios, Stop stop) {
    const Judging judging{site.file.checks, report.checks, report.warnings};
    co_await judge(site, judging, stop);
    co_await scenarios.run_on_main(site, stop);
}

} // namespace

report::Report blank_report(const check::CheckFile& file, bool with_scenarios) {
    report::Report report{.lab = file.topology.name, .config = file.path.string(), .started = timestamp()};
    for (const auto& node : file.topology.nodes)
        report.environment.nodes.push_back({node.name, node.kind, node.image, ""});
    for (const auto& link : file.topology.links)
        if (link.ends.size() == 2)
            report.environment.links.emplace_back(link.ends[0].str(), link.ends[1].str());
    std::ranges::transform(file.checks, std::back_inserter(report.checks), unjudged);
    for (const auto& scenario : file.scenarios)
        for (const auto& check : scenario.checks)
            if (with_scenarios)
                report.checks.emplace_back(unjudged(check)).scenario = scenario.name;
    return report;
}

Task<report::Report> run(const check::CheckFile& file, const Options& options, Context context,
                         Progress& progress, Stop stop) {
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
    ScenarioQueue scenarios(file, report);
    const Work work = [&](Site& site, report::Report& own, Stop inner) {
        return run_checks(site, own, scenarios, std::move(inner));
    };
    auto main_lab = process::finally(with_lab(file, options, context, progress, work, report, stop),
                                     [&] { scenarios.close(); });
    co_await process::both(std::move(main_lab), scenarios.run_on_copies(options, context, stop));
    if (report.error.empty())
        report.error = scenarios.error();
    report.finished = timestamp();
    report.conclude();
    co_return report;
}

} // namespace netdryrun::engine
