#pragma once

#include "netdryrun/platform/platform.hpp"

/// VyOS, read through its FRR.
namespace netdryrun::platform::vyos {

const Platform& platform();

} // namespace netdryrun::platform::vyos
