#include "netdryrun/diff/parts.hpp"

#include <fmt/format.h>

namespace netdryrun::diff {
namespace {

const net::Path* best_of(const net::Paths& paths) {
    const auto best = std::ranges::find_if(paths, &net::Path::best);
    return best == paths.end() ? nullptr : &*best;
}

std::string describe(const net::Path& path) {
    auto attributes = attributes_of(path);
    Strings parts;
    for (const auto& name : attribute_names())
        if (name != "neighbor" && !is_one_of(attributes[name], {no_value, ""}) && attributes[name] != "igp")
            parts.push_back(name + " " + attributes[name]);
    if (!path.usable || path.stale)
        parts.emplace_back(path.stale ? "stale" : "unusable");
    return fmt::format("from {} ({})", attributes["neighbor"], join(parts));
}

std::string describe(const net::Paths& paths) {
    Strings parts;
    for (const auto& path : paths)
        parts.push_back(describe(path));
    return or_none(join(parts, "; "));
}

std::string describe(const std::vector<net::NextHop>& hops) {
    Strings parts;
    std::ranges::transform(hops, std::back_inserter(parts), &net::NextHop::str);
    return join(parts, " and ");
}

std::string describe(const net::Routes& routes) {
    Strings parts;
    for (const auto& route : routes)
        parts.push_back(fmt::format("{} via {}{}", route.protocol, or_none(describe(route.next_hops)),
                                    route.active() ? "" : " (" + route.inactive_because + ")"));
    return or_none(join(parts, "; "));
}

std::string describe(const net::PrefixState& state) {
    Strings parts;
    if (!state.routes.empty())
        parts.push_back("route " + describe(state.routes));
    if (!state.paths.empty())
        parts.push_back("BGP " + describe(state.paths));
    return parts.empty() ? "absent" : join(parts, "; ");
}

Strings next_hops_in_use(const net::Routes& routes) {
    std::set<std::string> names;
    for (const auto& route : routes)
        for (const auto& hop : route.active() ? route.next_hops : std::vector<net::NextHop>())
            names.insert(!hop.address                   ? hop.str()
                         : hop.address->is_link_local() ? hop.interface
                                                        : hop.address->str());
    return {names.begin(), names.end()};
}

// The paths that share the traffic, by their next hops. Unnumbered neighbors have nothing but their names.
std::multiset<std::string> ecmp_members(const net::Paths& paths, bool with_best) {
    std::multiset<std::string> members;
    for (const auto& path : paths)
        if (path.best ? with_best : path.multipath)
            members.insert(path.next_hops.empty() || path.next_hops.front().is_link_local()
                               ? path.from
                               : path.next_hops.front().str());
    return members;
}

bool is_local(const net::Route& route) {
    return route.protocol == "local";
}

bool lists_own_addresses(const net::NodeState& node) {
    for (const auto& [vrf, table] : node.vrfs)
        for (const auto& [prefix, state] : table)
            if (std::ranges::any_of(state.routes, is_local))
                return true;
    return false;
}

net::Table without_own_addresses(net::Table table) {
    table.change_all([](net::PrefixState& state) { std::erase_if(state.routes, is_local); });
    return table;
}

// An IGP's route to a router's own subnet is never used, and moves with every cost.
net::Routes without_idle_hops(net::Routes routes) {
    const bool is_own = std::ranges::any_of(
        routes, [](auto& route) { return route.active() && route.protocol == "connected"; });
    for (auto& route : routes)
        if (is_own && is_one_of(route.protocol, {"ospf", "ospf6", "isis"}))
            route.next_hops.clear();
    return routes;
}

class PrefixComparer {
public:
    PrefixComparer(const Change& place, const net::PrefixState& before, const net::PrefixState& after,
                   Differences& found)
        : place_(place), before_(before), after_(after), found_(found) {}

    void compare() {
        const auto gained = [](const auto& from, const auto& to) { return from.empty() && !to.empty(); };
        if (gained(before_.routes, after_.routes) || gained(before_.paths, after_.paths))
            add(Aspect::appears, "", describe(before_), describe(after_));
        if (gained(after_.routes, before_.routes) || gained(after_.paths, before_.paths))
            add(Aspect::disappears, "", describe(before_), describe(after_));
        if (!before_.paths.empty() && !after_.paths.empty()) {
            compare_best_paths();
            compare_other_paths();
        }
        if (!before_.routes.empty() && !after_.routes.empty() &&
            unexplained(before_.routes) != unexplained(after_.routes))
            add(Aspect::route, "", describe(before_.routes), describe(after_.routes),
                without_idle_hops(before_.routes) == without_idle_hops(after_.routes) ? Note::harmless
                                                                                      : Note::none);
    }

private:
    void add(Aspect aspect, std::string attribute, std::string before, std::string after,
             Note note = Note::none) {
        auto change = std::make_shared<Change>(
            Change{aspect,
                   place_.node,
                   place_.vrf,
                   {},
                   std::move(attribute),
                   std::move(before),
                   std::move(after),
                   place_.table,
                   aspect == Aspect::route ? next_hops_in_use(after_.routes) : Strings()});
        found_.push_back({.change = std::move(change), .note = note});
    }

