#include "netdryrun/diff/walk.hpp"

#include <fmt/format.h>

namespace netdryrun::diff {
namespace {

using Fate = Walk::Fate;

bool has_route_in_use(const net::PrefixState& state) {
    return !state.routes.empty() && state.routes.front().active();
}

bool has_own_path(const net::PrefixState& state) {
    return std::ranges::any_of(state.paths, [](const net::Path& path) { return path.from.empty(); });
}

struct KernelChoice {
    std::optional<net::Prefix> prefix;
    const net::Route* route = nullptr;
    std::string refusing_rule;
};

KernelChoice choose_route(const net::KernelRouting& routing, const std::string& ingress,
                          const net::Address& target, const std::optional<net::Address>& source) {
    static const std::vector<net::RoutingRule> usual_rules{
        {.is_v6 = false, .table = net::KernelRouting::local},
        {.is_v6 = false, .table = net::KernelRouting::main},
        {.is_v6 = true, .table = net::KernelRouting::local},
        {.is_v6 = true, .table = net::KernelRouting::main}};
    const auto is_of_family = [&](const net::RoutingRule& rule) { return rule.is_v6 == target.is_v6; };
    for (const auto& rule : std::ranges::any_of(routing.rules, is_of_family) ? routing.rules : usual_rules) {
        if (!is_of_family(rule) || rule.is_opaque || (!rule.ingress.empty() && rule.ingress != ingress) ||
            (rule.destination && !rule.destination->contains(target)) ||
            (rule.source && !(source && rule.source->contains(*source))))
            continue;
        if (rule.table.empty())
            return {.refusing_rule = rule.text};
        const auto& table = or_empty(routing.tables, rule.table);
        if (const auto prefix = longest_match(table, target, has_route_in_use);
            prefix && table.at(*prefix).routes.front().protocol != "throw")
            return {prefix, &table.at(*prefix).routes.front()};
    }
    return {};
}

} // namespace

std::optional<net::Prefix> longest_match(const net::Table& table, const net::Address& address,
                                         bool (*counts)(const net::PrefixState&)) {
    // Whatever covers the address either is the last entry up to it, or covers that entry too.
    for (net::Prefix bound(address, address.bits());;) {
        const auto entry = table.last_up_to(bound);
        if (entry == table.end() || entry->first.is_v6() != address.is_v6)
            return std::nullopt;
        const auto& [prefix, state] = *entry;
        const bool covers = prefix.contains(address);
        if (covers && counts(state))
            return prefix;
        if (prefix.length() == 0)
            return std::nullopt;
        int length = std::min(prefix.length() - 1, bound.length());
        while (!net::Prefix(address, length).contains(prefix.address()))
            --length;
        bound = {address, length};
    }
}

std::set<std::string> Walk::circle() const {
    std::set<std::string> nodes;
    if (fate == Fate::loops)
        for (auto step = std::ranges::find(steps, steps.back().node, &Step::node); step != steps.end();
             ++step)
            nodes.insert(step->node);
    return nodes;
}

std::string Walk::str() const {
    Strings nodes;
    std::ranges::transform(steps, std::back_inserter(nodes), &Step::node);
    return join(nodes, " > ") + (fate == Fate::loops ? ", and round again"
                                 : obstacle.empty()  ? ""
                                                     : ", which " + obstacle);
}

Walk Walker::arriving(const Place& ingress) {
    // Until it is known, coming here again is a loop.
    const auto [known, is_new] = walks_.try_emplace(ingress, Walk{Fate::loops, {{ingress.first}}});
    if (!is_new)
        return known->second;
    auto walk = known->second = walk_on(ingress, snapshot_.node(ingress.first));
    if (walk.fate == Fate::loops)
        walks_.erase(known); // It may hold only a part of the circle.
    return walk;
}

Walk Walker::walk_on(const Place& ingress, const net::NodeState& node) {
    const auto& [name, interface] = ingress;
    const auto& devices = node.kernel.devices;
    if (node.kernel_routing.tables.empty() || !devices.contains(interface) ||
        !devices.at(interface).vrf_table.empty())
        return {Fate::unknown, {{name}}, "is not followed"};

    const auto choice = choose_route(node.kernel_routing, interface, target_, source_);
    Walk::Step here{name, choice.prefix};
    if (choice.route && choice.route->protocol == "local")
        return {Fate::arrives, {here}};
    if (!choice.refusing_rule.empty())
        return {Fate::stopped, {here}, fmt::format("has the rule '{}'", choice.refusing_rule)};
    if (interface != "lo" && !(target_.is_v6 ? node.kernel.forwards_ipv6 : node.kernel.forwards_ipv4))
        return {Fate::stopped, {here}, Walk::does_not_forward};
    const auto discards = [](const net::NextHop& hop) { return hop.action != net::NextHop::Action::forward; };
    if (!choice.route || std::ranges::any_of(choice.route->next_hops, discards)) {
        const auto own =
            longest_match(or_empty(node.vrfs, std::string(net::default_vrf)), target_, has_own_path);
        if (own && own->length() > 0 && own->length() >= choice.prefix.value_or(*own).length())
            return {Fate::at_origin, {here}, fmt::format("announces {} and has no way on", own->str())};
        return choice.prefix ? Walk{Fate::discarded, {here}, "discards " + choice.prefix->str()}
                             : Walk{Fate::no_route, {here}, "has no route"};
    }

    Walk worst;
    for (const auto& hop : choice.route->next_hops) {
        if (auto walk = over(name, hop); here.exit.empty() || walk.fate > worst.fate) {
            worst = std::move(walk);
            here.exit = hop.interface;
        }
        if (worst.fate == Fate::loops)
            break;
    }
    worst.steps.insert(worst.steps.begin(), here);
    return worst;
}

Walk Walker::over(const std::string& node, const net::NextHop& hop) {
    if (const auto next = owner_of_hop(node, hop))
        return arriving(*next);
    if (!hop.address)
        return {Fate::arrives};
    const auto& neighbors = snapshot_.neighbors_of({node, hop.interface});
    const auto is_known = [&](const Place& far) { return snapshot_.knows(far); };
    // Its owner may be across a tunnel.
    if (neighbors.empty() || !std::ranges::all_of(neighbors, is_known) ||
        !snapshot_.owners_of(*hop.address).empty())
        return {Fate::unknown, {}, "sends it out of sight"};
    return {
        Fate::stopped, {}, fmt::format("sends it to {}, an address that no node has", hop.address->str())};
}

std::optional<Place> Walker::owner_of_hop(const std::string& node, const net::NextHop& hop) const {
    // Unnumbered BGP can make up an IPv4 next hop from this range.
    static const auto made_up = net::Prefix::parse("169.254.0.0/16").value();
    const auto& neighbors = snapshot_.neighbors_of({node, hop.interface});
    for (const auto& far : neighbors)
        if (snapshot_.owns(far.first, hop.address.value_or(target_)))
            return far;
    if (neighbors.size() == 1 && hop.address && made_up.contains(*hop.address))
        return neighbors.front();
    return std::nullopt;
}

} // namespace netdryrun::diff
