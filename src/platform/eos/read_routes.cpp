#include "netdryrun/platform/eos/reader.hpp"

namespace netdryrun::platform::eos {
namespace {

// containerlab's own configuration has it, and it is no part of the network under test.
bool is_management_default(const std::string& vrf, const net::Prefix& prefix, const net::Route& route) {
    return vrf == net::default_vrf && prefix.length() == 0 && !net::is_learned(route.protocol) &&
           parse::leaves_by_management(route);
}

// A VRF that does not route still lists routes.
void add_vrf_routes(const std::string& vrf, Json part, net::Table& table) {
    const bool is_disabled = part.at("routingDisabled").is_true();
    for (const auto& [prefix, state] : parse::routes(part)) {
        auto route = state.routes.front();
        if (is_disabled)
            route.inactive_because = "routing is disabled";
        if (!is_management_default(vrf, prefix, route) &&
            !(route.protocol == "connected" && parse::leaves_by_management(route)))
            add_routes(table, prefix, {route});
    }
}

// The route table shows only the winner, and may hide its protocol.
void add_losers(const net::Routes& offered, net::Routes& routes) {
    const bool has_winner = !routes.empty();
    for (auto route : offered) {
        if (route.active() && has_winner) {
            if (routes.front().protocol == "static")
                routes.front().protocol = route.protocol;
            else if (routes.front().protocol != route.protocol)
                routes.push_back({route.protocol, routes.front().inactive_because, routes.front().next_hops});
            continue;
        }
        if (route.active())
            route.inactive_because = "selected, not installed";
        routes.push_back(std::move(route));
    }
}

bool discards(const net::Route& route) {
    return is_in(net::NextHop{.action = net::NextHop::Action::blackhole}, route.next_hops);
}

} // namespace

const Reply* Reader::show_paths(const std::string& vrf, const net::Prefix& prefix) {
    return show("{} bgp {} vrf {}", ip_word(prefix.is_v6()), prefix.str(), vrf);
}

bool Reader::operator()(const net::RouteQuery& query) {
    const auto* ip = ip_word(query.prefix.is_v6());
    const auto* lookup = show("{} route vrf {} {}", ip, query.vrf, query.prefix.str());
    if (!lookup)
        return false;
    const auto part = vrf_part(*lookup, query.vrf);
    if (part.at("routingDisabled").is_true())
        throw Unready("{} routing is disabled{}", query.prefix.is_v6() ? "IPv6" : "IP",
                      net::in_vrf(query.vrf));
    // It answers with the longest match.
    auto routes = or_empty(parse::routes(part), query.prefix).routes;
    const bool has_management_default = std::erase_if(routes, [&](const net::Route& route) {
                                            return is_management_default(query.vrf, query.prefix, route);
                                        }) > 0;

    const bool is_unnamed = !query.protocol.empty() && !routes.empty() && discards(routes.front());
    const bool is_found = !routes.empty() && net::protocol_matches(query.protocol, routes.front().protocol);
    if (is_unnamed || (query.proves_absence && !is_found)) {
        const auto* rib = show("rib route {} vrf {} {}", ip, query.vrf, query.prefix.str());
        if (!rib)
            return false;
        auto offered = parse::offered_routes(vrf_part(*rib, query.vrf), query.prefix);
        if (has_management_default)
            std::erase_if(offered, [](const net::Route& route) { return route.active(); });
        add_losers(offered, routes);
    }

    // The BGP table proves absence, explains a missing route, and shows whether an installed one is stale.
    const bool is_from_bgp = is_found && routes.front().protocol == "bgp";
    const bool needs_paths = query.proves_absence ? !is_found : is_from_bgp || !query.protocol.empty();
    if (query.involves_bgp() && needs_paths) {
        const auto* entry = show_paths(query.vrf, query.prefix);
        if (!entry)
            return false;
        const bool may_lack_bgp = query.protocol.empty() && !is_from_bgp;
        const auto lacks_bgp = may_lack_bgp ? has_no_bgp_in(query.vrf, *entry) : Pending<bool>(false);
        if (!lacks_bgp)
            return false;
        if (!*lacks_bgp)
            net::reconcile(routes,
                           or_empty(parse::paths(vrf_part(*entry, query.vrf), false), query.prefix).paths);
    }
    state_.vrfs[query.vrf][query.prefix].routes = std::move(routes);
    return true;
}

bool Reader::operator()(const net::PathQuery& query) {
    const auto* entry = show_paths(query.vrf, query.prefix);
    if (entry)
        state_.vrfs[query.vrf][query.prefix].paths =
            or_empty(parse::paths(vrf_part(*entry, query.vrf), query.with_attributes), query.prefix).paths;
    return entry != nullptr;
}

Pending<VrfTables> Reader::all_routes() {
    const auto with_ipv6 = routes_ipv6();
    const auto* ipv4 = show("ip route vrf all");
    const auto* ipv6 = with_ipv6 == true ? show("ipv6 route vrf all") : nullptr;
    if (!with_ipv6 || !ipv4 || (*with_ipv6 && !ipv6))
        return std::nullopt;
    vrf_part(*ipv4, std::string(net::default_vrf));
    VrfTables tables;
    for (const auto* listing : {ipv4, ipv6})
        if (listing)
            for (const auto& [vrf, part] : vrf_parts(*listing))
                add_vrf_routes(vrf, part, tables[vrf]);
    return tables;
}

bool Reader::add_all_paths(bool is_v6, VrfTables& tables) {
    const auto add = [&](const Reply& listing, bool with_communities) {
        VrfTables paths;
        for (const auto& [vrf, part] : vrf_parts(listing))
            paths[vrf] = parse::paths(part, with_communities);
        if (paths.empty())
            not_understood("the BGP table is of no VRF");
        add_paths(tables, paths);
    };
    const auto* detail = show("{} bgp detail vrf all", ip_word(is_v6));
    try {
        if (detail)
            add(*detail, true);
        return detail != nullptr;
    } catch (const Unready& unready) {
        // No recording shows that answer, so not everything rests on it.
        state_.unread_details["communities"] = unready.what();
    }
    const auto* plain = show("{} bgp vrf all", ip_word(is_v6));
    if (plain)
        add(*plain, false);
    return plain != nullptr;
}

bool Reader::operator()(const net::TablesQuery& /*query*/) {
    const auto sessions = all_sessions();
    auto tables = all_routes();
    if (!sessions || !tables)
        return false;
    for (const bool is_v6 : {false, true}) {
        const auto is_configured = [&](const net::Session& session) {
            return session.families.contains(net::unicast_family(is_v6));
        };
        if (std::ranges::any_of(*sessions, is_configured) && !add_all_paths(is_v6, *tables))
            return false;
    }
    state_.vrfs = std::move(*tables);
    state_.unread_tables = other_families(*sessions);
    return true;
}

bool Reader::operator()(const net::PingQuery& query) {
    linux_host::require_answerable(query);
    const net::Prefix target(query.target, query.target.bits());
    const auto* lookup = show("{} route vrf {} {}", ip_word(target.is_v6()), query.vrf, target.str());
    if (!lookup)
        return false;
    for (const auto& [prefix, state] : parse::routes(vrf_part(*lookup, query.vrf))) {
        if (!prefix.contains(query.target) || !parse::leaves_by_management(state.routes.front()))
            continue;
        // A bad source must not pass for a failed ping.
        const auto interfaces = query.source ? linux_host::read_interfaces(dialogue_) : net::Interfaces();
        if (interfaces && query.source && !net::owns(*interfaces, *query.source))
            throw Unready("ping did not run: {} is not an address of the node", query.source->str());
        return interfaces && add(linux_host::not_sent_by_management());
    }

    auto command = cli(fmt::format("ping vrf {} {}{} repeat {}", query.vrf, query.target.str(),
                                   query.source ? " source " + query.source->str() : "", query.count));
    command.waits = Seconds(query.count + 2); // A second for each, and two for the last reply.
    const auto* reply = dialogue_.ask(command);
    // `Cli` passes on neither ping's exit status nor which of its streams said what.
    return reply && add(linux_host::parse_ping({{1, reply->output, reply->output + reply->errors}}, query));
}

} // namespace netdryrun::platform::eos
