#pragma once

#include "netdryrun/base/seconds.hpp"
#include "netdryrun/base/text.hpp"
#include "netdryrun/net/address.hpp"

#include <map>
#include <set>

/// What devices report, in terms that no vendor owns.
namespace netdryrun::net {

inline constexpr std::string_view default_vrf = "default";

/// " in vrf red", or nothing for the default one.
inline std::string in_vrf(const std::string& vrf) {
    return vrf == default_vrf ? "" : " in vrf " + vrf;
}

/// One address family of a BGP session.
struct SessionFamily {
    bool negotiated = false;
    bool awaits_end_of_rib = false;
    bool add_path = false;      ///< The neighbor may send several paths for a prefix.
    std::uint64_t accepted = 0; ///< The device's own counter, which can count paths.
    std::uint64_t sent = 0;

    bool operator==(const SessionFamily&) const = default;
};

struct Session {
    std::string vrf;
    std::string neighbor;  ///< As configured: an address or an interface.
    std::string interface; ///< Known for unnumbered and link-local neighbors.
    std::optional<Address> remote_address, local_address;
    std::uint64_t remote_as = 0, local_as = 0;
    std::string state; ///< In lower case.
    std::string last_error;
    bool shut_down = false;
    bool refused = false;               ///< One end turned the other away with a notification.
    bool reset_by_prefix_limit = false; ///< Of either end.
    bool held_by_prefix_limit = false;  ///< Of this end, until the session is cleared.
    Seconds hold_time{0};
    std::uint64_t drops = 0;
    std::uint64_t updates_received = 0;
    bool advertises_conditionally = false; ///< Then it may repeat its updates for ever.

    Seconds advertisement_delay{0};                ///< The longest that a timer can hold an update back.
    std::map<std::string, SessionFamily> families; ///< By name, such as `ipv4-unicast`.

    bool established() const { return state == "established"; }
    bool awaits_end_of_rib() const;
    /// All zero for a family that is not configured.
    SessionFamily family(const std::string& name) const;
};
using Sessions = std::vector<Session>;

struct PrefixCount {
    Sessions sessions; ///< Those that match the neighbor: normally one.
    std::uint64_t accepted = 0;

    /// Only the count of one session that is up means anything.
    bool is_countable() const { return sessions.size() == 1 && sessions.front().established(); }
};

struct Route {
    std::string protocol;
    std::string inactive_because; ///< Empty for an active route.
    Strings next_hops;            ///< Sorted.

    bool active() const { return inactive_because.empty(); }
    bool operator==(const Route&) const = default;
};
using Routes = std::vector<Route>;

/// A path in the BGP table that import policy accepted.
struct Path {
    std::string from; ///< The neighbor; empty for the node's own.
    bool best = false;
    bool multipath = false;
    bool usable = true;
    bool stale = false;

    std::string as_path;
    std::set<std::string> communities; ///< Numeric, large ones too.
    std::optional<std::uint64_t> local_pref, med;
    std::vector<Address> next_hops; ///< An IPv6 path can have a global and a link-local one.
    std::map<std::string, std::string> other_attributes; ///< Origin, weight and the like.

    bool operator==(const Path&) const = default;
};
using Paths = std::vector<Path>;

/// Corrects a prefix's routes by its BGP paths: adds a learned path that never reached the route table, and
/// marks a route inactive that only stale paths hold up.
void reconcile(Routes& routes, const Paths& paths);

struct PingResult {
    std::uint64_t sent = 0;
    std::uint64_t replies = 0;
    std::string no_route; ///< Why nothing could be sent, if so.
};

struct Interface {
    struct Assignment {
        Address address;
        Prefix network;
    };
    std::string name;
    std::vector<Assignment> addresses;

    bool has(const Address& address) const {
        return std::ranges::find(addresses, address, &Assignment::address) != addresses.end();
    }
};
using Interfaces = std::vector<Interface>;

bool owns(const Interfaces& interfaces, const Address& address);

} // namespace netdryrun::net
