#include "netdryrun/platform/frr/activity.hpp"
#include "netdryrun/platform/frr/reader.hpp"
#include "netdryrun/platform/json.hpp"

namespace netdryrun::platform::frr {
namespace {

// Routers that stay at 2-Way exchange routes through a designated one. With none, they exchange nothing.
void demand_designated_router(std::vector<net::IgpNeighbor>& neighbors) {
    for (auto& neighbor : neighbors)
        neighbor.is_up &= std::ranges::any_of(neighbors, [&](const net::IgpNeighbor& other) {
            return other.interface == neighbor.interface && other.state == "Full";
        });
}

// A BFD peer can be configured by its address alone.
void find_interfaces(std::vector<net::IgpNeighbor>& peers, const net::Interfaces& interfaces) {
    for (auto& peer : peers)
        for (const auto& interface : interfaces)
            for (const auto& [address, network] : interface.addresses)
                if (peer.interface.empty() && network.contains(peer.addresses.at(0)))
                    peer.interface = interface.name;
}

} // namespace

bool Reader::operator()(const net::AdjacencyQuery& query) {
    const auto in_vrf = scope(query.vrf);
    const Reply *interfaces = nullptr, *neighbors = nullptr;
    Pending<net::Interfaces> addresses;
    if (query.protocol == "ospf") {
        interfaces = show("ip ospf vrf all interface json");
        neighbors = show("ip ospf vrf all neighbor json");
    } else if (query.protocol == "ospf6") {
        interfaces = show("ipv6 ospf6{} interface json", in_vrf);
        neighbors = show("ipv6 ospf6{} neighbor json", in_vrf);
    } else if (query.protocol == "isis") {
        interfaces = show("isis{} interface detail", in_vrf);
        neighbors = show("isis{} neighbor detail", in_vrf);
    } else {
        neighbors = show("bfd peers json");
        addresses = linux_host::read_interfaces(dialogue_);
    }
    const auto* link =
        query.interface.empty() ? nullptr : show("interface {} vrf {} json", query.interface, query.vrf);
    if (!vrf_exists(query.vrf) || !dialogue_.wanted().empty())
        return false;

    net::NodeState router;
    if (query.protocol == "bfd")
        add_bfd(*neighbors, router);
    else
        (query.protocol == "ospf"    ? add_ospf
         : query.protocol == "ospf6" ? add_ospf6
                                     : add_isis)(*interfaces, *neighbors, router);
    auto& found = router.igp.neighbors;
    std::erase_if(found,
                  [&](const auto& neighbor) { return !neighbor.vrf.empty() && neighbor.vrf != query.vrf; });
    if (query.protocol.starts_with("ospf"))
        demand_designated_router(found);
    if (addresses)
        find_interfaces(found, *addresses);
    state_.igp.neighbors = std::move(found);
    // One that is only configured has no index.
    state_.igp.has_interface = link && Json::of(*link)[query.interface]["index"].number() > 0U;
    return true;
}

bool Reader::operator()(const net::RouterNamesQuery& /*query*/) {
    const auto settings = read_settings("", "hostname | net |(ip | ospf | ospf6 | )?router-id ", dialogue_);
    if (!settings)
        return false;
    for (const auto line : *settings) {
        const auto parts = words(line);
        // The system ID comes before the last byte: 49.0001.0000.0000.0001.00
        const auto groups = split(parts.empty() ? "" : parts.back(), '.');
        if (line.starts_with(" net ") && groups.size() > 4)
            state_.router_names.insert(fmt::format("{}", fmt::join(groups.end() - 4, groups.end() - 1, ".")));
        else if (parts.size() > 1)
            state_.router_names.emplace(parts.back());
    }
    if (state_.router_names.empty())
        not_understood("the router has no host name");
    return true;
}

} // namespace netdryrun::platform::frr
