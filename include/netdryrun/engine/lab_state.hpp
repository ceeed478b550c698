#pragma once

#include "netdryrun/engine/bgp_view.hpp"
#include "netdryrun/net/snapshot.hpp"

namespace netdryrun::engine {

struct Port {
    bool has_carrier = false;
    std::string joined_to; ///< The bridge, bond or parent interface that it is part of.
};
using Ports = std::map<std::string, Port>;

/// Reads `ip -o link`.
Ports parse_ports(std::string_view listing);

/// Who is talking to whom in a lab.
struct LabState {
    BgpView bgp;
    std::map<std::string, net::IgpState> igp;
    std::map<std::string, Ports> ports;

    /// The same session at this time, or null.
    const net::Session* find(const std::string& node, const net::Session& session) const;

    /// The sessions and adjacencies of `earlier` that are not up now, each as a phrase.
    Strings lost_since(const LabState& earlier) const;
};

/// What still shows that the links at `cuts` carry traffic, or that somebody believes so. Behind a bridge the
/// far end keeps its carrier, and notices only when its timers run out.
Strings survivors_of_cut(const topology::Topology& topology, const std::vector<topology::Endpoint>& cuts,
                         const LabState& before, const LabState& now);

} // namespace netdryrun::engine
