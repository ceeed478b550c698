#pragma once

#include "netdryrun/explain/inquiry.hpp"
#include "netdryrun/platform/lab_definition.hpp"

namespace netdryrun::explain {

struct Explanation {
    Cause cause; ///< Its line has its place in the user's files.
    platform::Replies evidence;

    /// The trail and the cause as one text.
    std::string text() const;
};

/// Why the check fails. Nothing until the inquiry's open questions have been answered.
std::optional<Explanation> explain(Inquiry& inquiry, const check::Check& check);

/// A warning for each route map or list that the lab's files use and do not define.
std::vector<Warning> undefined_policies(const platform::LabDefinition& lab);

} // namespace netdryrun::explain
