#pragma once

#include "netdryrun/runtime/netns/keeper.hpp"

namespace netdryrun::runtime::netns {

/// Gives the calling process, which has fresh mount and PID namespaces, a root folder of its own: a private
/// tmpfs that sees the host's programs read-only, and none of its data, or that lies over the node's own
/// image.
void enter_node_root(const NodePlan& node);

} // namespace netdryrun::runtime::netns
