#pragma once

#include "netdryrun/runtime/netns/keeper.hpp"

namespace netdryrun::runtime::netns {

/// Gives the calling process, which has fresh mount and PID namespaces, a root folder of its own: a private
/// tmpfs that sees the host's programs read-only, and none of its data, or that lies over the node's own
/// image.
void enter_node_root(const NodePlan& node);

/// Before glibc 2.34, some of what the lab clock's library calls is in libraries that a program need not
/// load. In a node with such an image, this has every program load them.
void preload_parts_of_old_glibc();

} // namespace netdryrun::runtime::netns
