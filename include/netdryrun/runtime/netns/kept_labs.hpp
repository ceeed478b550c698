#pragma once

#include "netdryrun/runtime/lab.hpp"

namespace netdryrun::runtime {

/// This user's, as their keepers tell of them.
Task<std::vector<KeptLab>> kept_netns_labs(Stop stop);

} // namespace netdryrun::runtime
