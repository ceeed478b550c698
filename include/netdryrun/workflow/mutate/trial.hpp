#pragma once

#include "netdryrun/check/check_file.hpp"
#include "netdryrun/diff/snapshot.hpp"
#include "netdryrun/workflow/with_lab.hpp"

namespace netdryrun::workflow {

/// One boot of a lab: its checks and scenarios as `run` has them, and between the two, a snapshot.
struct Trial {
    check::CheckFile file;
    Options options;
    Strings excluded;
    /// Hears of the snapshot while the lab is still up. None is taken if a check has failed.
    std::function<Task<>(engine::LiveLab&, diff::Snapshot)> on_snapshot;

    engine::Progress progress;
    report::Report report;
    /// Why `run` would refuse the lab, if that is the doing of its files. Any other trouble is the report's
    /// `error` alone.
    std::string objection;
};

/// It never throws.
Task<> run_trial(Trial& trial, runtime::LabSource& labs, Stop stop);

/// The state of a lab whose checks have just ended, and which therefore has soaked. No packets are sent: what
/// a routing configuration does to them shows in the kernels' tables.
Task<diff::Snapshot> capture_after_checks(engine::LiveLab& lab, const Strings& excluded,
                                          engine::Progress& progress, Stop stop);

} // namespace netdryrun::workflow
