#pragma once

#include "netdryrun/net/kernel_routing.hpp"
#include "netdryrun/platform/dialogue.hpp"

namespace netdryrun::platform::linux_host {

/// Every table and rule, without routes over a link that is down and those from router advertisements.
Pending<net::KernelRouting> read_kernel_routing(Dialogue& dialogue);

} // namespace netdryrun::platform::linux_host
