#pragma once

#include "netdryrun/explain/cause.hpp"
#include "netdryrun/explain/policy.hpp"
#include "netdryrun/explain/survey.hpp"

/// A model of how a route crosses one BGP session.
namespace netdryrun::explain {

struct Obstacle {
    /// From the least likely to be meant to the most.
    enum class Kind {
        fault,  ///< Nobody wants this, such as a session that is down or a policy that is not defined.
        filter, ///< A policy at work.
        rule,   ///< BGP at work.
    };
    Kind kind = Kind::fault;
    Cause cause;
    Ruling ruling;         ///< Of a filter.
    std::string community; ///< A well-known one that holds the route back.
    bool is_as_loop = false;
};

/// A policy that a router applies to the route.
struct Screening {
    std::string node;
    net::PolicyName policy;
    const net::ConfigLine* use = nullptr;
    Ruling ruling;
};

/// What happens on one side of a session. The route is changed as if nothing stood in its way.
struct Crossing {
    std::optional<Obstacle> obstacle; ///< The first.
    std::vector<Screening> screenings;
};

/// The end that has not activated the family, if there is one.
std::optional<Cause> family_fault(const Peering& peering, const std::string& family);

/// `learned` is the session over which the near end got the route, from its own side; null for its own route.
Crossing send(const Survey& survey, const Peering& peering, const Peering* learned, Announcement& route);
Crossing receive(const Survey& survey, const Peering& peering, Announcement& route);

/// Applies only the filters of one end, inbound or outbound.
std::vector<Screening> screen(const Survey& survey, const End& end, bool is_inbound, Announcement& route);

Announcement announcement_of(const net::Prefix& prefix, const net::Path& path);

} // namespace netdryrun::explain
