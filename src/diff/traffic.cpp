#include "netdryrun/diff/traffic.hpp"

namespace netdryrun::diff {
namespace {

using TrafficEnd = std::pair<std::string, net::Address>;

void add_ends(const std::string& name, const net::NodeState& node, std::vector<TrafficEnd>& ends) {
    for (const auto& [prefix, state] : or_empty(node.kernel_routing.tables, net::KernelRouting::local)) {
        const auto& address = prefix.address();
        const auto& hops = state.routes.front().next_hops;
        if (prefix.length() < address.bits() || address.is_loopback() || address.is_link_local() ||
            address.is_generated() || hops.empty())
            continue;
        const auto& speaking = node.igp.interfaces;
        if (hops.front().interface == "lo" ||
            std::ranges::find(speaking, hops.front().interface, &net::IgpInterface::name) == speaking.end())
            ends.emplace_back(name, address);
    }
}

void add_sizes(const net::NodeState& node, std::set<std::uint64_t>& sizes) {
    constexpr std::uint64_t smallest = 576, largest = 65'000;
    for (const auto& [name, device] : node.kernel.devices)
        if (device.is_enabled && device.mtu >= smallest && device.mtu <= largest)
            sizes.insert({device.mtu, device.mtu + 1});
}

// It depends on nothing but the two addresses.
std::size_t lot_of(const net::Flow& flow) {
    std::string bytes(flow.source.bytes.begin(), flow.source.bytes.end());
    bytes.append(flow.target.bytes.begin(), flow.target.bytes.end());
    return std::hash<std::string>()(bytes);
}

} // namespace

TrafficPlan plan_traffic(const Snapshot& snapshot) {
    constexpr std::uint64_t ethernet = 1500;
    TrafficPlan plan{.sizes = {ethernet}};
    std::vector<TrafficEnd> ends;
    for (const auto* nodes : {&snapshot.routers, &snapshot.hosts}) {
        for (const auto& [name, node] : *nodes) {
            add_ends(name, node, ends);
            add_sizes(node, plan.sizes);
        }
    }
    plan.addresses = ends.size();
    for (const auto& [node, source] : ends) {
        std::map<std::size_t, net::Flow> by_lot;
        for (const auto& [other, target] : ends)
            if (const net::Flow flow{node, source, target};
                target.is_v6 == source.is_v6 && other != node && !snapshot.owns(node, target))
                by_lot.emplace(lot_of(flow), flow);
        plan.possible_flows += by_lot.size();
        std::for_each_n(by_lot.begin(), std::min(by_lot.size(), most_targets),
                        [&](const auto& entry) { plan.flows.push_back(entry.second); });
    }
    return plan;
}

} // namespace netdryrun::diff
