#include "netdryrun/platform/bgp_terms.hpp"
#include "netdryrun/platform/srlinux/parse.hpp"

namespace netdryrun::platform::srlinux::parse {
namespace {

std::vector<Json> processes_of(Json instance, const char* protocol) {
    return instance.at("protocols").at(protocol).at("instance").items();
}

std::vector<net::Address> addresses_of(Json entry, std::initializer_list<const char*> keys) {
    std::vector<net::Address> addresses;
    for (const auto* key : keys)
        if (const auto address = net::Address::parse(split(entry[key].text(), '%').front());
            address && !address->is_unspecified())
            addresses.push_back(*address);
    return addresses;
}

void add_ospf_process(const std::string& vrf, Json process, NeighborListing& listing) {
    for (const auto area : process.at("area").items())
        for (const auto interface : area.at("interface").items())
            for (const auto entry : interface["neighbor"].items())
                listing.add({vrf, interface.at("interface-name").text(), entry.at("router-id").text(),
                             addresses_of(entry, {"address"}), entry.at("adjacency-state").text()});
}

} // namespace

NeighborListing ospf_neighbors(const std::string& protocol, const Instances& running,
                               const Instances& heard) {
    NeighborListing listing{protocol};
    std::map<std::pair<std::string, std::string>, std::string> protocols;
    for (const auto& [vrf, instance] : running) {
        for (const auto process : processes_of(instance, "ospf")) {
            const auto version = process.at("version").text();
            if (!is_one_of(version, {"ospf-v2", "ospf-v3"}))
                not_understood("OSPF has the version " + version);
            const auto& own = protocols[{vrf, process.at("name").text()}] =
                version == "ospf-v2" ? "ospf" : "ospf6";
            if (own == protocol)
                listing.vrfs.insert(vrf);
        }
    }
    for (const auto& [vrf, instance] : heard) {
        for (const auto process : processes_of(instance, "ospf")) {
            const auto& own = or_empty(protocols, {vrf, process.at("name").text()});
            if (own.empty())
                not_understood("an OSPF instance has neighbors and no version");
            if (own == protocol)
                add_ospf_process(vrf, process, listing);
        }
    }
    return listing;
}

NeighborListing isis_neighbors(const Instances& running, const Instances& heard) {
    NeighborListing listing{"isis"};
    for (const auto& [vrf, instance] : running)
        if (!processes_of(instance, "isis").empty())
            listing.vrfs.insert(vrf);
    for (const auto& [vrf, instance] : heard)
        for (const auto process : processes_of(instance, "isis"))
            for (const auto interface : process.at("interface").items())
                for (const auto entry : interface["adjacency"].items()) {
                    const auto host = entry["neighbor-hostname"].text();
                    listing.add({vrf, interface.at("interface-name").text(),
                                 host.empty() ? entry.at("neighbor-system-id").text() : host,
                                 addresses_of(entry, {"neighbor-ipv4", "neighbor-ipv6"}),
                                 entry.at("state").text()});
                }
    return listing;
}

NeighborListing bfd_peers(const Instances& heard) {
    NeighborListing listing{"bfd"};
    for (const auto& [vrf, instance] : heard)
        for (const auto entry : instance.at("peer").items()) {
            const auto address = *session_to(entry.at("remote-address").text()).remote_address;
            listing.add({vrf, "", address.str(), {address}, entry.at("session-state").text()});
        }
    return listing;
}

} // namespace netdryrun::platform::srlinux::parse
