#pragma once

#include "netdryrun/net/state.hpp"
#include "netdryrun/platform/dialogue.hpp"

/// What a router's daemons are busy with. Each adds to `router` what its replies show, or throws Unready.
namespace netdryrun::platform::frr {

void add_ospf(const Reply& interfaces, const Reply& neighbors, net::NodeState& router);
void add_ospf6(const Reply& interfaces, const Reply& neighbors, net::NodeState& router);
void add_isis(const Reply& interfaces, const Reply& neighbors, net::NodeState& router);
void add_bfd(const Reply& peers, net::NodeState& router);

/// What the daemons' running timers are holding back.
Pending<std::vector<net::Underway>> read_held_back(Dialogue& dialogue);

} // namespace netdryrun::platform::frr
