#pragma once

#include "netdryrun/platform/lab_definition.hpp"
#include "netdryrun/report/report.hpp"

namespace netdryrun::workflow {

/// Hashes the files that a run is about to use. The check file and the topology count as they were parsed.
report::Tested hash_files(const platform::LabDefinition& lab);

/// The files that are no longer as in `tested`, or have appeared in a bound folder.
Strings changed_since(const report::Tested& tested, const platform::LabDefinition& lab);

} // namespace netdryrun::workflow
