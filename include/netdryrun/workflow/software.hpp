#pragma once

#include "netdryrun/engine/live_lab.hpp"

namespace netdryrun::workflow {

/// Asks each router what it runs, for the report's environment.
Task<> note_software(engine::LiveLab& lab, report::Report& report);

/// Warns of each image whose version is not the one that ran in its place.
void warn_of_other_versions(const runtime::Lab& lab, report::Report& report);

} // namespace netdryrun::workflow
