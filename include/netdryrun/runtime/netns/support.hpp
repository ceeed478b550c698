#pragma once

#include "netdryrun/runtime/netns/node_images.hpp"

/// What the netns runtime can run.
namespace netdryrun::runtime::netns {

/// Throws InvalidInput naming all that this runtime cannot honour and that could change a verdict.
void refuse_unsupported(const platform::LabDefinition& definition, const NodeImages& images);

} // namespace netdryrun::runtime::netns
