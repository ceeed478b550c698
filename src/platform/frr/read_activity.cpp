#include "netdryrun/platform/frr/activity.hpp"
#include "netdryrun/platform/frr/parse.hpp"
#include "netdryrun/platform/frr/reader.hpp"

#include <span>

namespace netdryrun::platform::frr {
namespace {

// "Route updates: 12" counts the changes to what is forwarded by.
std::string forwarding_changes(const Reply& dataplane) {
    for (const auto line : lines(dataplane.output))
        if (const auto parts = words(line); line.starts_with("Route updates:") && parts.size() == 3)
            return std::string(parts[2]);
    throw Unready("{}", dataplane.complaint());
}

// "ospf 00:22:07 00:00:07 00:21:59 14/1 0/0" counts a protocol's additions and deletions in each family, of
// routes that lose to another protocol's too.
std::string offered_changes(const Reply& clients) {
    const auto rows = lines(clients.output);
    if (rows.size() < 3 || !rows.front().starts_with("Name") || !rows.back().starts_with("Routes column"))
        throw Unready("{}", clients.complaint());
    std::string counts;
    for (const auto row : std::span(rows).subspan(2, rows.size() - 3)) {
        const auto parts = words(row);
        if (parts.size() < 3 || !contains(parts.back(), "/") || !contains(parts.end()[-2], "/"))
            not_understood(row);
        counts += fmt::format(" {} {}", parts.end()[-2], parts.back());
    }
    return counts;
}

} // namespace

bool Reader::operator()(const net::ActivityQuery& /*query*/) {
    const auto of = [&](const char* daemon, const char* what) {
        return runs(daemon) ? show("{}", what) : nullptr;
    };
    // The counters come last: what a timer does when it fires between two commands then shows in them.
    auto held_back = read_held_back(dialogue_);
    const auto* ospf_interfaces = of("ospfd", "ip ospf vrf all interface json");
    const auto* ospf_neighbors = of("ospfd", "ip ospf vrf all neighbor json");
    const auto* ospf6_interfaces = of("ospf6d", "ipv6 ospf6 vrf all interface json");
    const auto* ospf6_neighbors = of("ospf6d", "ipv6 ospf6 vrf all neighbor json");
    const auto* isis_interfaces = of("isisd", "isis vrf all interface detail");
    const auto* isis_neighbors = of("isisd", "isis vrf all neighbor detail");
    const auto* bfd_peers = of("bfdd", "bfd peers json");
    const auto* sessions = runs("bgpd") ? dialogue_.ask(all_sessions_command()) : nullptr;
    const auto* clients = show("zebra client summary");
    const auto* dataplane = show("zebra dplane");
    if (!held_back || !dialogue_.wanted().empty())
        return false;

    if (sessions)
        state_.sessions = parse::sessions_of_all_vrfs(Json::of(*sessions));
    if (ospf_neighbors)
        add_ospf(*ospf_interfaces, *ospf_neighbors, state_);
    if (ospf6_neighbors)
        add_ospf6(*ospf6_interfaces, *ospf6_neighbors, state_);
    if (isis_neighbors)
        add_isis(*isis_interfaces, *isis_neighbors, state_);
    if (bfd_peers)
        add_bfd(*bfd_peers, state_);
    std::ranges::move(*held_back, std::back_inserter(state_.underway));
    state_.table_version = forwarding_changes(*dataplane) + offered_changes(*clients);
    state_.has_all_sessions = true;
    return true;
}

} // namespace netdryrun::platform::frr
