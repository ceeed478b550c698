#pragma once

#include "netdryrun/report/mutation.hpp"
#include "netdryrun/workflow/with_lab.hpp"

namespace netdryrun::workflow {

struct MutationRequest {
    fs::path path; ///< A check file, or its folder.
    Strings exclude;
    std::size_t parallel = 1;
    report::Shard shard;
    Options options;
    topology::LoadOptions load_options;
    /// Hears of each mutant as it ends, before any check is suggested. It must not throw.
    std::function<void(const report::Mutant&)> on_tried;
};

/// Runs a lab's checks with one mistake at a time in its configuration. It never throws: trouble is the
/// result's `error`.
Task<report::Mutation> mutate(const MutationRequest& request, runtime::LabSource& labs,
                              engine::Progress& progress, Stop stop);

} // namespace netdryrun::workflow
