#pragma once

#include "netdryrun/check/check_file.hpp"

/// What the netns runtime can run.
namespace netdryrun::runtime::netns {

bool runs_frr(const check::CheckFile& file, const topology::Node& node);

/// Throws InvalidInput naming all that this runtime cannot honour and that could change a verdict.
void refuse_unsupported(const check::CheckFile& file);

} // namespace netdryrun::runtime::netns
