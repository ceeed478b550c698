#pragma once

#include "netdryrun/check/check_file.hpp"
#include "netdryrun/workflow/with_lab.hpp"

namespace netdryrun::workflow {

/// Hands a file's scenarios to the lab that ran the main checks, and to any copies of it, one at a time.
class ScenarioQueue {
public:
    /// The report has a result for each main check, and then for each check of the scenarios that are to run.
    ScenarioQueue(const check::CheckFile& file, const Options& options, report::Report& report);

    /// Call it once the main checks have been judged. Scenarios run only if they all passed.
    Task<> run_on_main(engine::LiveLab& lab, engine::Progress& progress, Stop stop);

    /// Boots copies of the lab at once, so that they are ready when the main checks have passed. It ends
    /// when they have all gone, which `close` brings about.
    Task<> run_on_copies(runtime::LabSource& labs, Stop stop);

    /// Call it when the main lab has gone, however that came about.
    void close();

    /// What went wrong in a copy whose results count.
    const std::string& error() const { return error_; }

private:
    struct Copy;
    Task<> run_copy(Copy& copy, runtime::LabSource& labs);
    Task<> join_in(Copy& copy, engine::LiveLab& lab, Stop stop);
    Task<> take_turns(engine::LiveLab& lab, engine::Progress& progress, Stop stop);
    void explain_the_rest(const std::string& reason);

    const check::CheckFile& file_;
    const Options& options_;
    report::Report& report_;
    std::size_t next_ = 0, next_result_ = 0, count_;
    bool is_open_ = false;
    std::size_t in_progress_ = 0;
    process::Signal opened_, scenario_ended_;
    std::stop_source closed_;
    std::string error_;
    engine::Progress* main_progress_ = nullptr;
};

} // namespace netdryrun::workflow
