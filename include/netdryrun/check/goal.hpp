#pragma once

#include "netdryrun/net/prefix_range.hpp"
#include "netdryrun/net/query.hpp"

/// What each type of check wants of its node, as values. Explanations start from these.
namespace netdryrun::check {

/// `bgp_session`
struct SessionGoal {
    net::SessionQuery session;
    std::string state; ///< A BGP state in lower case, or "down" for any but established.
};

/// `bgp_prefixes` and `bgp_advertised`
struct PrefixesGoal {
    using Ranges = std::vector<net::PrefixRange>;

    net::SessionQuery session;
    std::string family;
    net::Direction direction = net::Direction::accepted;
    std::optional<std::uint64_t> min, max;
    std::optional<Ranges> only; ///< Every prefix matches one of these.
    Ranges never;               ///< No prefix matches any of these.
    Ranges includes;            ///< Each of these matches some prefix.

    /// Those of the prefixes that `only` or `never` rules out.
    std::vector<net::Prefix> forbidden(const std::set<net::Prefix>& prefixes) const;
    /// The entries of `includes` that none of the prefixes matches.
    Ranges missing(const std::set<net::Prefix>& prefixes) const;
};

/// `route`. It wants the route absent if `route.proves_absence`.
struct RouteGoal {
    net::RouteQuery route;
    Strings next_hops; ///< Exactly these, each an address or an interface. Empty for any.
    std::uint64_t min_next_hops = 0;
};

/// `bgp_route`. It has conditions on the best path if `paths.with_attributes`.
struct BgpRouteGoal {
    net::PathQuery paths;
    bool present = true;
};

/// `ping`
struct PingGoal {
    net::PingQuery ping;
    bool succeeds = true;
};

/// `adjacency`. Of `interface`, `neighbor` and `peer`, those that are not empty must all match.
struct AdjacencyGoal {
    std::string vrf;
    std::string protocol; ///< ospf, ospf6, isis or bfd.
    std::string interface;
    std::string neighbor; ///< An address, a router ID, or an IS-IS system's name.
    std::string peer;     ///< A node.
    bool is_up = true;
};

/// `path`
struct ForwardingGoal {
    std::string vrf;
    net::Address target;
    Strings via, avoid; ///< Nodes.
};

/// `connect`
struct ConnectGoal {
    std::string vrf;
    net::Service service;
    bool succeeds = true;
};

/// `evpn`
struct EvpnGoal {
    std::uint64_t vni = 0;
    std::optional<std::set<net::Address>> remote_vteps; ///< Exactly these.
};

/// `command`
struct CommandGoal {
    std::string run;
};

using Goal = std::variant<SessionGoal, PrefixesGoal, RouteGoal, BgpRouteGoal, PingGoal, AdjacencyGoal,
                          ForwardingGoal, ConnectGoal, EvpnGoal, CommandGoal>;

} // namespace netdryrun::check
