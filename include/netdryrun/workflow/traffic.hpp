#pragma once

#include "netdryrun/diff/traffic.hpp"
#include "netdryrun/engine/live_lab.hpp"

namespace netdryrun::workflow {

struct SentTraffic {
    net::Traffic traffic;                      ///< A flow whose source address is gone is not delivered.
    std::map<std::string, std::string> silent; ///< Why a node could not send. Its flows are left out.
    platform::Replies evidence;
};

/// Sends the plan's packets, from all nodes at once. A plan without sizes has only small pings.
Task<SentTraffic> send_traffic(engine::LiveLab& lab, const diff::TrafficPlan& plan);

} // namespace netdryrun::workflow
