#include "netdryrun/net/configuration.hpp"
#include "netdryrun/platform/bird/reader.hpp"
#include "netdryrun/platform/json.hpp"

namespace netdryrun::platform::bird {
namespace {

using RoutesByPrefix = std::map<net::Prefix, ListedRoutes>;

// A command costs about as much as listing this many routes.
bool is_worth_listing(const Overview& router, std::size_t lookups) {
    constexpr std::uint64_t listed_per_command = 50, longest_listing = 10'000;
    return lookups > 4 && router.route_count() <= std::min(listed_per_command * lookups, longest_listing);
}

std::string excerpt_of(const ListedRoutes& routes) {
    std::string text;
    for (const auto& route : routes)
        text += fmt::format("{} {}", route.prefix.str(), route.text);
    return text;
}

// BIRD has no BGP table. A route of another protocol stands for the path that it becomes on export.
net::Path own_path(const ListedRoute& route) {
    auto path = route.path;
    path.best = path.usable = true;
    return path;
}

} // namespace

const Overview* Reader::overview_of_routes(const std::string& vrf) {
    if (vrf != net::default_vrf)
        throw Unready("the bird driver reads only the routes of the default VRF");
    return overview();
}

Pending<ListedRoutes> Reader::routes_to(const net::Prefix& prefix, bool shares_listing) {
    ListedRoutes routes;
    if (!shares_listing) {
        const auto* reply = show("route {} table all all", prefix.str());
        if (!reply)
            return std::nullopt;
        routes = parse_routes(*reply, {.has_attributes = true});
        if (std::ranges::any_of(routes, [&](const ListedRoute& route) { return route.prefix != prefix; }))
            not_understood("it is about another prefix");
        return routes;
    }
    for (const auto& table : overview()->tables(prefix.is_v6()).shared()) {
        const auto* reply = dialogue_.ask(birdc(fmt::format("show route table {} all stats", symbol(table))),
                                          Dialogue::Role::overview);
        if (!reply)
            continue;
        const auto& all = reply->digest<RoutesByPrefix>([&] {
            RoutesByPrefix by_prefix;
            for (auto& route : parse_routes(*reply, {.has_attributes = true, .has_totals = true}))
                by_prefix[route.prefix].push_back(std::move(route));
            return by_prefix;
        });
        dialogue_.cite(*reply, [&] { return excerpt_of(or_empty(all, prefix)); });
        std::ranges::copy(or_empty(all, prefix), std::back_inserter(routes));
    }
    return dialogue_.wanted().empty() ? Pending<ListedRoutes>(std::move(routes)) : std::nullopt;
}

bool Reader::operator()(const net::RouteQuery& query) {
    const auto* router = overview_of_routes(query.vrf);
    if (!router)
        return false;
    const bool shares_listing = is_worth_listing(*router, query.lookups);
    const auto listed = routes_to(query.prefix, shares_listing);
    const auto in_kernel = linux_host::read_main_routes(query.prefix, shares_listing, dialogue_);
    if (!listed || !in_kernel)
        return false;
    state_.vrfs[query.vrf][query.prefix].routes = router->state_of(query.prefix, *listed, *in_kernel).routes;
    return true;
}

Pending<std::set<std::string>> Reader::recipients_of(const net::Prefix& prefix, const std::string& source) {
    std::set<std::string> recipients;
    for (const auto& session : overview()->sessions()) {
        const auto family = session.family(net::family_of(prefix));
        if (!family.negotiated || family.sent == 0 || session.vrf != net::default_vrf)
            continue;
        const auto* reply = show("route {} exported {}", prefix.str(), symbol(session.label));
        for (const auto& route : reply ? parse_routes(*reply, {}) : ListedRoutes())
            if (source.empty() || route.source == source)
                recipients.insert(session.interface.empty() ? session.neighbor : session.interface);
    }
    return dialogue_.wanted().empty() ? Pending<std::set<std::string>>(std::move(recipients)) : std::nullopt;
}

bool Reader::operator()(const net::PathQuery& query) {
    const auto* router = overview_of_routes(query.vrf);
    const auto listed = router ? routes_to(query.prefix, false) : std::nullopt;
    if (!listed)
        return false;
    auto paths = router->state_of(query.prefix, *listed, {}).paths;
    if (const auto* selected = router->selected(*listed); selected && selected->protocol != "bgp") {
        const auto recipients = recipients_of(query.prefix, selected->source);
        if (!recipients)
            return false;
        if (!recipients->empty())
            paths.push_back(own_path(*selected));
    }
    state_.vrfs[query.vrf][query.prefix].paths = std::move(paths);
    return true;
}

bool Reader::operator()(const net::RecipientsQuery& query) {
    const auto* router = overview_of_routes(query.vrf);
    const auto listed = router ? routes_to(query.prefix, false) : std::nullopt;
    if (!listed || (!listed->empty() && !store(state_.recipients, recipients_of(query.prefix))))
        return false;
    auto paths = router->state_of(query.prefix, *listed, {}).paths;
    // A static route that goes to nobody counts too, so that the trail leads to the filter that stops it.
    if (const auto* selected = router->selected(*listed);
        selected && selected->protocol != "bgp" &&
        (selected->protocol == "static" || !state_.recipients.empty()))
        paths.push_back(own_path(*selected));
    state_.vrfs[query.vrf][query.prefix].paths = std::move(paths);
    return true;
}

// A session's packets go by the kernel's routes, whatever BIRD has.
bool Reader::operator()(const net::LookupQuery& query) {
    if (query.vrf != net::default_vrf)
        return true;
    const auto* reply = dialogue_.ask({{"ip", "route", "get", query.address.str()}});
    if (reply && contains(reply->errors, "Network is unreachable"))
        state_.unrouted.emplace(query.vrf, query.address);
    return reply != nullptr;
}

} // namespace netdryrun::platform::bird
