#pragma once

#include "netdryrun/base/files.hpp"

/// Nodes get copies of the user's bound files, so that they cannot change them or their owners.
namespace netdryrun::runtime {

/// False for what only works when it is really mounted: a socket, a device, a kernel folder, a large tree.
bool can_copy_bind(const fs::path& source);

/// The copy is readable by all, since daemons in a node drop their privileges.
void copy_bind(const fs::path& source, const fs::path& destination);

} // namespace netdryrun::runtime
