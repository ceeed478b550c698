#include "netdryrun/engine/rest_history.hpp"

namespace netdryrun::engine {
namespace {

// A session that is down cycles through its states, which is no change.
std::string fingerprint_of(const net::NodeState& router, bool with_updates) {
    auto text = fmt::format("{} {}\n", router.table_version, router.igp.interfaces.size());
    for (const auto& session : router.sessions) {
        text +=
            fmt::format("{} {} {} {}\n", session.vrf, session.neighbor, session.established(), session.drops);
        if (session.established())
            for (const auto& [name, family] : session.families)
                text += fmt::format("{} {} {} {}\n", name, family.accepted, family.sent,
                                    with_updates ? session.updates_received : 0);
    }
    for (const auto& adjacency : router.igp.adjacencies)
        text += fmt::format("{} {} {}\n", adjacency.protocol, adjacency.interface, adjacency.neighbor);
    return text;
}

} // namespace

Strings RestHistory::note_movement(const net::LabState& state) {
    // An update that only replaces a path moves no count. But some routers repeat theirs for ever.
    const bool updates_mean_change = std::ranges::none_of(state.nodes, [](const auto& entry) {
        return std::ranges::any_of(entry.second.sessions, &net::Session::advertises_conditionally);
    });
    Strings moved;
    for (const auto& [node, own] : state.nodes) {
        if (!own.has_all_sessions)
            continue;
        auto fingerprint = fingerprint_of(own, updates_mean_change);
        if (std::exchange(fingerprints_[node], fingerprint) != fingerprint)
            moved.push_back(node);
    }
    return moved;
}

std::vector<net::Underway> RestHistory::note_unrest(Seconds time, std::vector<net::Underway> awaited,
                                                    bool has_moved, bool is_whole) {
    auto since = is_whole ? decltype(awaited_since_)() : awaited_since_;
    std::erase_if(awaited, [&](const net::Underway& item) {
        if (!item.may_never_happen)
            return false;
        const auto first = since[item.what] = awaited_since_.try_emplace(item.what, time).first->second;
        return time - first >= item.timer;
    });
    awaited_since_ = std::move(since);

    last_look_ = time;
    if (has_moved || !awaited.empty()) {
        still_since_.reset();
        last_unrest_ = time;
    } else if (!still_since_) {
        still_since_ = time;
    }
    return awaited;
}

} // namespace netdryrun::engine