    void compare_best_paths() {
        const auto *was = best_of(before_.paths), *is = best_of(after_.paths);
        if (!was || !is)
            return; // With no best path on one side, all its paths are among the others.
        auto old_values = attributes_of(*was), new_values = attributes_of(*is);
        next_hop_changed_ = old_values["next_hop"] != new_values["next_hop"];
        for (const auto& name : attribute_names()) {
            if (old_values[name] == new_values[name] || (name == "neighbor" && next_hop_changed_))
                continue;
            next_hop_changed_ |= name == "neighbor";
            add(Aspect::best_path, name, old_values[name], new_values[name]);
        }
    }

    // The new best path has been accounted for, and so has the fact that the old one lost to it.
    void compare_other_paths() {
        auto was = before_.paths, is = after_.paths;
        if (const auto* best = best_of(after_.paths); best && best_of(before_.paths)) {
            auto predecessor = std::ranges::find_if(
                was, [&](const net::Path& path) { return path.from == best->from && path.best; });
            predecessor =
                predecessor == was.end() ? std::ranges::find(was, best->from, &net::Path::from) : predecessor;
            if (predecessor != was.end())
                was.erase(predecessor);
            std::erase_if(is, [](const net::Path& path) { return path.best; });
        }
        if (describe(was) != describe(is))
            add(Aspect::other_paths, "", describe(was), describe(is));
    }

    // The routes, less what follows from a change in the BGP table that has been reported.
    net::Routes unexplained(net::Routes routes) const {
        const bool bgp_came_or_went = before_.paths.empty() != after_.paths.empty();
        std::erase_if(routes, [&](const net::Route& route) {
            return route.protocol == "bgp" && !route.active() && bgp_came_or_went;
        });
        // A new best path accounts for one member of an ECMP set, and for no other.
        const bool only_best_moved =
            next_hop_changed_ && ecmp_members(before_.paths, false) == ecmp_members(after_.paths, false);
        for (auto& route : routes)
            if (route.protocol == "bgp" && only_best_moved)
                std::ranges::fill(route.next_hops, net::NextHop());
        return routes;
    }

    const Change& place_;
    const net::PrefixState &before_, &after_;
    Differences& found_;
    bool next_hop_changed_ = false;
};

} // namespace

const Strings& attribute_names() {
    static const Strings names{
        "neighbor", "next_hop", "as_path",      "local_pref", "med", "communities", "extended_communities",
        "origin",   "weight",   "aggregator_as"};
    return names;
}

Attributes attributes_of(const net::Path& path) {
    const auto number = [](std::optional<std::uint64_t> value) {
        return value ? std::to_string(*value) : "";
    };
    auto attributes = path.other_attributes;
    attributes["neighbor"] = path.from.empty() ? "self" : path.from;
    attributes["next_hop"] = path.next_hops.empty() ? "" : path.next_hops.front().str();
    attributes["local_pref"] = number(path.local_pref);
    attributes["med"] = number(path.med);
    attributes["communities"] = fmt::format("{}", fmt::join(path.communities, " "));
    attributes["origin"] = lower(attributes["origin"]);
    for (const auto& name : attribute_names())
        attributes[name] = or_none(attributes[name]);
    attributes["as_path"] = path.as_path;
    return attributes;
}

const net::Path* best_path(const Routers& routers, const std::string& node, const std::string& vrf,
                           const net::Prefix& prefix) {
    return best_of(or_empty(routers, node).about(vrf, prefix).paths);
}

// Prefixes share their states, so each pair of states is compared once.
void compare_tables(const Change& place, const net::Table& before, const net::Table& after,
                    Differences& found) {
    std::map<std::pair<const net::PrefixState*, const net::PrefixState*>, Differences> compared;
    const net::PrefixState absent;
    for (auto was = before.begin(), is = after.begin(); was != before.end() || is != after.end();) {
        const bool in_before = was != before.end() && (is == after.end() || was->first <= is->first);
        const bool in_after = is != after.end() && (was == before.end() || is->first <= was->first);
        const auto prefix = in_before ? was->first : is->first;
        const auto& old_state = in_before ? (*was++).second : absent;
        const auto& new_state = in_after ? (*is++).second : absent;
        const auto [known, is_new] = compared.try_emplace({&old_state, &new_state});
        if (is_new && old_state != new_state)
            PrefixComparer(place, old_state, new_state, known->second).compare();
        for (const auto& difference : known->second)
            found.emplace_back(difference).prefix = prefix;
    }
}

void compare_vrfs(const NodeSides& node, Differences& found) {
    // Only some releases list a route for each of the router's addresses. The kernel always had them.
    const bool list_alike = node.before.vrfs.empty() || node.after.vrfs.empty() ||
                            lists_own_addresses(node.before) == lists_own_addresses(node.after);
    for (const auto& vrf : keys_of_both(node.before.vrfs, node.after.vrfs)) {
        const Change place{.node = node.name, .vrf = vrf};
        const auto &was = or_empty(node.before.vrfs, vrf), &is = or_empty(node.after.vrfs, vrf);
        if (list_alike)
            compare_tables(place, was, is, found);
        else
            compare_tables(place, without_own_addresses(was), without_own_addresses(is), found);
    }
}

} // namespace netdryrun::diff
