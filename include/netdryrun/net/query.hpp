#pragma once

#include "netdryrun/net/service.hpp"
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

/// The routes to one prefix, in `vrfs`.
struct RouteQuery {
    std::string vrf;
    Prefix prefix;
    std::string protocol;        ///< The one that matters to the asker; empty for any.
    bool proves_absence = false; ///< Then accepted BGP paths count even outside the route table.
    std::size_t lookups = 1;     ///< How many such questions about the same table come together.

    bool involves_bgp() const { return protocol.empty() || protocol.starts_with("bgp"); }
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

/// All that tells whether a router is at rest: every session, `igp`, `underway`, `update_delay` and
/// `table_version`. It is asked often, so it must be cheap however large the tables are.
struct ActivityQuery {};

/// All of `vrfs`, and `unread_tables`; or else `too_large`.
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

struct BgpLeniencyQuery {};
struct InterfacesQuery {};
struct PortsQuery {};
struct SoftwareQuery {};

using Query =
    std::variant<SessionQuery, PrefixCountQuery, RouteQuery, PathQuery, PingQuery, ActivityQuery, TablesQuery,
                 LookupQuery, OriginatedQuery, BgpLeniencyQuery, InterfacesQuery, PortsQuery, SoftwareQuery>;

struct Question {
    std::string node;
    Query query;
};
using Questions = std::vector<Question>;

} // namespace netdryrun::net
