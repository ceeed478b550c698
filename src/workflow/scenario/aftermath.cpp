#include "netdryrun/workflow/scenario/aftermath.hpp"

#include "netdryrun/base/error.hpp"
#include "netdryrun/diff/difference.hpp"
#include "netdryrun/topology/segments.hpp"

#include <fmt/format.h>

namespace netdryrun::workflow {
namespace {

using topology::Place;

std::vector<Place> places_with(const std::optional<net::Address>& address, const net::LabState& state) {
    std::vector<Place> places;
    for (const auto& [node, own] : state.nodes)
        for (const auto& interface : own.interfaces)
            if (address && interface.has(*address))
                places.emplace_back(node, interface.name);
    return places;
}

class CutReview {
public:
    CutReview(const topology::Topology& topology, const std::vector<topology::Endpoint>& cuts,
              const net::LabState& before)
        : before_(before), whole_(topology, before, {}), cut_(topology, before, cuts),
          whole_routed_(topology, before, {}, true), cut_routed_(topology, before, cuts, true) {}

    // A session between loopbacks is over the cut only if no other way is left.
    bool runs_over_cut(const std::string& node, const net::Session& session) const {
        const auto owners = places_with(session.remote_address, before_);
        const auto is_parted = [&](const Place& far) {
            return whole_routed_.connect({node, ""}, {far.first, ""}) &&
                   !cut_routed_.connect({node, ""}, {far.first, ""});
        };
        if (!owners.empty() && std::ranges::all_of(owners, is_parted))
            return true;
        for (const auto& near : places_with(session.local_address, before_))
            if (near.first == node && (session.interface.empty() || session.interface == near.second))
                for (const auto& far : places_with(session.remote_address, before_))
                    if (whole_.connect(near, far) && !cut_.connect(near, far))
                        return true;
        return false;
    }

