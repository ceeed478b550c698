#include "netdryrun/engine/unrest.hpp"

#include "netdryrun/platform/table.hpp"
#include "netdryrun/topology/segments.hpp"

namespace netdryrun::engine {
namespace {

using topology::Place;

struct DownSession {
    std::string node, peer;
    const net::Session* session;

    std::string name() const { return net::session_name(node, *session); }
};

// Whether `far` can be the other end of `near`. Addresses on links say so exactly; those on loopbacks cannot.
bool may_mirror(const DownSession& near, const DownSession& far, const net::LabState& state,
                const topology::Topology& topology) {
    if (far.peer != near.node && !topology.find(far.peer)->is_bridge())
        return false;
    if (near.peer != far.node && !topology.find(near.peer)->is_bridge())
        return false;
    if (!near.session->interface.empty() || !far.session->interface.empty())
        return !near.session->interface.empty() && !far.session->interface.empty();
    const auto &ours = near.session->remote_address, &theirs = far.session->remote_address;
    if (ours->is_v6 != theirs->is_v6)
        return false;
    for (const auto& interface : state.of(near.node).interfaces)
        for (const auto& own : interface.addresses)
            if (own.network.contains(*ours) && own.address != *ours)
                return own.network.contains(*theirs);
    return true;
}

// Why the session stays down, if that is plain to see.
std::optional<Warning> lasting_cause(const DownSession& down, const net::LabState& state,
                                     const topology::Topology& topology) {
    const auto because = [&](const char* code, const std::string& cause) {
        return Warning{code, "", fmt::format("{} ({})", down.name(), cause)};
    };
    const auto& session = *down.session;
    if (session.refused || session.held_by_prefix_limit || session.reset_by_prefix_limit)
        return because("not_quiet", "it is " + session.describe_state());
    const auto &near = state.of(down.node), &far = state.of(down.peer);
    if (session.remote_address && near.unrouted.contains({session.vrf, *session.remote_address}))
        return because("not_quiet", "no route leads to the neighbor");
    if (!far.has_all_sessions || !near.bgp_leniency || !far.bgp_leniency ||
        far.bgp_leniency->accepts_unlisted_neighbors)
        return std::nullopt;

    net::Sessions candidates;
    std::ranges::copy_if(far.sessions, std::back_inserter(candidates), [&](const net::Session& other) {
        const auto peer = other.established() ? std::nullopt : peer_of(state, topology, down.peer, other);
        return peer == down.node || (peer && topology.find(*peer)->is_bridge());
    });
    if (candidates.empty())
        return because("one_sided_session", down.peer + " has no session back");
    // A router soon forgets a refusal, but two ends that disagree on an AS show it for good.
    const auto accepts = [](const net::Session& own, const net::Session& other) {
        return own.remote_as == 0 || own.remote_as == other.local_as;
    };
    if (near.bgp_leniency->has_as_aliases || far.bgp_leniency->has_as_aliases ||
        std::ranges::any_of(candidates,
                            [&](auto& other) { return accepts(session, other) && accepts(other, session); }))
        return std::nullopt;
    return because("not_quiet", "its ends disagree on an AS");
}

bool is_meant_down(const std::string& node, const net::Session& session, const MeantDown& meant_down) {
    return session.shut_down || (meant_down && meant_down(node, session));
}

void sort_out_sessions(const net::LabState& state, const topology::Topology& topology,
                       const MeantDown& meant_down, LooseEnds& ends) {
    std::vector<DownSession> intended, hopeless, others;
    std::map<std::string, Strings> causes_by_code;
    for (const auto& [node, own] : state.nodes)
        for (const auto& session : own.sessions)
            if (const auto peer =
                    session.established() ? std::nullopt : peer_of(state, topology, node, session))
                (is_meant_down(node, session, meant_down) ? intended : others)
                    .push_back({node, *peer, &session});

    // Each session that stays down accounts for one far end.
    const auto drop_far_ends_of = [&](const std::vector<DownSession>& staying) {
        for (const auto& down : staying)
            if (const auto far = std::ranges::find_if(
                    others, [&](auto& other) { return may_mirror(other, down, state, topology); });
                far != others.end())
                others.erase(far);
    };
    drop_far_ends_of(intended);
    std::erase_if(others, [&](const DownSession& down) {
        const auto cause = lasting_cause(down, state, topology);
        if (!cause)
            return false;
        causes_by_code[cause->code].push_back(cause->text);
        // Unless its far end is hopeless too, or there is none.
        const auto is_far_end = [&](const DownSession& other) {
            return may_mirror(other, down, state, topology);
        };
        if (const auto far = std::ranges::find_if(hopeless, is_far_end); far != hopeless.end())
            hopeless.erase(far);
        else if (cause->code != "one_sided_session")
            hopeless.push_back(down);
        return true;
    });
    drop_far_ends_of(hopeless);
    for (const auto& [code, causes] : causes_by_code)
        ends.hopeless.push_back(
            {code, "", "not awaited, as it cannot come up: BGP from " + join_some(causes, 6)});
    for (const auto& down : others)
        ends.awaited.push_back({down.name() + " is " + down.session->describe_state()});
}

// Two routers that send hellos on one segment should become adjacent. A mismatch would keep them apart for
// good, so they are awaited only as long as it takes to be heard.
void sort_out_igp_interfaces(const net::LabState& state, const topology::Topology& topology,
                             LooseEnds& ends) {
    const topology::Segments segments(topology, state);
    std::set<Place> linked, with_unread_router;
    for (const auto& link : topology.links) {
        for (const auto& end : link.ends) {
            const auto segment = segments.root_of({end.node, end.interface});
            linked.insert(segment);
            if (const auto& node = *topology.find(end.node);
                !node.is_bridge() && !platform::is_linux(node) && state.of(end.node).igp.interfaces.empty())
                with_unread_router.insert(segment);
        }
    }
    // Where a tunnel leads is not known, so all count as one segment.
    const auto segment_of = [&](const std::string& node, const net::IgpInterface& interface) {
        const auto segment = segments.root_of({node, interface.name});
        return std::pair(interface.protocol, linked.contains(segment) ? segment : Place());
    };
    std::map<std::pair<std::string, Place>, std::set<std::string>> speakers;
    for (const auto& [node, own] : state.nodes)
        for (const auto& interface : own.igp.interfaces)
            speakers[segment_of(node, interface)].insert(node);

    for (const auto& [node, own] : state.nodes)
        for (const auto& interface : own.igp.interfaces)
            if (const auto segment = segment_of(node, interface);
                own.igp.neighbors_on(interface.protocol, interface.name) == 0 &&
                (speakers[segment].size() > 1 || with_unread_router.contains(segment.second)))
                ends.awaited.push_back(
                    {fmt::format("{} on {}:{} has no neighbor yet", interface.protocol, node, interface.name),
                     interface.longest_silence, true});
}

} // namespace

std::vector<net::Underway> underway_in(const net::LabState& state) {
    std::vector<net::Underway> underway;
    for (const auto& [node, reason] : state.unreadable)
        underway.push_back({fmt::format("{} cannot be read ({})", node, reason)});
    for (const auto& [node, own] : state.nodes) {
        for (const auto& session : own.sessions)
            if (session.established() && session.awaits_end_of_rib())
                underway.push_back({net::session_name(node, session) + " has had no End-of-RIB"});
        for (const auto& item : own.underway)
            underway.push_back({node + ": " + item.what, item.timer, item.may_never_happen});
    }
    return underway;
}

bool has_loose_ends(const net::LabState& state, const MeantDown& meant_down) {
    return std::ranges::any_of(state.nodes, [&](const auto& entry) {
        const auto& igp = entry.second.igp;
        const auto is_as_meant = [&](const net::Session& session) {
            return session.established() || is_meant_down(entry.first, session, meant_down);
        };
        return !std::ranges::all_of(entry.second.sessions, is_as_meant) ||
               std::ranges::any_of(igp.interfaces, [&](auto& each) {
                   return igp.neighbors_on(each.protocol, each.name) == 0;
               });
    });
}

LooseEnds loose_ends_in(const net::LabState& state, const topology::Topology& topology,
                        const MeantDown& meant_down) {
    LooseEnds ends;
    sort_out_sessions(state, topology, meant_down, ends);
    sort_out_igp_interfaces(state, topology, ends);
    return ends;
}

std::optional<std::string> peer_of(const net::LabState& state, const topology::Topology& topology,
                                   const std::string& node, const net::Session& session) {
    if (const auto* far = topology.far_end(node, session.interface))
        return far->node;
    std::optional<std::string> owner;
    for (const auto& [other, own] : state.nodes)
        if (session.remote_address && net::owns(own.interfaces, *session.remote_address) &&
            (!owner || owner == node))
            owner = other;
    return owner;
}

} // namespace netdryrun::engine
