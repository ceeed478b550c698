#pragma once

#include "netdryrun/net/address.hpp"

#include <vector>

namespace netdryrun::net {

/// A packet, as one node meets it.
struct Packet {
    std::string vrf; ///< Where it starts. Further on, the interface decides.
    Address target;
    std::optional<Address> source;
    std::string ingress; ///< Empty at the node that sends it.

    auto operator<=>(const Packet&) const = default;
};

/// What a node's forwarding table does with a packet: it takes it, drops it, or has hops for it.
struct Forwarding {
    struct Hop {
        std::string interface;
        std::optional<Address> gateway; ///< Nothing if the target is on that link.
        std::optional<Address> source;  ///< The one that the sending node chooses for this hop.
        std::string obstacle;           ///< Such as "the link is down".
    };
    bool is_local = false;
    std::string dropped; ///< Such as "no route".
    std::vector<Hop> hops;
};

} // namespace netdryrun::net
