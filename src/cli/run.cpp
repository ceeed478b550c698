// `run`, `check` and `merge`.
#include "netdryrun/check/search.hpp"
#include "netdryrun/cli/report_files.hpp"
#include "netdryrun/process/loop.hpp"
#include "netdryrun/workflow/batch/batch.hpp"
#include "netdryrun/workflow/with_lab.hpp"

namespace netdryrun::cli {
namespace {

engine::Progress progress_of(const std::vector<workflow::BatchRun::Job>& jobs) {
    engine::Progress all;
    for (const auto& job : jobs)
        if (job.is_running)
            all.labs[job.file->lab.path.string()] = &job.progress;
    all.phase = fmt::format("{}/{} labs done, {} running",
                            std::ranges::count_if(jobs, &workflow::BatchRun::Job::is_done), jobs.size(),
                            all.labs.size());
    return all;
}

Task<> run_labs(const Settings& settings, workflow::BatchRun& labs, Console& console, Stop stop) {
    runtime::Machine machine(settings.runtime, settings.clock);
    auto& batch = labs.result();
    for (auto& job : labs.jobs())
        if (job.file)
            console.follow(job.progress,
                           batch.is_single ? job.file->lab.topology.name : job.file->lab.path.string());
    const std::function<void(const report::Batch::Entry&)> on_done = [&](const report::Batch::Entry& lab) {
        if (batch.is_single)
            return;
        print_lab_end(console, lab);
        write_lab_report(settings.reports, lab);
    };

    engine::Progress of_all;
    const auto progress = [&]() -> const engine::Progress& {
        of_all = progress_of(labs.jobs());
        return labs.jobs().size() == 1 ? labs.jobs().front().progress : of_all;
    };
    co_await console.while_showing(progress, labs.run(machine, settings.parallel, on_done, stop));
}

int conclude(Console& console, const ReportPaths& paths, report::Batch& batch, int signal) {
    if (signal != 0 && batch.status() == report::Status::passed)
        batch.withdraw(std::string(workflow::interrupted));
    publish_reports(paths, batch);
    if (batch.is_single)
        print_report(console, batch.labs.front().report);
    else
        print_batch(console, batch);
    return exit_status(batch.status(), signal);
}

} // namespace

int run(const Settings& settings) {
    process::defer_interrupts();
    const auto unfinished = report::error_report(join(settings.paths, " "), std::string(report::unfinished));
    claim_reports(settings.reports, report::Batch::of(unfinished));

    const auto found = check::find_check_files(settings.paths);
    auto options = settings.options;
    const bool is_single = found.is_single && !settings.shard;
    options.lab_copies = is_single ? settings.parallel : 1;
    workflow::BatchRun labs(found.files, settings.shard.value_or(report::Shard()), options, load_options());
    labs.result().is_single = is_single;

    Console console;
    const int signal =
        process::run_main([&](Stop stop) { return run_labs(settings, labs, console, std::move(stop)); });
    return conclude(console, settings.reports, labs.result(), signal);
}

int merge(const Settings& settings) {
    const report::Batch unfinished{.error = std::string(report::unfinished)};
    const auto is_report_folder = [&](const fs::path& shard) {
        std::error_code ignored;
        return fs::equivalent(shard, settings.reports.folder, ignored);
    };
    // A shard's own folder can be claimed only once it has been read.
    auto apart_from_shards = settings.reports;
    if (std::ranges::any_of(settings.paths, is_report_folder))
        apart_from_shards.folder.clear();
    claim_reports(apart_from_shards, unfinished);
    auto batch = report::merge({settings.paths.begin(), settings.paths.end()});
    claim_reports(settings.reports, unfinished);
    Console console;
    for (const auto& lab : batch.labs)
        if (lab.report.status != report::Status::passed)
            print_lab_end(console, lab);
    return conclude(console, settings.reports, batch, 0);
}

} // namespace netdryrun::cli
