#pragma once

#include "netdryrun/platform/lab_definition.hpp"

/// What the netns runtime can run.
namespace netdryrun::runtime::netns {

/// Throws InvalidInput naming all that this runtime cannot honour and that could change a verdict.
void refuse_unsupported(const platform::LabDefinition& definition);

} // namespace netdryrun::runtime::netns
