#include "netdryrun/platform/linux/link_extras.hpp"

#include "netdryrun/net/address.hpp"

#include <set>

namespace netdryrun::platform::linux_host {
namespace {

std::string_view word_after(std::string_view keyword, const std::vector<std::string_view>& parts) {
    const auto found = std::ranges::find(parts, keyword);
    return parts.end() - found > 1 ? found[1] : "";
}

// BusyBox does not print who added a route, so there it is told by its shape.
bool is_added_by_hand(const std::vector<std::string_view>& route, const std::set<net::Prefix>& own_networks,
                      bool shows_origins) {
    const auto origin = word_after("proto", route);
    const bool has_routers_metric = word_after("metric", route) == "20";
    if (shows_origins)
        return origin.empty() || (origin == "static" && !has_routers_metric);
    const auto destination = net::Prefix::parse(route[0]);
    const bool is_connected = !is_in("via", route) && destination && own_networks.contains(*destination);
    return !is_connected && !has_routers_metric && word_after("table", route) != "local" &&
           !is_in("expires", route) &&
           !is_one_of(route[0], {"fe80::/64", "ff00::/8", "multicast", "local", "broadcast", "anycast"});
}

} // namespace

Command list_extras(const std::string& interface) {
    return Command::shell(shell_line({"ip", "-o", "addr", "show", "dev", interface}) +
                          " && ip -4 route show table all && echo -6 && ip -6 route show table all");
}

std::vector<Strings> commands_to_restore(const std::string& interface, std::string_view listing) {
    std::vector<Strings> addresses, direct_routes, other_routes;
    std::set<net::Prefix> own_networks;
    const bool shows_origins = contains(listing, " proto ");
    std::string family = "-4";
    // The next hops of a multipath route have lines of their own. Such a route outlives one of its links.
    for (const auto line : lines(listing)) {
        const auto parts = words(line);
        if (line == "-6") {
            family = line;
        } else if (parts.size() > 3 && is_one_of(parts[2], {"inet", "inet6"})) {
            if (const auto network =
                    net::Prefix::parse(is_in("peer", parts) ? word_after("peer", parts) : parts[3]))
                own_networks.insert(*network);
            const bool is_automatic =
                contains(line, "dynamic") || (parts[3].starts_with("fe80") && contains(parts[3], "ff:fe"));
            if (parts[2] == "inet6" && !is_automatic)
                addresses.push_back({"ip", "-6", "addr", "add", std::string(parts[3]), "dev", interface});
        } else if (word_after("dev", parts) == interface && parts[0] != "nexthop" &&
                   is_added_by_hand(parts, own_networks, shows_origins)) {
            Strings command{"ip", family, "route", "add"};
            command.insert(command.end(), parts.begin(), parts.end());
            std::erase(command, "linkdown");
            (is_in("via", parts) ? other_routes : direct_routes).push_back(std::move(command));
        }
    }
    addresses.insert(addresses.end(), direct_routes.begin(), direct_routes.end());
    addresses.insert(addresses.end(), other_routes.begin(), other_routes.end());
    return addresses;
}

} // namespace netdryrun::platform::linux_host
