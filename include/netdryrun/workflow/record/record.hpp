#pragma once

#include "netdryrun/workflow/capture.hpp"
#include "netdryrun/workflow/with_lab.hpp"

namespace netdryrun::workflow {

struct RecordRequest {
    fs::path path; ///< A topology, or its folder.
    bool force = false;
    Seconds timeout = default_rest_timeout;
    Options options;
    topology::LoadOptions load_options;
    fs::path file; ///< The check file, unless that goes beside the topology.
};

struct Recording {
    report::Report report; ///< Passed if all was recorded, failed if something was left out.
    fs::path file;
    std::size_t checks = 0; ///< 0 if no file was written.
    Strings left_out;

    std::string outcome() const;
};

/// Throws Error if the file exists, unless `force` allows that.
void refuse_to_overwrite(const fs::path& file, bool force);

/// Writes a check file for the topology. Throws Error if it cannot begin.
Task<Recording> record(const RecordRequest& request, runtime::LabSource& labs, engine::Progress& progress,
                       Stop stop);

} // namespace netdryrun::workflow
