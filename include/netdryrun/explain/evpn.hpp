#pragma once

#include "netdryrun/explain/inquiry.hpp"
#include "netdryrun/explain/tunnels.hpp"

/// Why leaves do not learn of each other.
namespace netdryrun::explain {

/// What is wrong with a leaf's own part in a VNI, if anything.
std::optional<Cause> leaf_fault(Inquiry& inquiry, const std::string& node, std::uint64_t vni);

Cause why_vtep_is_unknown(Inquiry& inquiry, const std::string& node, const std::string& remote,
                          std::uint64_t vni);

Cause why_vni_differs(Inquiry& inquiry, const std::string& node, const check::EvpnGoal& goal);

/// What keeps the far end of the session from getting the EVPN routes of all other leaves, if anything.
std::optional<Cause> evpn_shortfall(Inquiry& inquiry, const Peering& peering);

} // namespace netdryrun::explain
