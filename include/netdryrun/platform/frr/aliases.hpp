#pragma once

#include "netdryrun/net/bgp.hpp"
#include "netdryrun/platform/dialogue.hpp"

namespace netdryrun::platform::frr {

/// bgpd prints a community by its alias, if it has one. This puts the numbers back. False while the aliases
/// are awaited.
bool resolve_aliases(net::Path& path, Dialogue& dialogue);

} // namespace netdryrun::platform::frr
