#pragma once

#include "netdryrun/diff/snapshot.hpp"

namespace netdryrun::diff {

/// What about a prefix or a session changed. Each has its own kind of line in an intent file.
enum class Aspect {
    session, ///< Its `attribute` is up, down, added, removed or changed.
    appears, ///< In the route table or the BGP table.
    disappears,
    best_path,   ///< One `attribute` of it.
    other_paths, ///< The BGP paths that are not selected.
    route,       ///< Protocols or next hops in the route table, beyond what the best path explains.
};

std::string_view name_of(Aspect aspect);

/// What is different on one node. Any number of prefixes can share it.
struct Change {
    Aspect aspect;
    std::string node, vrf;
    std::string neighbor; ///< For a session.
    std::string attribute;
    std::string before, after;

    auto operator<=>(const Change&) const = default;
};

struct Difference {
    std::shared_ptr<const Change> change;
    net::Prefix prefix; ///< Unless it is about a session.
    bool declared = false;

    /// The prefix, or the neighbor.
    std::string subject() const {
        return change->aspect == Aspect::session ? change->neighbor : prefix.str();
    }
};

/// What differs on the nodes that are not `left_out`.
std::vector<Difference> differences(const Routers& before, const Routers& after,
                                    const Strings& left_out = {});

/// A path's attributes by the names that intent files use, each as text.
using Attributes = std::map<std::string, std::string>;
Attributes attributes_of(const net::Path& path);
const Strings& attribute_names();
inline constexpr std::string_view no_value = "none";

/// The router's best path to a prefix, or null.
const net::Path* best_path(const Routers& routers, const std::string& node, const std::string& vrf,
                           const net::Prefix& prefix);

/// The same change on every node that has it.
struct Group {
    std::vector<Difference> members;
    bool declared = false;

    /// Such as "10.0.0.0/24 now reaches 28 routers: r1, r2, r3 and 25 more".
    /// It may stand for `more` prefixes that change alike.
    std::string summary(std::size_t more = 0) const;
};

/// Undeclared groups come first.
std::vector<Group> grouped(std::vector<Difference> differences);

/// What a reader is told: one group, and those that are like it.
struct Headline {
    Group first;
    std::size_t more = 0;

    std::string summary() const { return first.summary(more); }
};

/// As many as one can read.
inline constexpr std::size_t most_headlines = 100;

/// One for each group, in order, unless there are more than `most_headlines`. Then prefixes that change alike
/// share one, so that a rare change stands out beside a sweeping one. There can still be more than that.
std::vector<Headline> headlines_of(const std::vector<Group>& groups);

} // namespace netdryrun::diff
