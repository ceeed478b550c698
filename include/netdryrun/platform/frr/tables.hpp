#pragma once

#include "netdryrun/net/state.hpp"
#include "netdryrun/platform/dialogue.hpp"

namespace netdryrun::platform::frr {

/// Answers a TablesQuery.
bool read_tables(Dialogue& dialogue, net::NodeState& state);

} // namespace netdryrun::platform::frr
