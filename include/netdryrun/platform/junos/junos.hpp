#pragma once

#include "netdryrun/platform/platform.hpp"

/// Juniper's cRPD, read through `cli`. It forwards by the Linux kernel.
namespace netdryrun::platform::junos {

const Platform& platform();

} // namespace netdryrun::platform::junos
