#include "netdryrun/diff/parts.hpp"

#include <fmt/format.h>

namespace netdryrun::diff {
namespace {

std::string describe(const net::Vni& vni) {
    if (!vni.down_because.empty())
        return "down";
    Strings vteps;
    std::ranges::transform(vni.remote_vteps, std::back_inserter(vteps), &net::Address::str);
    return "up; remote VTEPs: " + or_none(join(vteps));
}

std::string describe(const net::EvpnPaths& paths) {
    Strings neighbors;
    for (const auto& neighbor : paths.neighbors)
        neighbors.push_back(neighbor.empty() ? "self" : neighbor);
    return fmt::format("from {} ({})", join(neighbors), fmt::join(paths.attributes, ", "));
}

template <class Map>
std::string described(const Map& map, const typename Map::key_type& key) {
    return map.contains(key) ? describe(map.at(key)) : "";
}

const char* way_between(const std::string& before, const std::string& after) {
    return before.empty()     ? "added"
           : after.empty()    ? "removed"
           : before == "down" ? "up"
           : after == "down"  ? "down"
                              : "changed";
}

} // namespace

void compare_evpn(const NodeSides& node, Differences& found) {
    for (const auto id : keys_of_both(node.before.vnis, node.after.vnis))
        if (const auto was = described(node.before.vnis, id), is = described(node.after.vnis, id); was != is)
            found.push_back(
                named(Aspect::vni, node.name, {std::to_string(id)}, way_between(was, is), was, is));

    const bool sessions_differ = std::ranges::any_of(
        found, [](const Difference& difference) { return difference.change->aspect == Aspect::session; });
    const auto &old_routes = node.before.evpn_routes, &new_routes = node.after.evpn_routes;
    for (const auto& route : keys_of_both(old_routes, new_routes)) {
        const auto was = described(old_routes, route), is = described(new_routes, route);
        if (was == is)
            continue;
        found.push_back(named(Aspect::evpn_route, node.name, {route.name, route.vtep.str()},
                              way_between(was, is), was, is));
        // It is the same route, learned over other sessions.
        if (sessions_differ &&
            or_empty(old_routes, route).attributes == or_empty(new_routes, route).attributes)
            found.back().note = Note::consequence;
    }
}

} // namespace netdryrun::diff
