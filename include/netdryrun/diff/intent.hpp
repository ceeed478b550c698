#pragma once

#include "netdryrun/diff/difference.hpp"

namespace netdryrun::diff {

/// One line of an intent file: a change that is meant to happen on each of its nodes.
struct Declaration {
    Aspect aspect = Aspect::appears;
    std::string vrf, table;
    net::Prefix prefix;
    Strings names; ///< For a subject.
    Strings nodes;
    std::string goes;  ///< For a subject.
    Attributes to;     ///< For a best path.
    Strings next_hops; ///< For a route: sorted, and empty for any.
    std::string place;
};
using Intent = std::vector<Declaration>;

/// `nodes` are those of both labs. Throws InvalidInput with every mistake.
Intent parse_intent(std::string_view bytes, const std::string& file, const Strings& nodes);

/// Marks the differences that the intent declares, or implies. Gives what it declares in vain.
Strings apply_intent(const Intent& intent, Differences& differences, const Snapshot& before,
                     const Snapshot& after);

/// An intent file that declares exactly these differences.
std::string draft_intent(const std::vector<Group>& groups);

} // namespace netdryrun::diff
