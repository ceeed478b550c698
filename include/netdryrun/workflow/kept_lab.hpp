#pragma once

#include "netdryrun/runtime/lab.hpp"

/// What is done with a lab that a run has left up.
namespace netdryrun::workflow {

/// The lab that PATH means, even if files that it booted with have gone.
platform::LabDefinition load_kept_lab(const fs::path& path, topology::LoadOptions options);

/// False if it was not up.
Task<bool> destroy_kept_lab(const platform::LabDefinition& definition, runtime::LabSource& labs, Stop stop);

struct Log {
    std::string source, text;
};

/// What the node has printed, and the end of each log file of its platform. None is empty.
Task<std::vector<Log>> read_logs(runtime::Lab& lab, const topology::Node& node, Stop stop);

} // namespace netdryrun::workflow
