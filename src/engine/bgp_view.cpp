#include "netdryrun/engine/bgp_view.hpp"

#include "netdryrun/check/check.hpp"

namespace netdryrun::engine {
namespace {

Seconds longest_delay_of(const net::Sessions& sessions) {
    Seconds longest{0};
    for (const auto& session : sessions)
        if (session.established())
            longest = std::max(longest, session.advertisement_delay);
    return longest;
}

struct DownSession {
    std::string node, peer;
    const net::Session* session;
};

// Whether `far` can be the other end of `near`. Addresses on links say so exactly; those on loopbacks cannot.
bool may_mirror(const DownSession& near, const DownSession& far, const BgpView& view,
                const topology::Topology& topology) {
    if (far.peer != near.node && !topology.find(far.peer)->is_bridge())
        return false;
    if (near.peer != far.node && !topology.find(near.peer)->is_bridge())
        return false;
    if (!near.session->interface.empty() || !far.session->interface.empty())
        return !near.session->interface.empty() && !far.session->interface.empty();
    const auto &ours = near.session->remote_address, &theirs = far.session->remote_address;
    const auto interfaces = view.interfaces.find(near.node);
    if (ours->is_v6 != theirs->is_v6 || interfaces == view.interfaces.end())
        return false;
    for (const auto& interface : interfaces->second)
        for (const auto& own : interface.addresses)
            if (own.network.contains(*ours) && own.address != *ours)
                return own.network.contains(*theirs);
    return true;
}

} // namespace

bool BgpView::has_down_session() const {
    return std::ranges::any_of(sessions, [](const auto& entry) {
        return !std::ranges::all_of(entry.second, &net::Session::established);
    });
}

std::optional<std::string> BgpView::peer_of(const std::string& node, const net::Session& session,
                                            const topology::Topology& topology) const {
    if (const auto* far = topology.far_end(node, session.interface))
        return far->node;
    std::optional<std::string> owner;
    for (const auto& [other, own] : interfaces)
        if (session.remote_address && net::owns(own, *session.remote_address) && (!owner || owner == node))
            owner = other;
    return owner;
}

std::string BgpView::fingerprint() const {
    // An update that only replaces a path moves no prefix count.
    const bool updates_mean_change = std::ranges::none_of(sessions, [](const auto& entry) {
        return std::ranges::any_of(entry.second, &net::Session::advertises_conditionally);
    });
    std::string text;
    for (const auto& [node, own] : sessions)
        for (const auto& session : own)
            if (session.established())
                for (const auto& [name, family] : session.families)
                    text += fmt::format("{} {} {} {} {} {}\n", session_name(node, session), session.drops,
                                        name, family.accepted, family.sent,
                                        updates_mean_change ? session.updates_received : 0);
    return text;
}

Seconds BgpView::longest_delay() const {
    Seconds longest{0};
    for (const auto& [node, own] : sessions)
        longest = std::max(longest, longest_delay_of(own));
    return longest;
}

Seconds BgpView::total_delay() const {
    Seconds total{0};
    for (const auto& [node, own] : sessions)
        total += longest_delay_of(own);
    return total;
}

Seconds BgpView::longest_hold_time() const {
    Seconds longest{0};
    for (const auto& [node, own] : sessions)
        for (const auto& session : own)
            longest = std::max(longest, session.hold_time);
    return longest;
}

Strings awaited_in(const BgpView& view, const topology::Topology& topology, const Excuse& excuse) {
    Strings awaited;
    for (const auto& [node, reason] : view.unreadable)
        awaited.push_back(fmt::format("{} cannot be read ({})", node, reason));

    std::vector<DownSession> excused, unexplained;
    for (const auto& [node, sessions] : view.sessions) {
        for (const auto& session : sessions) {
            if (session.established()) {
                if (session.awaits_end_of_rib())
                    awaited.push_back(session_name(node, session) + " has had no End-of-RIB");
            } else if (const auto peer = view.peer_of(node, session, topology)) {
                (session.shut_down || excuse(node, session) ? excused : unexplained)
                    .push_back({node, *peer, &session});
            }
        }
    }
    for (const auto& down : unexplained) {
        // Each excused session covers one far end.
        const auto mirror = std::ranges::find_if(
            excused, [&](const DownSession& far) { return may_mirror(down, far, view, topology); });
        if (mirror != excused.end())
            excused.erase(mirror);
        else
            awaited.push_back(session_name(down.node, *down.session) + " is " +
                              check::describe_state(*down.session));
    }
    return awaited;
}

std::string session_name(const std::string& node, const net::Session& session) {
    return fmt::format("{} to {}{}", node, session.neighbor, net::in_vrf(session.vrf));
}

} // namespace netdryrun::engine
