#include "netdryrun/workflow/batch/batch.hpp"

#include "netdryrun/workflow/run/run.hpp"
#include "netdryrun/workflow/tested.hpp"
#include "netdryrun/workflow/with_lab.hpp"

namespace netdryrun::workflow {
namespace {

// Relative to the folder that holds them all, so that every machine gives a lab the same name.
Strings portable_names(const std::vector<fs::path>& paths) {
    std::vector<fs::path> places;
    for (const auto& path : paths)
        places.push_back(fs::weakly_canonical(fs::absolute(path).parent_path()) / path.filename());
    auto common = places.front().parent_path();
    for (const auto& place : places)
        while (!is_within(place, common))
            common = common.parent_path();
    Strings names;
    for (const auto& place : places)
        names.push_back(place.lexically_relative(common).generic_string());
    return names;
}

std::string report_file_name(const std::string& lab) {
    constexpr std::size_t longest_stem = 100, hash_digits = 8;
    const fs::path path = lab;
    auto stem = (path.filename() == check::check_file_name && path.has_parent_path()
                     ? path.parent_path()
                     : path.parent_path() / path.stem())
                    .string();
    std::ranges::replace_if(
        stem, [](unsigned char c) { return std::isalnum(c) == 0 && c != '-'; }, '_');
    return fmt::format("lab-{}-{}.json", stem.substr(0, longest_stem), sha256(lab).substr(0, hash_digits));
}

class Scheduler {
public:
    Scheduler(BatchRun& batch, const Options& options, runtime::LabSource& labs, std::size_t parallel,
              const std::function<void(const report::Batch::Entry&)>& on_done, const Stop& stop)
        : batch_(batch), options_(options), labs_(labs), places_(parallel), on_done_(on_done),
          interrupt_(stop), stop_(stop) {}

    Task<> run() {
        std::vector<Task<>> tasks;
        // Invalid files first: they are known before anything boots.
        for (const bool is_valid : {false, true})
            for (std::size_t i = 0; i < batch_.jobs().size(); ++i)
                if (batch_.jobs()[i].file.has_value() == is_valid)
                    tasks.push_back(run_job(batch_.jobs()[i], batch_.result().labs[i]));
        return process::all(std::move(tasks));
    }

private:
    Task<> run_job(BatchRun::Job& job, report::Batch::Entry& entry) {
        process::Limit::Place place;
        if (job.file) {
            place = co_await places_.enter(stop_.token());
            job.is_running = true;
            entry.report = co_await workflow::run(*job.file, options_, labs_, job.progress, stop_.token());
            job.is_running = false;
        }
        if (entry.report.error == interrupted && !interrupt_.stop_requested()) {
            entry.cancelled = true;
            entry.report.error = "cancelled: the batch ended at its first failure";
        }
        job.is_done = true;
        on_done_(entry);
        if (options_.fail_fast && entry.report.status != report::Status::passed)
            stop_.request();
    }

    BatchRun& batch_;
    const Options& options_;
    runtime::LabSource& labs_;
    process::Limit places_;
    const std::function<void(const report::Batch::Entry&)>& on_done_;
    Stop interrupt_;
    process::ChildStop stop_;
};

} // namespace

BatchRun::BatchRun(const std::vector<fs::path>& paths, report::Shard shard, const Options& options,
                   const topology::LoadOptions& load_options)
    : options_(options), batch_{.shard = shard, .labs_in_all_shards = paths.size()} {
    const auto& timers = options.timers;
    auto identity =
        fmt::format("{} {} {} {} {} {}\n", report::version(), timers.settle.count(), timers.hold.count(),
                    timers.interval.count(), options.allow_boot_errors, options.run_scenarios.value_or(true));
    if (options.soak)
        identity += fmt::format("soak {}\n", options.soak->count());
    const auto names = portable_names(paths);
    for (std::size_t i = 0; i < paths.size(); ++i) {
        Job job;
        auto report = report::error_report(paths[i].string(), std::string(report::unfinished));
        identity += names[i] + '\n';
        try {
            job.file = check::load(paths[i], load_options);
            for (const auto& [path, hash] : hash_files(job.file->lab).files)
                identity += hash + '\n';
        } catch (const std::runtime_error& error) {
            report.error = error.what();
        }
        if (i % shard.count + 1 == shard.index) {
            jobs_.push_back(std::move(job));
            batch_.labs.push_back({std::move(report), report_file_name(names[i])});
        }
    }
    batch_.id = sha256(identity);
}

Task<> BatchRun::run(runtime::LabSource& labs, std::size_t parallel,
                     std::function<void(const report::Batch::Entry&)> on_done, Stop stop) {
    const auto began = process::steady_now();
    Scheduler scheduler(*this, options_, labs, parallel, on_done, stop);
    co_await scheduler.run();
    batch_.duration = process::steady_now() - began;
}

} // namespace netdryrun::workflow
