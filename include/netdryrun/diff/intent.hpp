#pragma once

#include "netdryrun/diff/difference.hpp"

namespace netdryrun::diff {

/// One line of an intent file: a change that is meant to happen on each of its nodes.
struct Declaration {
    Aspect aspect = Aspect::appears;
    std::string vrf, subject;
    Strings nodes;
    std::string goes; ///< For a session.
    Attributes to;    ///< For a best path.
    std::string place;
};
using Intent = std::vector<Declaration>;

/// `nodes` are those of both labs. Throws InvalidInput with every mistake.
Intent parse_intent(std::string_view bytes, const std::string& file, const Strings& nodes);

/// Marks the differences that the intent declares. Gives what it declares in vain.
Strings apply_intent(const Intent& intent, std::vector<Difference>& differences, const Routers& after);

/// An intent file that declares exactly these differences.
std::string draft_intent(const std::vector<Group>& groups);

} // namespace netdryrun::diff
