#pragma once

#include "netdryrun/net/bgp.hpp"
#include "netdryrun/platform/command.hpp"

namespace netdryrun::platform::bird {

/// The "Name: value" lines of a block.
using Properties = std::map<std::string, std::string, std::less<>>;

/// What joins a protocol to one table.
struct ChannelStatus {
    std::string name; ///< Such as "ipv4". A pipe's is "main".
    Properties properties;
    std::uint64_t imported = 0, exported = 0;
    std::uint64_t updates_received = 0;
    std::uint64_t changes = 0; ///< Updates and withdrawals that took effect, either way.

    const std::string& table() const { return or_empty(properties, "Table"); }
    bool is_up() const { return or_empty(properties, "State") == "UP"; }
};

/// A running instance of a protocol. Each BGP session is one.
struct ProtocolStatus {
    std::string name, type, state; ///< As in "member1 BGP up".
    Properties properties;
    std::vector<ChannelStatus> channels;
    bool is_restarting_gracefully = false; ///< The neighbor is, so its routes may be stale.
    std::string text;                      ///< As printed.

    /// False for one that only listens for a range of neighbors.
    bool is_session() const { return type == "BGP" && properties.contains("Neighbor address"); }
    bool serves_client() const { return contains(or_empty(properties, "Session"), "route-server"); }
    std::string vrf() const;
    /// The channel for a family such as `ipv4-unicast`, or null.
    const ChannelStatus* channel_for(std::string_view family) const;
    /// Throws Unready.
    net::Session session() const;
};
using Protocols = std::vector<ProtocolStatus>;

Command list_protocols();

/// Throws Unready.
Protocols parse_protocols(const Outcome& listing);

/// `ipv4-unicast` for the channel `ipv4`, and so on.
std::string family_of_channel(std::string_view channel);

} // namespace netdryrun::platform::bird
