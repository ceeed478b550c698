#include "netdryrun/diff/offered_routes.hpp"

#include <deque>

namespace netdryrun::diff {
namespace {

struct StockRoute {
    std::string_view kind, prefix, as_path;
};

// A bogon comes whole and in part, as a list's entry can miss either, and as a private AS number. The
// documentation ranges are not among them: labs use those for real networks. No packet is sent to any of
// these.
constexpr StockRoute stock_routes[]{
    {"bogon", "10.0.0.0/8"},
    {"bogon", "10.213.77.0/24"},
    {"bogon", "100.111.77.0/24"},
    {"bogon", "169.254.77.0/24"},
    {"bogon", "172.16.0.0/12"},
    {"bogon", "172.29.77.0/24"},
    {"bogon", "192.168.0.0/16"},
    {"bogon", "192.168.213.0/24"},
    {"bogon", "45.76.1.0/24", "64999"},
    {"bogon", "2a0f:7700:1::/48", "64999"},
    {"bogon", "fc00::/7"},
    {"bogon", "fd77:213:77::/48"},
    {"too_long", "45.77.1.0/25"},
    {"too_long", "45.77.2.1/32"},
    {"too_long", "2a0f:7701::/49"},
    {"too_long", "2a0f:7701:1::/64"},
    {"too_long", "2a0f:7701:2::1/128"},
    {"stranger", "45.78.0.0/16"},
    {"stranger", "45.79.1.0/24"},
    {"stranger", "45.79.2.0/24", "2914 3333"},
    {"stranger", "2a0f:7702::/32"},
    {"stranger", "2a0f:7703:1::/48"},
    {"stranger", "2a0f:7703:2::/48", "2914 3333"},
};

// Nobody is expected to accept a longer one.
int longest_routable(bool is_v6) {
    return is_v6 ? 48 : 24;
}

net::Prefix last_part_of(net::Prefix prefix, int length) {
    while (prefix.length() < length)
        prefix = net::Prefix(prefix.address(), prefix.length() + 1).next().value();
    return prefix;
}

std::uint64_t as_number_of(const net::NodeState& router) {
    const auto session = std::ranges::find(router.sessions, net::default_vrf, &net::Session::vrf);
    return session == router.sessions.end() ? 0 : session->local_as;
}

const net::Table& main_table_of(const net::NodeState& router) {
    return or_empty(router.vrfs, std::string(net::default_vrf));
}

} // namespace

std::vector<net::Prefix> RouteChooser::originated(bool is_v6, const AsTest& is_wanted) const {
    std::set<net::Prefix> found;
    for (const auto& [node, router] : *labs_.front()) {
        if (!is_wanted(as_number_of(router)))
            continue;
        for (const auto& [prefix, state] : main_table_of(router))
            if (prefix.is_v6() == is_v6 && prefix.length() > 0 && prefix.length() < prefix.address().bits() &&
                std::ranges::any_of(state.paths, [](const net::Path& path) { return path.from.empty(); }))
                found.insert(prefix);
    }
    std::vector sorted(found.begin(), found.end());
    std::ranges::stable_sort(sorted, {}, &net::Prefix::length);
    return sorted;
}

std::vector<net::Prefix> RouteChooser::originated_by_as_of(const std::string& node, bool is_v6) const {
    const auto own = as_number_of(or_empty(*labs_.front(), node));
    return originated(is_v6, [own](std::uint64_t number) { return number == own; });
}

bool RouteChooser::is_unused(const net::Prefix& prefix) const {
    return std::ranges::all_of(labs_, [&](const Routers* lab) {
        return std::ranges::none_of(
            *lab, [&](const auto& entry) { return main_table_of(entry.second).contains(prefix); });
    });
}

OfferedRoutes RouteChooser::for_policy(const std::string& neighbor,
                                       const std::set<std::uint64_t>& receivers) const {
    constexpr std::size_t most_of_a_kind = 2;
    OfferedRoutes routes;
    const auto add = [&](std::string_view kind, const net::Prefix& prefix) {
        if (std::ranges::find(routes, prefix, &OfferedRoute::prefix) == routes.end())
            routes.push_back({std::string(kind), prefix});
    };
    const auto add_part = [&](std::string_view kind, const net::Prefix& whole, int length) {
        if (const auto part = last_part_of(whole, length); is_unused(part))
            add(kind, part);
    };
    const auto a_few = [&](std::vector<net::Prefix> prefixes) {
        while (prefixes.size() > most_of_a_kind)
            prefixes.pop_back();
        return prefixes;
    };
    const auto own_as = as_number_of(or_empty(*labs_.front(), neighbor));
    for (const bool is_v6 : {false, true}) {
        add("default", net::Prefix({.is_v6 = is_v6}, 0));
        for (const auto receiver : receivers) {
            for (const auto& prefix :
                 a_few(originated(is_v6, [&](auto number) { return number == receiver; }))) {
                add("own", prefix);
                add_part("own", prefix, prefix.length() + 1);
                if (const int usual = longest_routable(is_v6); prefix.length() + 1 < usual)
                    add_part("own", prefix, usual);
            }
        }
        const auto is_third_party = [&](auto number) {
            return number != own_as && !receivers.contains(number);
        };
        for (const auto& prefix : a_few(originated(is_v6, is_third_party)))
            add("stranger", prefix);
        for (const auto& prefix : a_few(originated_by_as_of(neighbor, is_v6)))
            add_part("too_long", prefix, std::max(prefix.length(), longest_routable(is_v6)) + 1);
    }
    for (const auto& [kind, text, as_path] : stock_routes)
        if (const auto prefix = net::Prefix::parse(text).value(); is_unused(prefix))
            routes.push_back(
                {std::string(kind), prefix, std::string(as_path), {}, kind == "stranger" && as_path.empty()});
    for (const bool is_v6 : {false, true})
        add_tagged(neighbor, is_v6, routes);
    return routes;
}

std::vector<net::Prefix> RouteChooser::parts_for(const std::string& neighbor, bool is_v6, int longest,
                                                 std::size_t most) const {
    std::vector<net::Prefix> parts;
    const auto own = originated_by_as_of(neighbor, is_v6);
    for (std::deque wholes(own.begin(), own.end()); !wholes.empty(); wholes.pop_front()) {
        if (wholes.front().length() >= longest)
            continue;
        const net::Prefix lower(wholes.front().address(), wholes.front().length() + 1);
        for (const auto& half : {lower, lower.next().value()}) {
            if (parts.size() < most && is_unused(half)) {
                parts.push_back(half);
                wholes.push_back(half);
            }
        }
    }
    return parts;
}

std::vector<net::Prefix> RouteChooser::strangers_from(const net::Prefix& first, std::size_t count) const {
    std::vector<net::Prefix> strangers;
    for (std::optional next = first; next && strangers.size() < count; next = next->next())
        if (is_unused(*next))
            strangers.push_back(*next);
    return strangers;
}

// Each community that BEFORE's policies act on, on a route for each of the filters that it may have to pass.
void RouteChooser::add_tagged(const std::string& neighbor, bool is_v6, OfferedRoutes& routes) const {
    constexpr std::size_t most_tags = 32;
    std::set<Strings> tags;
    for (const auto& [node, router] : *labs_.front())
        if (router.configuration)
            for (const auto& [name, entries] : router.configuration->policies.lists)
                for (const auto& entry : entries)
                    if (name.is_about_communities() && !entry.communities.empty() && tags.size() < most_tags)
                        tags.insert(entry.communities);
    const auto first_stranger = net::Prefix::parse(is_v6 ? "2a0f:7704::/48" : "45.80.0.0/24").value();
    for (const auto& prefixes : {strangers_from(first_stranger, tags.size()),
                                 parts_for(neighbor, is_v6, longest_routable(is_v6), tags.size())}) {
        auto tag = tags.begin();
        for (const auto& prefix : prefixes)
            if (std::ranges::find(routes, prefix, &OfferedRoute::prefix) == routes.end())
                routes.push_back({"tagged", prefix, "", *tag++});
    }
}

OfferedRoutes RouteChooser::flood(const std::string& neighbor, bool is_v6, std::size_t count) const {
    const auto first = net::Prefix::parse(is_v6 ? "2a0e::/48" : "48.0.0.0/24").value();
    OfferedRoutes routes;
    for (const auto& prefixes :
         {strangers_from(first, count), parts_for(neighbor, is_v6, first.address().bits(), count)})
        for (const auto& prefix : prefixes)
            routes.push_back({"flood", prefix});
    return routes;
}

std::size_t flood_size(std::uint64_t limit) {
    constexpr std::uint64_t growth = 10, least = 1000, most = 10'000;
    return std::clamp(growth * limit, least, most) + 1;
}

} // namespace netdryrun::diff
