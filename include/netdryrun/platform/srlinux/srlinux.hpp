#pragma once

#include "netdryrun/platform/platform.hpp"

/// Nokia SR Linux, read through `sr_cli`.
namespace netdryrun::platform::srlinux {

const Platform& platform();

} // namespace netdryrun::platform::srlinux
