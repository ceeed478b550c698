#pragma once

#include "netdryrun/net/bgp.hpp"

namespace netdryrun::net {

struct NextHop {
    enum class Action { forward, blackhole, reject };

    std::optional<Address> address;
    std::string interface;
    Action action = Action::forward;

    /// "10.0.0.2%eth1", or as much of that as it has, or "blackhole".
    std::string str() const;
    auto operator<=>(const NextHop&) const = default;
};

struct Route {
    std::string protocol;
    std::string inactive_because;   ///< Empty for an active route.
    std::vector<NextHop> next_hops; ///< Sorted.

    bool active() const { return inactive_because.empty(); }
    auto operator<=>(const Route&) const = default;
};
using Routes = std::vector<Route>;

/// What a router knows about one prefix.
struct PrefixState {
    Routes routes;
    Paths paths;

    auto operator<=>(const PrefixState&) const = default;
};

/// Corrects a prefix's routes by its BGP paths: adds a learned path that never reached the route table, and
/// marks a route inactive that only stale paths hold up.
void reconcile(Routes& routes, const Paths& paths);

/// Whether routes of this protocol come from other routers.
inline bool is_learned(std::string_view protocol) {
    return !is_one_of(protocol, {"connected", "local", "kernel", "static"});
}

/// Whether a route from `reported` counts for `wanted`, which is empty for any.
inline bool protocol_matches(std::string_view wanted, std::string_view reported) {
    return wanted.empty() || wanted == reported || (wanted == "bgp" && reported.starts_with("bgp-"));
}

} // namespace netdryrun::net
