#pragma once

#include "netdryrun/platform/lab_definition.hpp"

namespace netdryrun::diff {

/// A line of a lab's files that a change added, removed or rewrote.
struct Edit {
    std::string node;              ///< Empty for a link.
    net::ConfigLine before, after; ///< Without text where there is none. Neither has a secret in it.
    /// The words of the lines that use the policy or the peer group that it is part of.
    std::set<std::string> users;

    /// In AFTER, unless it was removed.
    const net::ConfigLine& line() const { return after.text.empty() ? before : after; }
    /// "on r1, 'set metric 5' became 'set metric 50' under 'route-map OUT permit 10'"
    std::string str() const;
};
using Edits = std::vector<Edit>;

/// In routers' configurations, `exec` lines, sysctls, links and bound files. Comments, descriptions and the
/// renaming of a policy or a peer group are no edits.
Edits edits_between(const platform::LabDefinition& before, const platform::LabDefinition& after);

/// The words of a line or a sentence, without its punctuation.
std::set<std::string> tokens_of(std::string_view text);

} // namespace netdryrun::diff
