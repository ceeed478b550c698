#include "netdryrun/platform/srlinux/reader.hpp"

namespace netdryrun::platform::srlinux {

Pending<Json> Reader::route_rows(const std::string& instance, bool is_v6, const std::string& prefix) {
    const auto family = net::unicast_family(is_v6);
    return state(
        instance,
        fmt::format("route-table {} route {} id * route-type * route-owner * origin-network-instance *",
                    family, prefix),
        {"route-table", family, "route"});
}

// False while a reply is awaited.
bool Reader::add_next_hops(const std::string& instance, Json row, net::Route& route) {
    if (!route.active())
        return true;
    const auto leaked_from = row["next-hop-group-network-instance"];
    const auto owner = leaked_from ? parse::instance_name(leaked_from) : instance;
    const auto* groups = info(owner, "route-table next-hop-group *");
    const auto* hops = info(owner, "route-table next-hop *");
    if (!groups || !hops)
        return false;
    route.next_hops = parse::next_hops(row, parse::indexed(*groups, {"route-table", "next-hop-group"}),
                                       parse::indexed(*hops, {"route-table", "next-hop"}));
    return true;
}

bool Reader::read_routes(const net::RouteQuery& query, bool with_next_hops) {
    const auto rows = route_rows(query.vrf, query.prefix.is_v6(), query.prefix.str());
    // A BGP path that loses to another protocol is missing from the route table.
    const auto paths = query.involves_bgp() ? paths_for({query.vrf, query.prefix}) : net::Paths{};
    if (!rows || !paths)
        return false;
    net::Routes routes;
    for (const auto row : rows->items()) {
        if (parse::prefix_of(row, query.prefix.is_v6()) != query.prefix)
            continue;
        routes.push_back(parse::route(row));
        if (with_next_hops && !add_next_hops(query.vrf, row, routes.back()))
            return false;
    }
    net::reconcile(routes, *paths);
    state_.vrfs[query.vrf][query.prefix].routes = std::move(routes);
    return true;
}

bool Reader::operator()(const net::PathQuery& query) {
    return store(state_.vrfs[query.vrf][query.prefix].paths, paths_for(query));
}

Pending<net::Paths> Reader::paths_for(const net::PathQuery& query) {
    const auto family = net::unicast_family(query.prefix.is_v6());
    const auto rows = state(query.vrf,
                            fmt::format("bgp-rib afi-safi {0} {0} local-rib route {1} neighbor * "
                                        "origin-protocol * path-id *",
                                        family, query.prefix.str()),
                            {"bgp-rib", "afi-safi", family, "local-rib", "route"});
    if (!rows)
        return std::nullopt;
    net::Paths paths;
    for (const auto row : rows->items()) {
        if (row.at("prefix").prefix() != query.prefix || !parse::is_accepted(row))
            continue;
        paths.push_back(parse::path(row));
        if (!query.with_attributes || !paths.back().best)
            continue;
        const auto* reply =
            info(query.vrf, fmt::format("bgp-rib attr-sets attr-set {}", *row.at("attr-id").number()));
        if (!reply)
            return std::nullopt;
        auto set = Json::of(*reply);
        if (set["network-instance"])
            for (const auto entry : parse::descend(set, {"bgp-rib", "attr-sets", "attr-set"}).items())
                set = entry;
        if (!read_attributes(query.vrf, set, paths.back()))
            return std::nullopt;
    }
    return paths;
}

// False while a reply is awaited.
bool Reader::read_attributes(const std::string& instance, Json set, net::Path& path) {
    parse::read_attributes(set, path);
    if (path.local_pref || path.from.empty())
        return true;
    // An eBGP path without one takes its neighbor's local preference.
    const auto neighbors = bgp_neighbors(instance);
    for (const auto neighbor : neighbors.value_or(Json()).items())
        if (parse::neighbor_of(neighbor, "peer-address") == path.from)
            path.local_pref = neighbor["local-preference"].number();
    return neighbors.has_value();
}

bool Reader::add_all_routes(const std::string& instance, bool is_v6, net::Table& table) {
    const auto rows = route_rows(instance, is_v6, "*");
    for (const auto row : rows.value_or(Json()).items()) {
        auto route = parse::route(row);
        if (!add_next_hops(instance, row, route))
            return false;
        add_routes(table, parse::prefix_of(row, is_v6), {route});
    }
    return rows.has_value();
}

bool Reader::add_all_paths(const std::string& instance, bool is_v6, net::Table& table) {
    const auto local = rib(instance, net::unicast_family(is_v6), "local-rib");
    const auto* sets = info(instance, "bgp-rib attr-sets attr-set *");
    if (!local || !sets)
        return false;
    for (const auto row : (*local)["route"].items()) {
        if (!parse::is_accepted(row))
            continue;
        auto path = parse::path(row);
        const auto set =
            parse::entry_of(parse::indexed(*sets, {"bgp-rib", "attr-sets", "attr-set"}), row.at("attr-id"));
        if (!read_attributes(instance, set, path))
            return false;
        add_paths(table, *row.at("prefix").prefix(), {path});
    }
    return true;
}

bool Reader::operator()(const net::TablesQuery& /*query*/) {
    const auto names = instances();
    const auto sessions = all_sessions();
    if (!names || !sessions)
        return false;
    VrfTables tables;
    for (const auto& name : *names) {
        for (const bool is_v6 : {false, true}) {
            const auto carries = [&](const net::Session& session) {
                return session.vrf == name && session.family(net::unicast_family(is_v6)).negotiated;
            };
            add_all_routes(name, is_v6, tables[name]);
            if (std::ranges::any_of(*sessions, carries))
                add_all_paths(name, is_v6, tables[name]);
        }
    }
    if (!dialogue_.wanted().empty())
        return false;
    state_.vrfs = std::move(tables);
    state_.unread_tables = other_families(*sessions);
    return true;
}

} // namespace netdryrun::platform::srlinux
