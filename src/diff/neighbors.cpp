// BGP sessions, IGP adjacencies and BFD.
#include "netdryrun/diff/parts.hpp"

#include <fmt/format.h>

namespace netdryrun::diff {
namespace {

using SessionStates = std::map<std::pair<std::string, std::string>, std::string>;

SessionStates states_of(const net::Sessions& sessions) {
    SessionStates states;
    for (const auto& session : sessions) {
        Strings families;
        for (const auto& [name, family] : session.families)
            if (family.negotiated)
                families.push_back(name);
        // A session that is down cycles through several states.
        states[{session.vrf, session.neighbor}] =
            session.established()
                ? fmt::format("established with AS {} for {}", session.remote_as, or_none(join(families)))
                : "down";
    }
    return states;
}

/// The neighbors of one protocol on one interface. They are counted, as a new name or router ID is no harm.
struct HeardOnLink {
    std::size_t up = 0, stuck = 0;
    std::multiset<std::string> texts;

    std::string str() const { return fmt::format("{}", fmt::join(texts, ", ")); }
};

std::map<Strings, HeardOnLink> heard_by(const net::NodeState& router) {
    std::map<Strings, HeardOnLink> links;
    for (const auto& neighbor : router.igp.neighbors) {
        if (neighbor.protocol == "bfd" || neighbor.state == "Down")
            continue;
        auto& link = links[{neighbor.protocol, neighbor.interface}];
        ++(neighbor.is_up ? link.up : link.stuck);
        link.texts.insert(neighbor.id + " is " + (neighbor.is_up ? "up" : neighbor.state));
    }
    return links;
}

// By address, or by interface where that is link-local.
std::map<std::string, const net::IgpNeighbor*> bfd_peers_of(const net::NodeState& router) {
    std::map<std::string, const net::IgpNeighbor*> peers;
    for (const auto& peer : router.igp.neighbors)
        if (peer.protocol == "bfd" && peer.is_up)
            peers[peer.addresses.at(0).is_link_local() ? peer.interface : peer.id] = &peer;
    return peers;
}

bool ends_bfd(const Difference& difference, const std::string& node, const net::IgpNeighbor& peer,
              const Snapshot& before) {
    const auto& change = *difference.change;
    const auto& address = peer.addresses.at(0);
    if (change.aspect == Aspect::disappears)
        return change.node == node && difference.prefix.length() > 0 && difference.prefix.contains(address);
    const bool loses_setting = change.aspect == Aspect::safeguard && change.names.at(0).ends_with("bfd") &&
                               change.attribute == "removed";
    const bool loses_client = (change.aspect == Aspect::session || change.aspect == Aspect::adjacency) &&
                              change.attribute == "down";
    if (!loses_setting && !loses_client)
        return false;
    const auto& other_end = change.names.back();
    if (change.node == node)
        return other_end == peer.id || other_end == peer.interface;
    const auto own_address = net::Address::parse(other_end);
    return before.owns(change.node, address) &&
           (own_address ? before.owns(node, *own_address)
                        : is_in(Place(change.node, other_end), before.neighbors_of({node, peer.interface})));
}

} // namespace

void compare_sessions(const NodeSides& node, Differences& found) {
    const auto old_states = states_of(node.before.sessions), new_states = states_of(node.after.sessions);
    for (const auto& key : keys_of_both(old_states, new_states)) {
        const auto &was = or_empty(old_states, key), &is = or_empty(new_states, key);
        if (was == is)
            continue;
        const bool was_up = was.starts_with("established"), is_up = is.starts_with("established");
        const auto* way = was_up        ? (is_up ? "changed" : "down")
                          : is_up       ? "up"
                          : was.empty() ? "added"
                                        : "removed";
        found.push_back({std::make_shared<Change>(Change{Aspect::session,
                                                         node.name,
                                                         key.first,
                                                         {key.second},
                                                         way,
                                                         was.empty() ? "not configured" : was,
                                                         is.empty() ? "not configured" : is})});
    }
}

void compare_adjacencies(const NodeSides& node, Differences& found) {
    const auto old_links = heard_by(node.before), new_links = heard_by(node.after);
    for (const auto& names : keys_of_both(old_links, new_links)) {
        const auto &was = or_empty(old_links, names), &is = or_empty(new_links, names);
        if (const auto* way = is.up < was.up         ? "down"
                              : is.stuck > was.stuck ? "stuck"
                              : is.up > was.up       ? "up"
                                                     : nullptr)
            found.push_back(named(Aspect::adjacency, node.name, names, way, was.str(), is.str()));
    }
}

void compare_bfd(const NodeSides& node, const Snapshot& before, Differences& found) {
    const auto old_peers = bfd_peers_of(node.before), new_peers = bfd_peers_of(node.after);
    for (const auto& name : keys_of_both(old_peers, new_peers)) {
        const auto* old_peer = or_empty(old_peers, name);
        if (old_peer && new_peers.contains(name))
            continue;
        auto difference = named(Aspect::bfd, node.name, {name}, old_peer ? "down" : "up",
                                old_peer ? "up" : "not up", old_peer ? "not up" : "up");
        if (!old_peer)
            difference.note = Note::harmless;
        else if (std::ranges::any_of(
                     found, [&](auto& other) { return ends_bfd(other, node.name, *old_peer, before); }))
            difference.note = Note::consequence;
        found.push_back(std::move(difference));
    }
}

} // namespace netdryrun::diff
