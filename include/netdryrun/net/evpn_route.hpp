#pragma once

#include "netdryrun/net/bgp.hpp"

namespace netdryrun::net {

/// An EVPN route, in terms that last from one boot to the next. Route distinguishers and MAC addresses do
/// not, so all that a VTEP says about the hosts of one VNI is one route.
struct EvpnRoute {
    /// "flood 100" (type 3) or "hosts 100" (type 2) with the VNI, "prefix 10.1.0.0/24" (type 5), and
    /// "discovery ESI" (type 1) or "segment ESI" (type 4).
    std::string name;
    Address vtep;

    bool is_about_hosts() const { return name.starts_with("hosts"); }
    auto operator<=>(const EvpnRoute&) const = default;
};

struct EvpnPaths {
    std::set<std::string> attributes; ///< Route targets, communities and the like, of all its paths.
    std::set<std::string> neighbors;  ///< Those it is learned from. Empty text for the router's own.

    bool operator==(const EvpnPaths&) const = default;
};

using EvpnRoutes = std::map<EvpnRoute, EvpnPaths>;

} // namespace netdryrun::net
