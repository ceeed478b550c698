#include "netdryrun/platform/junos/reader.hpp"

namespace netdryrun::platform::junos {
namespace {

std::vector<const Element*> instances_in(const Reply& reply) {
    const auto& listing = root(reply, "instance-information");
    listing.at("instance-core");
    return listing.all("instance-core");
}

// As Linux has it: eth1 for eth1.0.
std::string without_first_unit(const std::string& interface) {
    return interface.ends_with(".0") ? interface.substr(0, interface.size() - 2) : interface;
}

} // namespace

const Element* Reader::instance(const std::string& vrf) {
    const auto* reply = show("route instance");
    if (!reply)
        return nullptr;
    for (const auto* each : instances_in(*reply))
        if (each->at("instance-name").text == parse::instance_of(vrf))
            return each;
    throw Unready("routing instance {} does not exist", vrf);
}

Pending<std::map<std::string, std::string>> Reader::vrfs_of_interfaces() {
    const auto is_users = [](const Element* each) {
        const auto& name = each->at("instance-name").text;
        return name != "master" && !parse::is_internal(name);
    };
    const auto* reply = show("route instance");
    if (reply && std::ranges::any_of(instances_in(*reply), is_users))
        reply = show("route instance detail");
    if (!reply)
        return std::nullopt;
    std::map<std::string, std::string> vrfs;
    for (const auto* each : instances_in(*reply))
        for (const auto* interface : each->all("instance-interface"))
            if (is_users(each))
                vrfs[without_first_unit(interface->at("interface-name").text)] =
                    each->at("instance-name").text;
    return vrfs;
}

Pending<NeighborListing> Reader::neighbors_of(const std::string& protocol, const std::string& vrf) {
    const auto* reply = protocol == "ospf"    ? show("ospf neighbor instance all detail")
                        : protocol == "ospf6" ? show("ospf3 neighbor instance all")
                        : protocol == "bfd"   ? show("bfd session detail")
                        : is_master(vrf)      ? show("isis adjacency")
                                              : show("isis adjacency instance {}", vrf);
    return reply ? Pending<NeighborListing>(parse::neighbors(*reply, protocol, vrf)) : std::nullopt;
}

bool Reader::operator()(const net::ActivityQuery& /*query*/) {
    const std::string master(net::default_vrf);
    const auto* peers = all_peers();
    std::vector listings{neighbors_of("ospf", master), neighbors_of("bfd", master)};
    const auto* routes = show_route("");
    if (!routes)
        return false;
    // OSPFv3 has a route for its multicast group, and IS-IS a table for its own address.
    for (const auto* table : routes->all("route-table")) {
        const auto& name = table->at("table-name").text;
        if (name == "iso.0" || name.ends_with(".iso.0"))
            listings.push_back(neighbors_of(
                "isis", name == "iso.0" ? master : parse::vrf_of(name.substr(0, name.size() - 6))));
    }
    const auto tables = parse::tables(*routes);
    const auto is_ospf3 = [](const auto& entry) {
        const auto& group = or_empty(entry.second, *net::Prefix::parse("ff02::5/128"));
        return !group.routes.empty();
    };
    if (std::ranges::any_of(tables, is_ospf3))
        listings.push_back(neighbors_of("ospf6", master));
    if (!dialogue_.wanted().empty())
        return false;
    state_.sessions = parse::sessions(*peers);
    std::ranges::move(parse::unsent_updates(*peers), std::back_inserter(state_.underway));
    for (const auto& listing : listings)
        note_activity(listing.value(), state_);
    state_.table_version = version_of_routes(tables);
    state_.has_all_sessions = true;
    return true;
}

bool Reader::operator()(const net::AdjacencyQuery& query) {
    auto asked = query;
    asked.vrf = parse::vrf_of(query.vrf);
    auto listing = neighbors_of(query.protocol, asked.vrf);
    if (!listing)
        return false;
    state_.igp = adjacencies_for(asked, query.interface, *listing);
    if (query.protocol != "bfd" && (query.interface.empty() || state_.igp.has_interface))
        return true;

    const auto vrfs = vrfs_of_interfaces();
    if (!instance(query.vrf) || !vrfs)
        return false;
    const auto is_elsewhere = [&](const std::string& interface) {
        const auto& vrf = or_empty(*vrfs, without_first_unit(interface));
        return !interface.empty() && (vrf.empty() ? !is_master(asked.vrf) : vrf != asked.vrf);
    };
    if (query.protocol == "bfd")
        std::erase_if(state_.igp.neighbors, [&](const auto& peer) { return is_elsewhere(peer.interface); });
    if (!query.interface.empty() && !state_.igp.has_interface) {
        const auto ports = linux_host::read_ports(dialogue_);
        if (!ports)
            return false;
        state_.igp.has_interface = ports->contains(without_first_unit(query.interface));
    }
    state_.igp.has_interface &= !is_elsewhere(query.interface);
    return true;
}

const Element* Reader::software() {
    const auto* reply = show("version");
    if (!reply)
        return nullptr;
    const auto& engines = document(*reply)["multi-routing-engine-results"];
    return engines ? &engines.at("multi-routing-engine-item").at("software-information")
                   : &root(*reply, "software-information");
}

bool Reader::operator()(const net::RouterNamesQuery& /*query*/) {
    const auto* version = software();
    const auto* instances = show("route instance detail");
    if (!version || !instances)
        return false;
    for (const auto* each : instances_in(*instances))
        if (const auto& id = (*each)["router-id"].text; !is_one_of(id, {"", "0.0.0.0"}))
            state_.router_names.insert(id);
    state_.router_names.insert(version->at("host-name").text);
    return true;
}

bool Reader::operator()(const net::SoftwareQuery& /*query*/) {
    const auto* version = software();
    if (version)
        state_.software = "Junos " + one_line(version->at("junos-version").text);
    return version != nullptr;
}

} // namespace netdryrun::platform::junos
