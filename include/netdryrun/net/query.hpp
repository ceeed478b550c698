#pragma once

#include "netdryrun/net/state.hpp"

#include <variant>

/// What can be asked of a device. Each query names the type of its answer.
namespace netdryrun::net {

/// The sessions to one neighbor: none if it is not configured, several if the address is ambiguous.
struct SessionQuery {
    using Answer = Sessions;
    std::string vrf;
    std::string neighbor; ///< A normalized address, or an interface.
};

struct AllSessionsQuery {
    using Answer = Sessions;
};

struct PrefixCountQuery {
    using Answer = PrefixCount;
    SessionQuery session;
    std::string family;
};

struct RouteQuery {
    using Answer = Routes;
    std::string vrf;
    Prefix prefix;
    std::string protocol;        ///< The one that matters to the asker; empty for any.
    bool proves_absence = false; ///< Then accepted BGP paths count even outside the route table.

    bool involves_bgp() const { return protocol.empty() || protocol.starts_with("bgp"); }
};

struct PathQuery {
    using Answer = Paths;
    std::string vrf;
    Prefix prefix;
    bool with_attributes = false; ///< Of the best path.
};

struct PingQuery {
    using Answer = PingResult;
    std::string vrf;
    Address target;
    std::optional<Address> source;
    std::uint64_t count = 0;
    /// If set, a ping that would leave by this interface is not sent.
    std::string management_interface;
};

struct InterfacesQuery {
    using Answer = Interfaces;
};

/// The routing software's name and version.
struct VersionQuery {
    using Answer = std::string;
};

using Query = std::variant<SessionQuery, AllSessionsQuery, PrefixCountQuery, RouteQuery, PathQuery, PingQuery,
                           InterfacesQuery, VersionQuery>;
using State = std::variant<Sessions, PrefixCount, Routes, Paths, PingResult, Interfaces, std::string>;

/// Whether `session` is one that `neighbor`, as a check names it, can mean.
inline bool is_named(const Session& session, const std::string& neighbor) {
    return session.neighbor == neighbor || session.interface == neighbor ||
           (session.remote_address && session.remote_address->str() == neighbor);
}

/// Whether a route from `reported` counts for `wanted`, which is empty for any.
inline bool protocol_matches(std::string_view wanted, std::string_view reported) {
    return wanted.empty() || wanted == reported || (wanted == "bgp" && reported.starts_with("bgp-"));
}

} // namespace netdryrun::net
