#include "netdryrun/check/trace.hpp"

namespace netdryrun::check {
namespace {

// The interfaces that may take in what `exit` sends to `address`. Several can have that address, each in a
// VRF of its own; unless their names tell which is on the link, all are followed.
Strings ingresses_for(const net::Address& address, const net::Interfaces& interfaces, const std::string& exit,
                      const std::string& link_end) {
    Strings found;
    for (const auto& interface : interfaces)
        if (interface.has(address) && interface.name != "lo")
            found.push_back(interface.name);
    const auto vlan = exit.substr(std::min(exit.find('.'), exit.size()));
    for (const auto& likely : {link_end + vlan, link_end.empty() && !vlan.empty() ? exit : link_end})
        if (is_in(likely, found))
            return {likely};
    return found.empty() && !link_end.empty() ? Strings{link_end} : found;
}

// A VLAN's interface is on the link of its parent.
const topology::Endpoint* across(const LabMap& map, const std::string& node, const std::string& interface) {
    const auto* far = map.far_end(node, interface);
    return far ? far : map.far_end(node, interface.substr(0, interface.find('.')));
}

} // namespace

Trace::Trace(const LabMap& map, const net::LabState& state, const std::string& node,
             const net::Packet& packet)
    : map_(map), state_(state), start_(node, packet) {
    visit(start_);
}

void Trace::note_fault(std::string what) {
    if (!fault)
        fault = {branch_, std::move(what)};
}

void Trace::note_crossing(const std::string& from, const topology::Endpoint* next_to_it, const Place& to) {
    const auto* before = across(map_, to.first, to.second.ingress);
    if (from == to.first || (next_to_it && next_to_it->node == to.first) || (before && before->node == from))
        return;
    if (next_to_it && before && next_to_it->node == before->node)
        switches.insert(before->node);
    else
        unknown_segment = fmt::format("from {} to {}", from, to.first);
}

void Trace::visit(const Place& place) {
    const auto& [node, packet] = place;
    const auto [entry, is_new] = visits_.try_emplace(place);
    auto& here = entry->second;
    const auto& known = state_.of(node).forwarding;
    branch_.push_back(node);
    if (!is_new) {
        if (!here.is_finished)
            note_fault("a loop");
    } else if (!known.contains(packet)) {
        questions.push_back({node, net::ForwardingQuery{packet}});
    } else if (const auto& forwarding = known.at(packet); !forwarding.dropped.empty()) {
        note_fault(fmt::format("{} drops it: {}", node, forwarding.dropped));
    } else {
        for (const auto& hop : forwarding.hops)
            std::ranges::move(follow(place, hop), std::back_inserter(here.next));
        for (const auto& next : here.next)
            visit(next);
    }
    here.is_finished |= is_new;
    branch_.pop_back();
}

std::vector<Trace::Place> Trace::follow(const Place& from, const net::Forwarding::Hop& hop) {
    const auto& [node, packet] = from;
    const auto neighbor = hop.gateway.value_or(packet.target);
    const auto lose = [&, &node = node](std::string_view why) {
        note_fault(fmt::format("{} sends it to {} on {}, but {}", node, neighbor.str(), hop.interface, why));
        return std::vector<Place>();
    };
    if (!hop.obstacle.empty())
        return lose(hop.obstacle);

    const auto* const wired_to = across(map_, node, hop.interface);
    const auto* far = wired_to;
    if (far && !is_in(far->node, map_.nodes_answering(net::InterfacesQuery())))
        far = nullptr;
    if (far && state_.of(far->node).interfaces.empty()) {
        questions.push_back({far->node, net::InterfacesQuery()});
        return {};
    }
    // Unnumbered BGP may use this address for whoever is on the link.
    const bool is_direct = far && (net::owns(state_.of(far->node).interfaces, neighbor) ||
                                   neighbor == net::Address::parse("169.254.0.1"));
    const auto owners = is_direct ? Strings{far->node} : map_.owners_of(neighbor, state_, questions);
    if (!owners)
        return {};
    if (owners->empty())
        return lose("no node that can be followed has that address");

    std::vector<Place> places;
    for (const auto& owner : *owners) {
        const auto ingresses = ingresses_for(neighbor, state_.of(owner).interfaces, hop.interface,
                                             is_direct ? far->interface : "");
        if (ingresses.empty())
            return lose(fmt::format("that is a tunnel to {}, which cannot be followed", owner));
        for (const auto& ingress : ingresses) {
            places.emplace_back(owner, net::Packet{std::string(net::default_vrf), packet.target,
                                                   packet.source ? packet.source : hop.source, ingress});
            note_crossing(node, wired_to, places.back());
        }
    }
    return places;
}

std::vector<Strings> Trace::branches(std::size_t most) const {
    std::vector<Strings> found;
    std::size_t ends_left = 16 * most; // Parallel links make branches that read the same.
    const std::function<void(const Place&, Strings)> walk = [&](const Place& place, Strings branch) {
        branch.push_back(place.first);
        const auto& next = visits_.at(place).next;
        ends_left -= next.empty() ? 1 : 0;
        if (next.empty() && !is_in(branch, found))
            found.push_back(branch);
        for (const auto& each : next)
            if (found.size() < most && ends_left > 0)
                walk(each, branch);
    };
    if (!fault)
        walk(start_, {});
    return found;
}

Strings Trace::branch_that(bool passes, const std::string& node) const {
    Strings branch;
    std::set<std::pair<Place, bool>> tried;
    const std::function<bool(const Place&, bool)> search = [&](const Place& place, bool has_passed) {
        has_passed |= place.first == node;
        if (!tried.emplace(place, has_passed).second)
            return false;
        branch.push_back(place.first);
        const auto& next = visits_.at(place).next;
        if (next.empty() ? has_passed == passes : std::ranges::any_of(next, [&](const Place& each) {
                return search(each, has_passed);
            }))
            return true;
        branch.pop_back();
        return false;
    };
    search(start_, false);
    return branch;
}

} // namespace netdryrun::check
