#pragma once

#include "netdryrun/net/bgp.hpp"
#include "netdryrun/net/interface.hpp"
#include "netdryrun/net/policy.hpp"

/// What a router has been told, as far as that can explain a failure.
namespace netdryrun::net {

/// A line that puts routes into a protocol.
struct Origination {
    enum class Kind { network, aggregate, redistribution };
    Kind kind = Kind::network;
    ConfigLine line; ///< Its value is a redistribution's source protocol, or an IGP network's area.
    Prefix prefix;   ///< Of a network or an aggregate.
    std::string route_map;
    bool hides_specifics = false;
};
using Originations = std::vector<Origination>;

/// A neighbor or a peer group.
struct NeighborConfig {
    Settings settings;
    std::map<std::string, Settings> families;
    std::vector<Prefix> listens_to; ///< Where a group's unlisted members may be.
};

struct BgpConfig {
    struct Family {
        Settings settings;
        Originations originations;
    };
    ConfigLine line; ///< Its value is the AS number.
    Settings settings;
    bool requires_policy = false; ///< Then eBGP carries nothing without one.
    std::map<std::string, NeighborConfig> neighbors;
    std::map<std::string, Family> families;
    std::map<std::uint64_t, Settings> vnis;

    /// The session's neighbor, with what it inherits from its peer group.
    NeighborConfig neighbor_of(const Session& session) const;
};

struct IgpConfig {
    ConfigLine line;
    Settings settings;
    std::map<std::string, Settings> areas;
    Originations originations;
};

struct InterfaceConfig {
    struct Address : Interface::Assignment {
        ConfigLine line;
    };
    Settings settings;
    std::vector<Address> addresses;
    std::map<std::string, Settings> igps; ///< By protocol.
};

struct StaticRoute {
    std::string vrf;
    Prefix prefix;
    ConfigLine line;
    std::optional<Address> gateway;
};

struct Configuration {
    std::map<std::string, InterfaceConfig> interfaces;
    std::vector<StaticRoute> static_routes;
    std::map<std::string, BgpConfig> bgp;  ///< By VRF.
    std::map<std::string, IgpConfig> igps; ///< By protocol, in the default VRF.
    std::map<std::string, Settings> bfd;   ///< By peer address or profile name.
    /// The route maps between a protocol and the route table, by family and protocol.
    std::map<std::pair<std::string, std::string>, ConfigLine> install_filters;
    std::map<std::string, ConfigLine> forwarding; ///< The line that turns it on or off, by family.
    Policies policies;

    // Only where it was read from the user's files.
    std::multimap<std::string, ConfigLine> lines; ///< By identity.
    std::vector<ConfigLine> commands;             ///< Those that set up the node's kernel.
};

/// "ipv4-unicast" or "ipv6-unicast"
inline std::string family_of(const Prefix& prefix) {
    return unicast_family(prefix.is_v6());
}

} // namespace netdryrun::net
