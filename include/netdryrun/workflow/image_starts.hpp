#pragma once

#include "netdryrun/runtime/lab.hpp"

namespace netdryrun::workflow {

/// Waits for the routers that only their images can start, and adds what went wrong to `boot`. Throws Error
/// for one that does not become ready.
Task<> await_image_starts(runtime::Lab& lab, runtime::Boot& boot, Stop stop);

} // namespace netdryrun::workflow
