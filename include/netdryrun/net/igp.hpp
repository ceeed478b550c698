#pragma once

#include "netdryrun/base/seconds.hpp"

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

struct IgpState {
    std::set<Adjacency> adjacencies;
    std::vector<IgpInterface> interfaces;

    std::size_t neighbors_on(const std::string& protocol, const std::string& interface) const {
        return static_cast<std::size_t>(std::ranges::count_if(adjacencies, [&](const Adjacency& adjacency) {
            return adjacency.protocol == protocol && adjacency.interface == interface;
        }));
    }
};

} // namespace netdryrun::net
