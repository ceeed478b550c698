#include "netdryrun/platform/frr/parse.hpp"
#include "netdryrun/platform/frr/reader.hpp"
#include "netdryrun/platform/json.hpp"

namespace netdryrun::platform::frr {
namespace {

net::Address vtep_in(Json address) {
    if (!address.address())
        not_understood("a VTEP has no address");
    return *address.address();
}

// FRR 8 prints nothing at all where FRR 10 prints an empty object.
Json evpn_answer(const Reply& reply) {
    return reply.status == 0 && trim(reply.output).empty() ? Json() : Json::of(reply);
}

// A VTEP that is known only by its hosts' addresses has "-" for its way of flooding. It gets no broadcasts.
bool is_flooded_to(std::string_view way) {
    return way != "-";
}

// "  10.0.0.2 flood: HER". FRR 8 has that only in its text.
void drop_unflooded(const Reply& text, net::Vni& vni) {
    std::set<net::Address> flooded;
    if (!contains(text.output, "Number of MACs"))
        throw Unready("{}", text.complaint());
    for (const auto line : lines(text.output))
        if (const auto parts = words(line);
            parts.size() == 3 && parts[1] == "flood:" && is_flooded_to(parts[2]))
            flooded.insert(net::Address::parse(parts[0]).value_or(net::Address()));
    std::erase_if(vni.remote_vteps, [&](const net::Address& vtep) { return !flooded.contains(vtep); });
}

net::Vni layer_2_vni(Json entry, const net::Ports& ports) {
    net::Vni vni;
    const auto interface = entry["vxlanInterface"].text();
    if (const auto& port = or_empty(ports, interface); !port.has_carrier)
        vni.down_because = fmt::format("its interface {} is down", interface);
    else if (port.joined_to.empty())
        vni.down_because = fmt::format("its interface {} is in no bridge", interface);
    // FRR 8 has the list under the name of the count.
    if (const auto count = entry["numRemoteVteps"]; count.is_list())
        std::ranges::transform(count.items(), std::inserter(vni.remote_vteps, vni.remote_vteps.end()),
                               vtep_in);
    else if (count.number().value_or(0) != entry["remoteVteps"].items().size())
        not_understood("the remote VTEPs are not listed");
    for (const auto vtep : entry["remoteVteps"].items())
        if (is_flooded_to(vtep["flood"].text()))
            vni.remote_vteps.insert(vtep_in(vtep.at("ip")));
    return vni;
}

net::Vni layer_3_vni(Json entry, Json next_hops) {
    net::Vni vni{entry.at("state").text() == "Up" ? "" : "its interfaces are missing or down", {}};
    for (const auto& [key, next_hop] : next_hops.members())
        if (next_hop.is_object())
            vni.remote_vteps.insert(vtep_in(next_hop.at("nexthopIp")));
    return vni;
}

std::string route_name(Json route, Json path) {
    enum Type : std::uint64_t { discovery = 1, host, flood, segment, prefix };
    const auto labels = path[path["vni"] ? "vni" : "VNI"].text();
    switch (*route.at("routeType").number()) {
    case discovery:
        return "discovery " + route.at("esi").text();
    case host: // Its second label, if any, is that of the VRF.
        return "hosts " + std::string(split(labels, '/').front());
    case flood:
        return "flood " + path.at("pmsi").at("label").text();
    case segment:
        return "segment " + route.at("esi").text();
    case prefix:
        return fmt::format("prefix {}/{}", route.at("ip").text(), route.at("ipLen").text());
    default:
        not_understood("an EVPN route is of an unknown type");
    }
}

void add_evpn_path(Json route, Json entry, net::EvpnRoutes& routes) {
    for (const auto& path : parse::paths({entry})) {
        if (path.next_hops.empty())
            not_understood("an EVPN route has no VTEP");
        auto& [attributes, neighbors] = routes[{route_name(route, entry), path.next_hops.front()}];
        neighbors.insert(path.from);
        attributes.insert(path.communities.begin(), path.communities.end());
        // The others are about MAC addresses and their moves.
        for (const auto community : words(or_empty(path.other_attributes, "extended_communities")))
            if (community.starts_with("RT:") || community.starts_with("SoO:") || community.starts_with("ET:"))
                attributes.emplace(community);
        for (const auto& [name, value] : {std::pair{"local_pref", path.local_pref}, {"med", path.med}})
            if (value)
                attributes.insert(fmt::format("{} {}", name, *value));
        if (!path.usable)
            attributes.emplace("unusable");
    }
}

} // namespace

bool Reader::operator()(const net::EvpnRoutesQuery& /*query*/) {
    const auto* reply = show("bgp l2vpn evpn route detail json");
    if (!reply)
        return false;
    for (const auto& [distinguisher, routes] : evpn_answer(*reply).members())
        for (const auto& [key, route] : (routes.is_object() ? routes : Json()).members())
            for (const auto paths : (route.is_object() ? route.at("paths") : Json()).items())
                for (const auto path : paths.is_list() ? paths.items() : std::vector{paths})
                    add_evpn_path(route, path, state_.evpn_routes);
    return true;
}

bool Reader::operator()(const net::VniQuery& query) {
    const auto* reply = show("evpn vni {} json", query.vni);
    if (!reply)
        return false;
    const auto entry = evpn_answer(*reply);
    if (!entry || entry.is_empty_object())
        return true;
    if (entry.at("vni").number() != query.vni)
        not_understood("it is about another VNI");
    if (entry.at("type").text() == "L3") {
        const auto* next_hops = show("evpn next-hops vni {} json", query.vni);
        if (next_hops)
            state_.vnis[query.vni] = layer_3_vni(entry, evpn_answer(*next_hops));
        return next_hops != nullptr;
    }
    const auto ports = linux_host::read_ports(dialogue_);
    const auto* text = entry["numRemoteVteps"].is_list() ? show("evpn vni {}", query.vni) : nullptr;
    if (!ports || (!text && entry["numRemoteVteps"].is_list()))
        return false;
    auto& vni = state_.vnis[query.vni] = layer_2_vni(entry, *ports);
    if (text)
        drop_unflooded(*text, vni);
    return true;
}

bool Reader::operator()(const net::AllVnisQuery& /*query*/) {
    const auto* reply = show("evpn vni json");
    if (!reply)
        return false;
    bool is_complete = true;
    for (const auto& [key, entry] : evpn_answer(*reply).members())
        is_complete &= (*this)(net::VniQuery{*entry.at("vni").number()});
    return is_complete;
}

} // namespace netdryrun::platform::frr
