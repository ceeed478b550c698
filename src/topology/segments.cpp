#include "netdryrun/topology/segments.hpp"

namespace netdryrun::topology {

Segments::Segments(const Topology& topology, const net::LabState& state, const std::vector<Endpoint>& cuts,
                   bool routed) {
    for (const auto& link : topology.links) {
        const bool is_cut = std::ranges::any_of(
            cuts, [&](const auto& end) { return topology.link_at(end.node, end.interface) == &link; });
        for (const auto& end : link.ends) {
            join({end.node, net::kernel_name(state.of(end.node).ports, end.interface)},
                 {end.node, end.interface});
            if (!is_cut)
                join({end.node, end.interface}, {link.ends[0].node, link.ends[0].interface});
            if (routed || topology.find(end.node)->is_bridge())
                join({end.node, end.interface}, {end.node, ""});
        }
    }
    for (const auto& [node, own] : state.nodes)
        for (const auto& [name, port] : own.ports)
            if (!port.joined_to.empty())
                join({node, name}, {node, port.joined_to});
}

Place Segments::root_of(Place place) const {
    while (parents_.contains(place))
        place = parents_.at(place);
    return place;
}

void Segments::join(const Place& a, const Place& b) {
    if (!connect(a, b))
        parents_.emplace(root_of(a), root_of(b));
}

} // namespace netdryrun::topology
