#pragma once

#include "netdryrun/explain/hop.hpp"
#include "netdryrun/explain/inquiry.hpp"

/// A route stops at many sessions, most of them by design. These find the one that matters.
namespace netdryrun::explain {

/// What else would be in a route's way if it got past one obstacle.
struct Remainder {
    int by_design = 0; ///< Filters and BGP's rules.
    int faults = 0;
    int hops = 0;

    auto operator<=>(const Remainder&) const = default;
};

/// A session at which a route stops.
struct Standstill {
    Peering peering;
    Obstacle obstacle;
    Remainder remainder;
};

/// Whether the session is meant to carry the family, by what either end has configured.
bool is_meant_for(const Survey& survey, const Peering& peering, const std::string& family);

/// The session is down, or does not carry the family.
std::optional<Obstacle> session_obstacle(Inquiry& inquiry, const Peering& peering, const std::string& family);

/// The first obstacle on a session by the model alone, which also changes the route.
std::optional<Obstacle> modelled_obstacle(Inquiry& inquiry, const Peering& peering, const Peering* learned,
                                          Announcement& route);

/// The easiest way on from the far end of `peering` to a target, past none that is closed. Nothing if there
/// is none.
std::optional<Remainder> remainder_after(Inquiry& inquiry, const Peering& peering, const Announcement& route,
                                         const Speaker& target,
                                         const std::function<bool(const Speaker&)>& is_closed);

/// Those whose removal would most surely bring the route to the target.
std::vector<Standstill> likeliest(std::vector<Standstill> stops);

} // namespace netdryrun::explain
