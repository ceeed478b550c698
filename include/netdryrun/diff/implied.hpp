#pragma once

#include "netdryrun/diff/difference.hpp"

namespace netdryrun::diff {

/// Also marks as declared what the declared changes to prefixes plainly go with:
///
/// - an adjacency whose link's subnet comes or goes, or over which a prefix, or a protocol's route to one,
/// does;
/// - a host's route to such a prefix, or through it.
///
/// Routes that only move to another link explain no adjacency, as a link can be drained and still be needed.
void declare_implied(Differences& differences, const Snapshot& before, const Snapshot& after);

} // namespace netdryrun::diff
