#pragma once

#include "netdryrun/engine/site.hpp"

namespace netdryrun::mcp {

/// What the tools work with.
struct Workbench {
    engine::Context context;
    engine::Options options;
    topology::LoadOptions load_options; ///< Its root confines every path.
};

/// Speaks the Model Context Protocol on standard input and output, until the input ends or it is stopped.
/// Runs in progress are then cancelled, and their labs destroyed.
Task<> serve(const Workbench& workbench, Stop stop);

} // namespace netdryrun::mcp
