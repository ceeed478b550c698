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

struct Difference {
    Aspect aspect;
    std::string vrf;
    std::string subject; ///< A prefix, or a neighbor.
    std::string attribute;
    std::string node;
    std::string before, after;
    bool declared = false;
};

std::vector<Difference> differences(const Routers& before, const Routers& after);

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
    std::string summary() const;
};

/// Undeclared groups come first.
std::vector<Group> grouped(std::vector<Difference> differences);

} // namespace netdryrun::diff
