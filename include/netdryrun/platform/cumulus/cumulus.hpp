#pragma once

#include "netdryrun/platform/platform.hpp"

/// Cumulus VX, read through its FRR.
namespace netdryrun::platform::cumulus {

const Platform& platform();

} // namespace netdryrun::platform::cumulus
