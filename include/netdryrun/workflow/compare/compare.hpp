#pragma once

#include "netdryrun/report/comparison.hpp"
#include "netdryrun/workflow/capture.hpp"
#include "netdryrun/workflow/with_lab.hpp"

namespace netdryrun::workflow {

struct ComparisonRequest {
    fs::path before, after; ///< Each a topology, a check file, or a folder with one.
    std::string base;       ///< Instead of `before`: `after` as it was at this git revision.
    fs::path intent;
    Strings exclude;
    Seconds timeout = default_rest_timeout;
    Options options;
    topology::LoadOptions load_options;
    std::size_t most_boots = default_most_boots; ///< Of one side.
    bool is_deep = false;
    report::Shard shard; ///< Of the deep trials.
};

/// Boots both labs at once and compares them. It never throws: trouble is the result's `error`.
Task<report::Comparison> compare_labs(const ComparisonRequest& request, runtime::LabSource& labs,
                                      engine::Progress& progress, Stop stop);

} // namespace netdryrun::workflow
