#pragma once

#include "netdryrun/net/address.hpp"

#include <map>

namespace netdryrun::net {

/// Packets from one of a node's addresses to another node's, and the answers to them.
struct Flow {
    std::string node;
    Address source, target;

    auto operator<=>(const Flow&) const = default;
};

/// Which of a flow's packets were answered. Sizes are of whole IP packets, which may not be fragmented.
struct Delivery {
    static constexpr std::uint16_t tcp_port = 443, udp_port = 53;

    std::uint64_t largest = 0;       ///< Of the pings. Zero if not even a small one was.
    std::uint64_t smallest_lost = 0; ///< Zero if none was lost.
    bool has_tcp = false;            ///< A connection to `tcp_port` was accepted, or refused by its target.
    bool has_udp = false;            ///< A datagram to `udp_port` came back.

    bool is_delivered() const { return largest > 0; }
};

using Traffic = std::map<Flow, Delivery>;

} // namespace netdryrun::net
