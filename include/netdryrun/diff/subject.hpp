#pragma once

#include "netdryrun/base/text.hpp"

#include <span>

namespace netdryrun::diff {

/// What changed. Each has its own kind of line in an intent file.
enum class Aspect {
    session,
    adjacency,
    appears, ///< A prefix, in a route table or the BGP table.
    disappears,
    best_path,   ///< One `attribute` of it.
    other_paths, ///< The BGP paths that are not selected.
    route,       ///< Protocols or next hops in a route table, beyond what the best path explains.
    safeguard,
    bfd,
    rule,
    vni,
    evpn_route,
    traffic, ///< From the node to the prefix.
    loop,    ///< No line can declare one.
    // Only `--deep` shows these.
    failure, ///< Traffic from the node to the prefix, while a link or a router is down.
    offer,   ///< The node accepts routes that a neighbor does not announce today.
    leak,    ///< It passes such routes on.
};

/// An aspect that an intent file declares as `{KEY: {node: …, FIELD: …}, goes: WAY}`.
struct Subject {
    struct Field {
        const char* key;
        std::string (*normalize)(const std::string&) = nullptr; ///< Null to take any text.
        Strings choices = {};
    };

    Aspect aspect;
    const char* key;
    std::vector<Field> fields; ///< They name it. Their values are a change's `names`.
    Strings ways;              ///< One of them is a change's `attribute`.
    /// With the fields by their keys, `{vrf}`, `{goes}`, `{way}` and `{nodes}`; and `{prefix}` if it has a
    /// `prefix_key`.
    const char* sentence;
    const char* prefix_key = nullptr; ///< A field that stands for every prefix inside its value.
};

std::span<const Subject> subjects();
/// Null for an aspect of a prefix.
const Subject* subject_of(Aspect aspect);

std::string_view name_of(Aspect aspect);

} // namespace netdryrun::diff
