#pragma once

#include "netdryrun/net/address.hpp"

#include <map>
#include <vector>

namespace netdryrun::net {

/// A VXLAN device.
struct Tunnel {
    std::uint64_t vni = 0;
    std::optional<Address> source;
    std::uint64_t port = 0;
};

struct Device {
    bool is_enabled = false;
    std::uint64_t mtu = 0;
    std::optional<Tunnel> tunnel;
    std::string vrf_table; ///< Of a VRF, or of an interface in one.
};

/// A packet filter's rule that drops packets, unless its counter shows that it has dropped none. A
/// condition that is empty holds for any packet.
struct DropRule {
    std::string text;
    std::string protocol; ///< tcp, udp, icmp and so on.
    std::optional<std::uint64_t> port;
    std::optional<Prefix> source, destination;
};

/// How a Linux node treats packets, apart from its routes.
struct Kernel {
    std::map<std::string, Device> devices;
    bool forwards_ipv4 = true, forwards_ipv6 = true;
    std::vector<DropRule> drop_rules;
};

} // namespace netdryrun::net
