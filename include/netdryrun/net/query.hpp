#pragma once

#include "netdryrun/net/state.hpp"

#include <variant>

/// What can be asked of a node. Each query names the part of `NodeState` that it fills in.
namespace netdryrun::net {

/// `sessions` to one neighbor: none if it is not configured, several if the address is ambiguous.
struct SessionQuery {
    std::string vrf;
    std::string neighbor; ///< A normalized address, or an interface.
};

/// The same `sessions` and, if they are countable, the `prefixes` of one family.
struct PrefixCountQuery {
    SessionQuery session;
    std::string family;
};

enum class Direction { accepted, advertised };

/// The same `sessions` and, if they are countable, the prefixes of one unicast family, as `listed`.
struct PrefixListQuery {
    SessionQuery session;
    std::string family;
    Direction direction = Direction::accepted;
};

/// The routes to one prefix, in `vrfs`.
struct RouteQuery {
    std::string vrf;
    Prefix prefix;
    std::string protocol;        ///< The one that matters to the asker; empty for any.
    bool proves_absence = false; ///< Then accepted BGP paths count even outside the route table.
    std::size_t lookups = 1;     ///< How many such questions about the same table come together.

    bool involves_bgp() const { return protocol.empty() || protocol.starts_with("bgp"); }
};

/// The same routes, with their next hops.
struct NextHopsQuery {
    RouteQuery route;
};

/// The BGP paths to one prefix, in `vrfs`.
struct PathQuery {
    std::string vrf;
    Prefix prefix;
    bool with_attributes = false; ///< Of the best path.
};

/// Adds to `pings`.
struct PingQuery {
    std::string vrf;
    Address target;
    std::optional<Address> source;
    std::uint64_t count = 0;
    std::string zone;                  ///< The interface on whose link a link-local target is.
    std::optional<std::uint64_t> size; ///< Of the whole IP packet.
    bool dont_fragment = false;

    std::string zoned_target() const { return zone.empty() ? target.str() : target.str() + "%" + zone; }
};

/// The same for a ping with `size` or `dont_fragment`.
struct SizedPingQuery {
    PingQuery ping;
};

/// `igp.neighbors` of one protocol, and `igp.has_interface`.
struct AdjacencyQuery {
    std::string vrf, protocol;
    std::string interface; ///< May be empty.
};

/// Adds to `forwarding`.
struct ForwardingQuery {
    Packet packet;
};

/// Opens a port, unless it is open, and gives `listener`. A HeardQuery with the same token must follow.
struct ListenQuery {
    Service service;
    std::string token;
};

/// `connection`
struct ConnectQuery {
    std::string vrf;
    Service service;
    std::string token;
    std::size_t flows = 1; ///< From so many ports at once. It is made if one gets through.
};

/// Has the kernel choose among equal-cost IPv4 next hops by ports too, and gives `ignores_ports`.
struct SpreadQuery {};

/// Stops listening, and gives `has_heard`.
struct HeardQuery {
    Service service;
    std::string token;
};

/// Adds to `vnis`, if there is such a VNI.
struct VniQuery {
    std::uint64_t vni = 0;
};

/// `command`: how a line for the shell ends.
struct CommandQuery {
    std::string line;
};

/// All that tells whether a router is at rest: every session, `igp`, `underway`, `update_delay` and
/// `table_version`. It is asked often, so it must be cheap however large the tables are.
struct ActivityQuery {};

/// All of `vrfs`, `unread_tables` and `unread_details`; or else `too_large`.
struct TablesQuery {};

/// Adds the address to `unrouted` if no active route covers it.
struct LookupQuery {
    std::string vrf;
    Address address;
};

/// Adds to `originated` what the router sends over a session and originates itself. It may pass on
/// another's path to the same prefix, which does not count.
struct OriginatedQuery {
    std::string neighbor; ///< In the default VRF.
    Strings families;
};

/// The BGP paths to one prefix, in `vrfs`, and its `recipients`.
struct RecipientsQuery {
    std::string vrf;
    Prefix prefix;
};

/// Adds to `traffic`. Each flow gets a small ping and, if there are `sizes`, pings of those, a TCP SYN
/// and a datagram.
struct TrafficQuery {
    static constexpr std::size_t most_flows = 1000;

    std::vector<Flow> flows;
    std::set<std::uint64_t> sizes;
};

/// Has the node answer the SYNs and datagrams of others' `TrafficQuery`, for as long as it runs.
struct EchoQuery {};

struct KernelRoutingQuery {};
struct EvpnRoutesQuery {};
struct ConfigurationQuery {};
struct KernelQuery {
    bool with_filters = true;
};
struct BgpLeniencyQuery {};
struct InterfacesQuery {};
struct PortsQuery {};
struct RouterNamesQuery {};
struct AllVnisQuery {};
struct SoftwareQuery {};

using Query =
    std::variant<SessionQuery, PrefixCountQuery, RouteQuery, PathQuery, PingQuery, ActivityQuery, TablesQuery,
                 LookupQuery, OriginatedQuery, BgpLeniencyQuery, InterfacesQuery, PortsQuery, SoftwareQuery,
                 PrefixListQuery, NextHopsQuery, SizedPingQuery, AdjacencyQuery, ForwardingQuery, ListenQuery,
                 ConnectQuery, HeardQuery, VniQuery, AllVnisQuery, CommandQuery, RouterNamesQuery,
                 RecipientsQuery, ConfigurationQuery, KernelQuery, KernelRoutingQuery, EvpnRoutesQuery,
                 TrafficQuery, EchoQuery, SpreadQuery>;

struct Question {
    std::string node;
    Query query;
};
using Questions = std::vector<Question>;

} // namespace netdryrun::net
