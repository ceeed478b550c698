#pragma once

#include "netdryrun/explain/delivery.hpp"

/// VXLAN, and the EVPN that sets it up. A leaf is a router with a VXLAN device.
namespace netdryrun::explain {

bool has_tunnels(const Survey& survey);

/// What keeps a frame from getting between two interfaces that only a tunnel can join. Adds its steps.
std::optional<Cause> cross_overlay(Inquiry& inquiry, const Place& from, const Place& to,
                                   std::vector<Delivery::Step>& steps);

Cause why_vni_differs(Inquiry& inquiry, const std::string& node, const check::EvpnGoal& goal);

/// What keeps the far end of the session from getting the EVPN routes of all other leaves, if anything.
std::optional<Cause> evpn_shortfall(Inquiry& inquiry, const Peering& peering);

} // namespace netdryrun::explain
