#pragma once

#include "netdryrun/diff/snapshot.hpp"

/// Routes that nobody announces today, with which `compare --deep` tests policy.
namespace netdryrun::diff {

struct OfferedRoute {
    std::string kind; ///< As an intent file names it.
    net::Prefix prefix;
    std::string as_path; ///< What follows the neighbor's own AS.
    Strings communities;
    bool is_ordinary = false; ///< Any router that takes the Internet's routes should take this one.
};
using OfferedRoutes = std::vector<OfferedRoute>;

/// Chooses routes by what the two labs have in their default VRFs. Both labs then get the same ones.
class RouteChooser {
public:
    RouteChooser(const Routers& before, const Routers& after) : labs_{&before, &after} {}

    /// A few of each kind but the flood, in both families, for `neighbor` to offer to routers of these ASes.
    OfferedRoutes for_policy(const std::string& neighbor, const std::set<std::uint64_t>& receivers) const;

    /// `count` prefixes of strangers, and as many parts of the neighbor's own, as a filter may pass either.
    OfferedRoutes flood(const std::string& neighbor, bool is_v6, std::size_t count) const;

private:
    using AsTest = std::function<bool(std::uint64_t)>;

    /// What the routers of some ASes originate, the largest networks first. No default and no host route.
    std::vector<net::Prefix> originated(bool is_v6, const AsTest& is_wanted) const;
    std::vector<net::Prefix> originated_by_as_of(const std::string& node, bool is_v6) const;
    /// The unused parts of the neighbor's own prefixes, the largest first.
    std::vector<net::Prefix> parts_for(const std::string& neighbor, bool is_v6, int longest,
                                       std::size_t most) const;
    std::vector<net::Prefix> strangers_from(const net::Prefix& first, std::size_t count) const;
    void add_tagged(const std::string& neighbor, bool is_v6, OfferedRoutes& routes) const;
    bool is_unused(const net::Prefix& prefix) const;

    std::array<const Routers*, 2> labs_;
};

/// How many routes make a flood for a session with this prefix limit. A limit that is raised with the
/// network's growth still stops it.
std::size_t flood_size(std::uint64_t limit);

} // namespace netdryrun::diff
