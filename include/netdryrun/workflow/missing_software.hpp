#pragma once

#include "netdryrun/engine/live_lab.hpp"
#include "netdryrun/report/report.hpp"

namespace netdryrun::workflow {

/// Looks for nodes that run nothing, because this machine has no stand-in for their image's software. Throws
/// Error if a session or one of the report's checks depends on one, and else warns.
Task<> review_missing_software(runtime::Lab& lab, engine::LiveLab& live, report::Report& report, Stop stop);

} // namespace netdryrun::workflow
