#pragma once

#include "netdryrun/diff/traffic.hpp"
#include "netdryrun/workflow/deep/trial.hpp"

namespace netdryrun::workflow {

/// Takes the links down, waits until the lab has come to terms with that, and brings them up again.
/// `snapshot` is the healthy lab's, and gets the kernel tables and the traffic of the failed one.
Task<> observe_failure(TestBed& bed, const std::vector<topology::Endpoint>& cuts, diff::TrafficPlan plan,
                       diff::Snapshot& snapshot);

} // namespace netdryrun::workflow
