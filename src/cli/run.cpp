// `run`, `check` and `merge`.
#include "netdryrun/check/search.hpp"
#include "netdryrun/cli/report_files.hpp"
#include "netdryrun/process/loop.hpp"
#include "netdryrun/workflow/batch/batch.hpp"
#include "netdryrun/workflow/kept_lab.hpp"
#include "netdryrun/workflow/watch/verdict_history.hpp"
#include "netdryrun/workflow/watch/watched_files.hpp"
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
    runtime::Machine machine(settings.runtime, settings.clock, settings.images);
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

// Until a run ends, its reports say that it did not.
workflow::BatchRun begin_run(const Settings& settings) {
    const auto unfinished = report::error_report(join(settings.paths, " "), std::string(report::unfinished));
    claim_reports(settings.reports, report::Batch::of(unfinished));

    const auto found = check::find_check_files(settings.paths);
    auto options = settings.options;
    const bool is_single = found.is_single && !settings.shard;
    options.lab_copies = is_single ? settings.parallel : 1;
    workflow::BatchRun labs(found.files, settings.shard.value_or(report::Shard()), options, load_options());
    labs.result().is_single = is_single;
    return labs;
}

/// `run --watch`.
class Watch {
public:
    explicit Watch(const Settings& settings)
        : settings_(settings),
          files_(load_options(), {settings.reports.json, settings.reports.junit, settings.reports.markdown,
                                  settings.reports.html, settings.reports.folder}) {}

    // All runs share one loop, which has yet to reap what one of them killed when the next begins.
    Task<> until_interrupted(Stop stop) {
        while (!stop.stop_requested()) {
            // First, so that no edit falls between the reading of a file and its watching.
            files_.follow(check::find_check_files(settings_.paths).files);
            auto labs = begin_run(settings_);
            co_await run_until_edit(labs, stop);
            if (stop.stop_requested()) {
                conclude(console_, settings_.reports, labs.result(), process::first_interrupt());
            } else if (files_.edited().empty()) {
                show_verdict(labs.result());
                co_await files_.await_edit(stop);
            }
            if (!stop.stop_requested())
                co_await make_way(labs, stop);
        }
    }

private:
    // A run whose files change is about neither version, so it is given up.
    Task<> run_until_edit(workflow::BatchRun& labs, Stop stop) {
        process::ChildStop either_ended(stop);
        const std::function<void()> end = [&] { either_ended.request(); };
        auto running = process::finally(run_labs(settings_, labs, console_, either_ended.token()), end);
        auto watching = process::finally(files_.await_edit(either_ended.token()), end);
        co_await process::both(std::move(running), std::move(watching));
    }

    void show_verdict(report::Batch& batch) {
        conclude(console_, settings_.reports, batch, 0);
        if (const auto change = history_.add(batch))
            print_change(console_, *change, !batch.is_single);
        console_.say(Tone::faint, fmt::format("Watching {}; Ctrl-C ends.", counted(files_.count(), "file")));
    }

    // A lab that the last run kept runs the old files.
    Task<> make_way(workflow::BatchRun& labs, Stop stop) {
        console_.say("");
        console_.say(one_line(join_some(files_.edited()), 500) + " changed; running again");
        runtime::Machine machine(settings_.runtime);
        for (std::size_t i = 0; i < labs.jobs().size(); ++i)
            if (const auto& file = labs.jobs()[i].file; file && labs.result().labs[i].report.kept)
                co_await workflow::destroy_kept_lab(file->lab, machine, stop);
    }

    const Settings& settings_;
    Console console_;
    workflow::WatchedFiles files_;
    workflow::VerdictHistory history_;
};

} // namespace

int run(const Settings& settings) {
    process::defer_interrupts();
    if (settings.watch) {
        Watch watch(settings);
        return exit_status(report::Status::error, process::run_main([&](Stop stop) {
                               return watch.until_interrupted(std::move(stop));
                           }));
    }
    auto labs = begin_run(settings);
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
