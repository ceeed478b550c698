#pragma once

#include "netdryrun/platform/platform.hpp"

/// BIRD 2.
namespace netdryrun::platform::bird {

const Platform& platform();
const Startup& startup();
const Control& control();

} // namespace netdryrun::platform::bird
