#pragma once

#include "netdryrun/net/table.hpp"

namespace netdryrun::net {

/// An `ip rule`. A condition that is empty holds for any packet.
struct RoutingRule {
    bool is_v6 = false;
    std::string text; ///< Without its priority.
    std::optional<Prefix> source, destination;
    std::string ingress;    ///< "lo" for the node's own packets.
    std::string table;      ///< Empty if it discards them.
    bool is_opaque = false; ///< It has a condition or an action beyond these.
};

/// What a Linux node forwards by, whoever put it there.
struct KernelRouting {
    static constexpr auto main = "main", local = "local";

    /// By name or number. A route's protocol is "local" if it ends at this node, "throw" if it hands the
    /// lookup on to the next rule, and else "kernel". The one in use comes first.
    std::map<std::string, Table> tables;
    std::vector<RoutingRule> rules; ///< In order.
};

} // namespace netdryrun::net
