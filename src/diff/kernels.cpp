#include "netdryrun/diff/parts.hpp"

#include <fmt/format.h>

namespace netdryrun::diff {
namespace {

// Their priorities are left aside: the kernel numbers them itself, and only the order counts.
Strings rules_of(const net::NodeState& node, bool is_v6) {
    Strings texts;
    for (const auto& rule : node.kernel_routing.rules)
        if (rule.is_v6 == is_v6 && !is_in(rule.text, texts))
            texts.push_back(rule.text);
    return texts;
}

void compare_rules(const NodeSides& node, bool is_v6, Differences& found) {
    const auto was = rules_of(node.before, is_v6), is = rules_of(node.after, is_v6);
    const auto add = [&](const std::string& rule, const char* way) {
        found.push_back(named(Aspect::rule, node.name, {is_v6 ? "ipv6" : "ipv4", rule}, way, join(was, "; "),
                              join(is, "; ")));
    };
    const auto kept_of = [&](const Strings& rules, const Strings& others, const char* way_of_the_rest) {
        Strings kept;
        for (const auto& rule : rules) {
            if (is_in(rule, others))
                kept.push_back(rule);
            else
                add(rule, way_of_the_rest);
        }
        return kept;
    };
    const auto old_order = kept_of(was, is, "removed"), new_order = kept_of(is, was, "added");
    for (std::size_t i = 0; i < new_order.size(); ++i)
        if (new_order[i] != old_order[i])
            add(new_order[i], "moved");
}

bool is_among_vrfs(const net::NodeState& node, const std::string& table) {
    const auto is_its_vrf = [&](const auto& device) { return device.second.vrf_table == table; };
    return !node.vrfs.empty() &&
           (table == net::KernelRouting::main || std::ranges::any_of(node.kernel.devices, is_its_vrf));
}

// Without the node's own addresses, which follow from its interfaces, and with one address for all that are
// generated.
net::Table comparable(const net::NodeState& node, const std::string& name) {
    net::Table table;
    for (const auto& [prefix, state] : or_empty(node.kernel_routing.tables, name))
        if (state.routes.front().protocol != "local" || prefix.length() < prefix.address().bits())
            table.assign(prefix, state);
    table.change_all([](net::PrefixState& state) {
        for (auto& route : state.routes) {
            for (auto& hop : route.next_hops)
                if (hop.address && hop.address->is_generated())
                    hop.address = net::Prefix(*hop.address, 64).address();
            std::ranges::sort(route.next_hops);
        }
    });
    return table;
}

} // namespace

void compare_kernels(const NodeSides& node, Differences& found) {
    const auto &was = node.before.kernel_routing.tables, &is = node.after.kernel_routing.tables;
    if (was.empty() || is.empty())
        return; // A node that comes or goes shows in its sessions, its routes and its traffic.
    for (const bool is_v6 : {false, true})
        compare_rules(node, is_v6, found);
    for (const auto& name : keys_of_both(was, is))
        if (!is_among_vrfs(node.before, name) && !is_among_vrfs(node.after, name))
            compare_tables({.node = node.name,
                            .vrf = std::string(net::default_vrf),
                            .table = name == net::KernelRouting::main ? "" : name},
                           comparable(node.before, name), comparable(node.after, name), found);
}

} // namespace netdryrun::diff
