#pragma once

#include "netdryrun/check/check_file.hpp"
#include "netdryrun/report/batch.hpp"
#include "netdryrun/workflow/with_lab.hpp"

namespace netdryrun::workflow {

/// Runs many labs on the one event loop. No lab's trouble touches another.
class BatchRun {
public:
    struct Job {
        std::optional<check::CheckFile> file; ///< None if it is invalid.
        engine::Progress progress;
        bool is_running = false, is_done = false;
    };

    /// Reads and validates every file, and takes this shard's part of them.
    BatchRun(const std::vector<fs::path>& paths, report::Shard shard, const Options& options,
             const topology::LoadOptions& load_options);

    /// `on_done` hears of each lab as it ends. It must not throw.
    Task<> run(runtime::LabSource& labs, std::size_t parallel,
               std::function<void(const report::Batch::Entry&)> on_done, Stop stop);

    /// Until a lab has ended, its report says that it did not finish.
    report::Batch& result() { return batch_; }
    std::vector<Job>& jobs() { return jobs_; }

private:
    Options options_;
    report::Batch batch_;
    std::vector<Job> jobs_;
};

} // namespace netdryrun::workflow
