#pragma once

#include "netdryrun/base/seconds.hpp"
#include "netdryrun/base/text.hpp"
#include "netdryrun/net/address.hpp"
#include "netdryrun/net/vrf.hpp"

#include <map>
#include <set>

namespace netdryrun::net {

/// One address family of a BGP session.
struct SessionFamily {
    bool negotiated = false;
    bool awaits_end_of_rib = false;
    bool add_path = false;      ///< The neighbor may send several paths for a prefix.
    std::uint64_t accepted = 0; ///< The device's own counter, which can count paths.
    std::uint64_t sent = 0;
    std::uint64_t prefixes = 0; ///< Distinct, accepted and not stale. Only a PrefixCountQuery counts them.
    std::set<Prefix> listed;    ///< What a PrefixListQuery asked for.

    bool operator==(const SessionFamily&) const = default;
};

struct Session {
    std::string vrf;
    std::string neighbor;  ///< As configured: an address or an interface.
    std::string interface; ///< Known for unnumbered and link-local neighbors.
    std::string label;     ///< The router's own name for it, if it has one.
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
    /// Whether `name`, as a check gives it, can mean this session.
    bool is_named(const std::string& name) const;
    /// "established", or the state with what explains it.
    std::string describe_state() const;
};
using Sessions = std::vector<Session>;

inline std::string unicast_family(bool is_v6) {
    return is_v6 ? "ipv6-unicast" : "ipv4-unicast";
}

inline bool is_unicast(std::string_view family) {
    return family == "ipv4-unicast" || family == "ipv6-unicast";
}

/// Only the count of one session that is up means anything.
inline bool is_countable(const Sessions& sessions) {
    return sessions.size() == 1 && sessions.front().established();
}

/// "r1 to 10.0.0.2"
std::string session_name(const std::string& node, const Session& session);

/// Settings under which a session can come up although its two ends do not seem to match.
struct BgpLeniency {
    bool accepts_unlisted_neighbors = false;
    bool has_as_aliases = false; ///< As in a confederation.
};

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

    auto operator<=>(const Path&) const = default;
};
using Paths = std::vector<Path>;

} // namespace netdryrun::net
