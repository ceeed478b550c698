#pragma once

#include "netdryrun/diff/difference.hpp"
#include "netdryrun/input/fields.hpp"

namespace netdryrun::workflow {

/// The keys of a check, as the check file takes them.
using Suggestion = input::Values;

/// A few checks that should be true `before` and false `after`, the most telling first. Only a lab can
/// confirm them.
std::vector<Suggestion> suggest_checks(const diff::Snapshot& before, const diff::Snapshot& after,
                                       const std::vector<diff::Headline>& differences);

} // namespace netdryrun::workflow
