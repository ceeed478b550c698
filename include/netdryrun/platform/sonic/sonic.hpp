#pragma once

#include "netdryrun/platform/platform.hpp"

/// SONiC's virtual switch, read through its FRR.
namespace netdryrun::platform::sonic {

const Platform& platform();

} // namespace netdryrun::platform::sonic
