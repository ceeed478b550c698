#pragma once

#include "netdryrun/workflow/with_lab.hpp"

namespace netdryrun::mcp {

/// What the tools work with.
struct Workspace {
    runtime::LabSource& labs;
    workflow::Options options;
    topology::LoadOptions load_options; ///< Its root confines every path.
};

/// Speaks the Model Context Protocol on standard input and output, until the input ends or it is stopped.
/// Runs in progress are then cancelled, and their labs destroyed.
Task<> serve(const Workspace& workspace, Stop stop);

} // namespace netdryrun::mcp
