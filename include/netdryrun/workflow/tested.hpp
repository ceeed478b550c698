#pragma once

#include "netdryrun/platform/lab_definition.hpp"
#include "netdryrun/report/report.hpp"

namespace netdryrun::workflow {

/// Hashes the files that a run is about to use. The check file and the topology count as they were parsed.
report::Tested hash_files(const platform::LabDefinition& lab);

/// The files that are no longer as in `tested`, or have appeared in a bound folder.
Strings changed_since(const report::Tested& tested, const platform::LabDefinition& lab);

/// Of the `setup` commands. Empty if there are none.
std::string hash_setup(const platform::LabDefinition& lab);

/// What to keep with a lab that boots from these files. Of the check file, only `setup` counts.
std::string boot_record_of(const report::Tested& tested, const platform::LabDefinition& lab);

/// The files that are not as the record has them.
Strings changed_since_boot(std::string_view boot_record, const report::Tested& tested,
                           const platform::LabDefinition& lab);

/// For a lab that has no record, the files that were written after it booted.
Strings written_since_boot(std::chrono::sys_seconds booted_at, const report::Tested& tested,
                           const platform::LabDefinition& lab);

} // namespace netdryrun::workflow
