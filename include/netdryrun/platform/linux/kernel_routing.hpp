#pragma once

#include "netdryrun/net/kernel_routing.hpp"
#include "netdryrun/platform/dialogue.hpp"

namespace netdryrun::platform::linux_host {

/// Every table and rule, without routes over a link that is down and those from router advertisements.
Pending<net::KernelRouting> read_kernel_routing(Dialogue& dialogue);

/// Lists one family of the main table, of any size. As its output arrives, it adds to `routing`.
Command list_main_table(bool is_v6, net::KernelRouting& routing);

/// The main table's routes to one prefix. Where many are sought, one listing can serve them all.
Pending<net::Routes> read_main_routes(const net::Prefix& prefix, bool shares_listing, Dialogue& dialogue);

} // namespace netdryrun::platform::linux_host
