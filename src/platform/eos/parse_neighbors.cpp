#include "netdryrun/platform/bgp_terms.hpp"
#include "netdryrun/platform/eos/parse.hpp"

namespace netdryrun::platform::eos::parse {
namespace {

std::vector<net::Address> addresses_among(std::initializer_list<Json> values) {
    std::vector<net::Address> addresses;
    for (const auto value : values)
        if (const auto address = net::Address::parse(value.text()); address && !address->is_unspecified())
            addresses.push_back(*address);
    return addresses;
}

void add_ospf(const std::string& vrf, Json part, NeighborListing& listing) {
    const auto* key = listing.protocol == "ospf" ? "ospfNeighborEntries" : "ospf3NeighborEntries";
    for (const auto& [number, instance] : part.at("instList").members()) {
        listing.vrfs.insert(vrf);
        for (const auto entry : instance.at(key).items())
            listing.add({vrf, entry.at("interfaceName").text(), entry.at("routerId").text(),
                         addresses_among({entry["interfaceAddress"]}), entry.at("adjacencyState").text()});
    }
}

void add_isis(const std::string& vrf, Json part, NeighborListing& listing) {
    for (const auto& [name, instance] : part.at("isisInstances").members()) {
        listing.vrfs.insert(vrf);
        for (const auto& [system_id, neighbor] : instance.at("neighbors").members()) {
            for (const auto entry : neighbor.at("adjacencies").items()) {
                const auto host = entry["hostname"].text();
                listing.add({vrf, entry.at("interfaceName").text(), host.empty() ? system_id : host,
                             addresses_among({entry["routerIdV4"], entry["details"]["ip4Address"]}),
                             entry.at("state").text()});
            }
        }
    }
}

// A multihop session is under an empty interface.
void add_bfd(const std::string& vrf, Json part, NeighborListing& listing) {
    for (const auto* family : {"ipv4Neighbors", "ipv6Neighbors"}) {
        for (const auto& [peer, entry] : part.at(family).members()) {
            const auto address = *session_to(peer).remote_address;
            for (const auto& [interface, session] : entry.at("peerStats").members())
                listing.add({vrf, interface, address.str(), {address}, session.at("status").text()});
        }
    }
}

} // namespace

NeighborListing neighbors(const Reply& reply, const std::string& protocol) {
    NeighborListing listing{protocol};
    for (const auto& [vrf, part] : vrf_parts(reply))
        (protocol == "bfd" ? add_bfd : protocol == "isis" ? add_isis : add_ospf)(vrf, part, listing);
    return listing;
}

} // namespace netdryrun::platform::eos::parse
