#pragma once

#include "netdryrun/diff/snapshot.hpp"

namespace netdryrun::workflow {

/// Which learned routes get a check, when a check file has no room for all.
///
/// Routes are of one kind if they share router, VRF, protocol and address family. Small kinds are kept whole,
/// and of each large one the same number, evenly spaced.
class RouteSelection {
public:
    struct Room {
        std::size_t checks = 0, bytes = 0;
    };

    RouteSelection(const diff::Routers& routers, Room room);

    /// To be asked once about each route, in the order of its table.
    bool includes_next(const std::string& node, const std::string& vrf, const net::Prefix& prefix,
                       const net::Route& route);

    Strings left_out() const;

private:
    struct Kind {
        std::string node, vrf, protocol;
        bool is_v6;

        auto operator<=>(const Kind&) const = default;
    };
    struct Tally {
        std::size_t routes = 0, with_ecmp = 0, asked = 0;

        void add(const net::Route& route) {
            ++routes;
            with_ecmp += route.next_hops.size() > 1 ? 1 : 0;
        }
    };

    bool fits(std::size_t of_each_kind, Room room) const;

    std::map<Kind, Tally> kinds_;
    std::size_t of_each_kind_ = 0;
};

} // namespace netdryrun::workflow
