#pragma once

#include "netdryrun/engine/progress.hpp"
#include "netdryrun/process/task.hpp"
#include "netdryrun/runtime/images/cache.hpp"
#include "netdryrun/topology/topology.hpp"

/// Filling the cache of images. skopeo talks to registries and reads archives, and umoci unpacks the layers.
namespace netdryrun::workflow {

struct PullRequest {
    Strings paths;
    std::string base; ///< A git revision, whose labs count too.
    topology::LoadOptions load_options;
    std::string archive;      ///< If set, the images come from here, and no lab is read.
    std::string archive_name; ///< For the archive's one image, in place of its own names.
};

/// What became of one image.
struct Pulled {
    std::string name, digest;
    bool is_new = false;
    std::string error;
};

/// Tells of each image as it is done, and goes on after one that fails. Throws Error if the labs or the
/// archive cannot be read.
Task<> pull_images(const PullRequest& request, runtime::images::Cache& cache, engine::Progress& progress,
                   const std::function<void(const Pulled&)>& tell, Stop stop);

} // namespace netdryrun::workflow
