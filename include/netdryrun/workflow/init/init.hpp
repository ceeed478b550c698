#pragma once

#include "netdryrun/blueprint/blueprint.hpp"
#include "netdryrun/workflow/record/record.hpp"

namespace netdryrun::workflow {

struct InitRequest {
    std::vector<fs::path> configs; ///< Files, and folders to search for them.
    fs::path folder;               ///< For the lab. It may be empty if there is a topology.
    RecordRequest record;          ///< But for its paths.
};

struct NewLab {
    fs::path topology;
    std::optional<blueprint::Blueprint> blueprint; ///< None if the topology was already there.
    Recording recording;
};

/// Writes a lab from production's configurations, boots it and records its check file. Throws Error, with
/// nothing written, if the input will not do.
Task<NewLab> init(const InitRequest& request, runtime::LabSource& labs, engine::Progress& progress,
                  Stop stop);

} // namespace netdryrun::workflow
