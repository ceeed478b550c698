#pragma once

#include "netdryrun/base/seconds.hpp"
#include "netdryrun/net/address.hpp"

#include <algorithm>
#include <set>
#include <string>
#include <vector>

namespace netdryrun::net {

/// An IGP neighbor that has been heard both ways.
struct Adjacency {
    std::string protocol, interface, neighbor;

    auto operator<=>(const Adjacency&) const = default;
};

/// An interface that is up and sends hellos: no passive one, and no loopback.
struct IgpInterface {
    std::string protocol, name;
    Seconds longest_silence{0}; ///< A neighbor that can become adjacent here is heard within this time.
};

/// A neighbor of an IGP, or a BFD peer, in any state.
struct IgpNeighbor {
    std::string vrf; ///< Empty where the router's answer does not say.
    std::string interface;
    std::string id; ///< Its router ID, its system's name, or a BFD peer's address.
    std::vector<Address> addresses;
    std::string state;
    bool is_up = false;
    std::string protocol;
};

struct IgpState {
    std::set<Adjacency> adjacencies;
    std::vector<IgpInterface> interfaces;
    std::vector<IgpNeighbor> neighbors;
    bool has_interface = false; ///< The one that an AdjacencyQuery names.

    std::size_t neighbors_on(const std::string& protocol, const std::string& interface) const {
        return static_cast<std::size_t>(std::ranges::count_if(adjacencies, [&](const Adjacency& adjacency) {
            return adjacency.protocol == protocol && adjacency.interface == interface;
        }));
    }
};

} // namespace netdryrun::net
