#pragma once

#include "netdryrun/net/state.hpp"

namespace netdryrun::net {

/// An IGP neighbor that has been heard both ways.
struct Adjacency {
    std::string protocol, interface, neighbor;

    auto operator<=>(const Adjacency&) const = default;
};

struct IgpState {
    std::set<Adjacency> adjacencies;
    Strings forming; ///< What is still under way, each as a phrase.
};

/// What a router knows about one prefix.
struct PrefixState {
    Routes routes;
    Paths paths;

    bool operator==(const PrefixState&) const = default;
};

using Table = std::map<Prefix, PrefixState>;

/// All of one router's routing state.
struct Snapshot {
    Sessions sessions;
    IgpState igp;
    std::map<std::string, Table> vrfs;
    std::set<std::string> unread; ///< Address families and BGP views that are in use, but not in `vrfs`.
};

/// Whether routes of this protocol come from other routers.
inline bool is_learned(std::string_view protocol) {
    return !is_one_of(protocol, {"connected", "local", "kernel", "static"});
}

} // namespace netdryrun::net