    // If the cut parts the place from some router of this protocol: how many it can still hear.
    std::optional<std::size_t> neighbors_left(const Place& place, const std::string& protocol) const {
        std::set<Place> lost, left;
        for (const auto& [node, own] : before_.nodes)
            for (const auto& adjacency : own.igp.adjacencies)
                if (const Place other{node, adjacency.interface};
                    adjacency.protocol == protocol && other != place && whole_.connect(place, other))
                    (cut_.connect(place, other) ? left : lost).insert(other);
        return lost.empty() ? std::nullopt : std::optional(left.size());
    }

private:
    const net::LabState& before_;
    topology::Segments whole_, cut_, whole_routed_, cut_routed_;
};

// Whether the best path is still there, and has lost to one that policy likes no better.
bool has_lost_a_tie(const net::Paths& before, const net::Paths& now) {
    const auto was = std::ranges::find_if(before, &net::Path::best),
               is = std::ranges::find_if(now, &net::Path::best);
    if (was == before.end() || is == now.end() || was->from == is->from)
        return false;
    const auto is_the_old_one = [&](const net::Path& path) {
        return path.usable && diff::attributes_of(path) == diff::attributes_of(*was);
    };
    return std::ranges::any_of(now, is_the_old_one) && was->local_pref == is->local_pref &&
           words(was->as_path).size() == words(is->as_path).size();
}

} // namespace

void require_readable(const net::LabState& state) {
    if (!state.unreadable.empty())
        throw Error("{} cannot be read: {}", state.unreadable.begin()->first,
                    state.unreadable.begin()->second);
}

std::vector<SessionEnd> sessions_over_cut(const topology::Topology& topology,
                                          const std::vector<topology::Endpoint>& cuts,
                                          const net::LabState& before) {
    const CutReview review(topology, cuts, before);
    std::vector<SessionEnd> severed;
    for (const auto& [node, own] : before.nodes)
        for (const auto& session : own.sessions)
            if (review.runs_over_cut(node, session))
                severed.emplace_back(node, &session);
    return severed;
}

Strings neighbors_over_cut(const topology::Topology& topology, const std::vector<topology::Endpoint>& cuts,
                           const net::LabState& before, const net::LabState& now) {
    Strings survivors;
    for (const auto& [node, session] : sessions_over_cut(topology, cuts, before))
        if (const auto* current = now.find(node, *session); current && current->established())
            survivors.push_back(net::session_name(node, *session) + " is still established");

    const CutReview review(topology, cuts, before);
    for (const auto& [node, own] : now.nodes) {
        for (const auto& [protocol, interface, neighbor] : own.igp.adjacencies) {
            const auto heard = own.igp.neighbors_on(protocol, interface);
            if (heard > review.neighbors_left({node, interface}, protocol).value_or(heard))
                survivors.push_back(
                    fmt::format("{} on {}:{} still has {}", protocol, node, interface, neighbor));
        }
    }
    return survivors;
}

Strings lost_since(const net::LabState& before, const net::LabState& now) {
    Strings lost;
    for (const auto& [node, then] : before.nodes) {
        for (const auto& session : then.sessions)
            if (const auto* current = now.find(node, session);
                session.established() && (!current || !current->established()))
                lost.push_back(net::session_name(node, session) + " is down");
        // By number: IS-IS names a neighbor by its id until it has learned its host name.
        for (const auto& [protocol, interface, neighbor] : then.igp.adjacencies)
            if (now.of(node).igp.neighbors_on(protocol, interface) <
                then.igp.neighbors_on(protocol, interface))
                lost.push_back(fmt::format("{} on {}:{} has lost a neighbor", protocol, node, interface));
    }
    return lost;
}

std::map<std::string, net::Prefix> lost_next_hops(const diff::Snapshot& before, const diff::Snapshot& now) {
    const auto width = [](const net::PrefixState& state) {
        return state.routes.empty() ? 0 : state.routes.front().next_hops.size();
    };
    std::map<std::string, net::Prefix> lost;
    for (const auto& [node, then] : before.routers) {
        const auto& current = or_empty(now.routers, node);
        for (const auto& [table, routes] : then.kernel_routing.tables) {
            for (const auto& [prefix, state] : routes) {
                const auto left = width(or_empty(or_empty(current.kernel_routing.tables, table), prefix));
                const auto is_unchanged = [&, &prefix = prefix](const auto& vrf) {
                    return or_empty(vrf.second, prefix).routes == current.about(vrf.first, prefix).routes;
                };
                if (left > 0 && left < width(state) && std::ranges::all_of(then.vrfs, is_unchanged))
                    lost.emplace(node, prefix);
            }
        }
    }
    return lost;
}

Strings changes_since(const diff::Snapshot& before, const diff::Snapshot& now) {
    auto found = diff::differences(before, now);
    std::set<net::Prefix> tied;
    for (const auto& difference : found) {
        const auto& change = *difference.change;
        const auto paths_in = [&](const diff::Snapshot& snapshot) {
            return or_empty(snapshot.routers, change.node).about(change.vrf, difference.prefix).paths;
        };
        if (change.aspect == diff::Aspect::best_path && has_lost_a_tie(paths_in(before), paths_in(now)))
            tied.insert(difference.prefix);
    }
    std::erase_if(found, [&](const diff::Difference& difference) {
        return difference.is_noted() || (difference.has_prefix() && tied.contains(difference.prefix));
    });
    Strings changes;
    for (const auto& node : now.unread)
        if (!before.is_blind_to(node))
            changes.push_back(node + " cannot be read");
    for (const auto& headline : diff::headlines_of(diff::grouped(std::move(found))))
        changes.push_back(headline.summary());
    for (const auto& [node, prefix] : lost_next_hops(before, now))
        changes.push_back(fmt::format("{}'s kernel has lost a next hop to {}", node, prefix.str()));
    return changes;
}

} // namespace netdryrun::workflow
