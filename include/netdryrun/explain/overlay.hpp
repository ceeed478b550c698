#pragma once

#include "netdryrun/explain/delivery.hpp"
#include "netdryrun/explain/tunnels.hpp"

namespace netdryrun::explain {

/// What keeps a frame from getting between two interfaces that only a tunnel can join. Adds its steps.
std::optional<Cause> cross_overlay(Inquiry& inquiry, const Place& from, const Place& to,
                                   std::vector<Delivery::Step>& steps);

} // namespace netdryrun::explain
