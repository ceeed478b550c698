#pragma once

#include "netdryrun/explain/inquiry.hpp"

namespace netdryrun::explain {

/// For a check on the prefixes that a session carries.
Cause why_prefixes_differ(Inquiry& inquiry, const std::string& node, const check::PrefixesGoal& goal);

} // namespace netdryrun::explain
