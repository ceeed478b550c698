#pragma once

#include "netdryrun/check/check_file.hpp"
#include "netdryrun/report/report.hpp"

namespace netdryrun::engine {

/// Hashes the files that a run is about to use. The check file and the topology count as they were parsed.
report::Tested hash_files(const check::CheckFile& file);

/// The files that are no longer as in `tested`, or have appeared in a bound folder.
Strings changed_since(const report::Tested& tested, const check::CheckFile& file);

} // namespace netdryrun::engine
