#include "netdryrun/engine/lab_state.hpp"

#include <fmt/format.h>

namespace netdryrun::engine {
namespace {

using Place = std::pair<std::string, std::string>; // A node and one of its interfaces.

/// Which interfaces share a layer 2 segment.
class Segments {
public:
    /// If `routed`, a node passes traffic between all its interfaces, and its own place is `{node, ""}`.
    Segments(const topology::Topology& topology, const LabState& state,
             const std::vector<topology::Endpoint>& cuts, bool routed = false) {
        for (const auto& link : topology.links) {
            const bool is_cut = std::ranges::any_of(
                cuts, [&](const auto& end) { return topology.link_at(end.node, end.interface) == &link; });
            for (const auto& end : link.ends) {
                if (!is_cut)
                    join({end.node, end.interface}, {link.ends[0].node, link.ends[0].interface});
                if (routed || topology.find(end.node)->is_bridge())
                    join({end.node, end.interface}, {end.node, ""});
            }
        }
        for (const auto& [node, ports] : state.ports)
            for (const auto& [name, port] : ports)
                if (!port.joined_to.empty())
                    join({node, name}, {node, port.joined_to});
    }

    bool connect(const Place& a, const Place& b) const { return root_of(a) == root_of(b); }

private:
    Place root_of(Place place) const {
        while (parents_.contains(place))
            place = parents_.at(place);
        return place;
    }

    void join(const Place& a, const Place& b) {
        if (!connect(a, b))
            parents_.emplace(root_of(a), root_of(b));
    }

    std::map<Place, Place> parents_;
};

std::vector<Place> places_with(const std::optional<net::Address>& address, const BgpView& view) {
    std::vector<Place> places;
    for (const auto& [node, interfaces] : view.interfaces)
        for (const auto& interface : interfaces)
            if (address && interface.has(*address))
                places.emplace_back(node, interface.name);
    return places;
}

class CutReview {
public:
    CutReview(const topology::Topology& topology, const std::vector<topology::Endpoint>& cuts,
              const LabState& before)
        : before_(before), whole_(topology, before, {}), cut_(topology, before, cuts),
          whole_routed_(topology, before, {}, true), cut_routed_(topology, before, cuts, true) {}

    // A session between loopbacks is over the cut only if no other way is left.
    bool runs_over_cut(const std::string& node, const net::Session& session) const {
        const auto owners = places_with(session.remote_address, before_.bgp);
        const auto is_parted = [&](const Place& far) {
            return whole_routed_.connect({node, ""}, {far.first, ""}) &&
                   !cut_routed_.connect({node, ""}, {far.first, ""});
        };
        if (!owners.empty() && std::ranges::all_of(owners, is_parted))
            return true;
        for (const auto& near : places_with(session.local_address, before_.bgp))
            if (near.first == node && (session.interface.empty() || session.interface == near.second))
                for (const auto& far : places_with(session.remote_address, before_.bgp))
                    if (whole_.connect(near, far) && !cut_.connect(near, far))
                        return true;
        return false;
    }

    // If the cut parts the place from some router of this protocol: how many it can still hear.
    std::optional<std::size_t> neighbors_left(const Place& place, const std::string& protocol) const {
        std::set<Place> lost, left;
        for (const auto& [node, igp] : before_.igp)
            for (const auto& adjacency : igp.adjacencies)
                if (const Place other{node, adjacency.interface};
                    adjacency.protocol == protocol && other != place && whole_.connect(place, other))
                    (cut_.connect(place, other) ? left : lost).insert(other);
        return lost.empty() ? std::nullopt : std::optional(left.size());
    }

private:
    const LabState& before_;
    Segments whole_, cut_, whole_routed_, cut_routed_;
};

} // namespace

Ports parse_ports(std::string_view listing) {
    Ports ports;
    std::set<std::string> vrfs;
    for (const auto line : lines(listing)) {
        const auto parts = words(line); // 2: eth1@if7: <UP,LOWER_UP> mtu 1500 master br0 ...
        if (parts.size() < 3)
            continue;
        const auto names = split(parts[1].substr(0, parts[1].size() - 1), '@');
        auto& port = ports[std::string(names.front())];
        port.has_carrier = contains(parts[2], "LOWER_UP");
        if (const auto master = std::ranges::find(parts, "master"); parts.end() - master > 1)
            port.joined_to = master[1];
        else if (names.size() > 1 && !contains(line, "link-netns") && names.back() != "NONE")
            port.joined_to = names.back();
        if (contains(parts[2], "NOARP,MASTER"))
            vrfs.emplace(names.front());
    }
    for (auto& [name, port] : ports)
        if (vrfs.contains(port.joined_to))
            port.joined_to.clear();
    return ports;
}

const net::Session* LabState::find(const std::string& node, const net::Session& session) const {
    if (const auto own = bgp.sessions.find(node); own != bgp.sessions.end())
        for (const auto& candidate : own->second)
            if (candidate.vrf == session.vrf && candidate.neighbor == session.neighbor)
                return &candidate;
    return nullptr;
}

Strings LabState::lost_since(const LabState& earlier) const {
    Strings lost;
    for (const auto& [node, sessions] : earlier.bgp.sessions)
        for (const auto& session : sessions)
            if (const auto* now = find(node, session); session.established() && (!now || !now->established()))
                lost.push_back(session_name(node, session) + " is down");
    for (const auto& [node, then] : earlier.igp)
        for (const auto& adjacency : then.adjacencies) {
            // IS-IS names a neighbor by its id until it has learned its host name.
            const auto same_place = [&](const net::Adjacency& other) {
                return other.protocol == adjacency.protocol && other.interface == adjacency.interface;
            };
            if (!igp.contains(node) || std::ranges::count_if(igp.at(node).adjacencies, same_place) <
                                           std::ranges::count_if(then.adjacencies, same_place))
                lost.push_back(fmt::format("{} on {}:{} has lost a neighbor", adjacency.protocol, node,
                                           adjacency.interface));
        }
    return lost;
}

Strings survivors_of_cut(const topology::Topology& topology, const std::vector<topology::Endpoint>& cuts,
                         const LabState& before, const LabState& now) {
    Strings survivors;
    for (const auto& [node, reason] : now.bgp.unreadable)
        survivors.push_back(fmt::format("{} cannot be read ({})", node, reason));
    for (const auto& end : cuts)
        if (const auto ports = now.ports.find(end.node); ports == now.ports.end() ||
                                                         !ports->second.contains(end.interface) ||
                                                         ports->second.at(end.interface).has_carrier)
            survivors.push_back(end.str() + " is not seen down");

    const CutReview review(topology, cuts, before);
    for (const auto& [node, sessions] : before.bgp.sessions)
        for (const auto& session : sessions)
            if (const auto* current = now.find(node, session);
                current && current->established() && review.runs_over_cut(node, session))
                survivors.push_back(session_name(node, session) + " is still established");
    for (const auto& [node, igp] : now.igp) {
        std::map<std::pair<std::string, std::string>, std::size_t> heard;
        for (const auto& adjacency : igp.adjacencies)
            ++heard[{adjacency.protocol, adjacency.interface}];
        for (const auto& [where, count] : heard)
            if (count > review.neighbors_left({node, where.second}, where.first).value_or(count))
                survivors.push_back(
                    fmt::format("{} on {}:{} still has its neighbor", where.first, node, where.second));
    }
    return survivors;
}

} // namespace netdryrun::engine
