#pragma once

#include "netdryrun/platform/platform.hpp"

/// FRRouting.
namespace netdryrun::platform::frr {

const Platform& platform();
const Startup& startup();
const Control& control();

} // namespace netdryrun::platform::frr
