#pragma once

#include "netdryrun/net/state.hpp"
#include "netdryrun/platform/dialogue.hpp"

namespace netdryrun::platform::frr {

/// Fills in `igp`, and adds what the IGPs have `underway`. False, and no change, while replies are awaited.
bool read_igp(Dialogue& dialogue, net::NodeState& router);

} // namespace netdryrun::platform::frr
