#pragma once

#include "netdryrun/net/state.hpp"
#include "netdryrun/platform/bird/protocols.hpp"

/// Each of these adds to `igp` and `underway`, and throws Unready.
namespace netdryrun::platform::bird {

/// "ospf", "ospf6" or "bfd". Empty for any other.
std::string adjacency_protocol(const ProtocolStatus& protocol);

void add_ospf(const ProtocolStatus& protocol, const Outcome& interfaces, const Outcome& neighbors,
              net::NodeState& router);

/// From the router's own LSAs.
void add_ospf_flooding(const ProtocolStatus& protocol, const Outcome& database, net::NodeState& router);

void add_bfd(const ProtocolStatus& protocol, const Outcome& sessions, net::NodeState& router);

} // namespace netdryrun::platform::bird
