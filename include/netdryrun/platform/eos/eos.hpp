#pragma once

#include "netdryrun/platform/platform.hpp"

/// Arista EOS, read through `Cli`.
namespace netdryrun::platform::eos {

const Platform& platform();

} // namespace netdryrun::platform::eos
