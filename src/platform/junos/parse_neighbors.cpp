#include "netdryrun/platform/bgp_terms.hpp"
#include "netdryrun/platform/junos/parse.hpp"

namespace netdryrun::platform::junos::parse {
namespace {

std::vector<net::Address> addresses_in(const Element& entry, std::initializer_list<std::string_view> names) {
    std::vector<net::Address> addresses;
    for (const auto& child : entry.children)
        if (const auto address = net::Address::parse(child.text); address && is_one_of(child.name, names))
            addresses.push_back(*address);
    return addresses;
}

// `word` is ospf or ospf3. The latter has a level more, for its address families.
void add_ospf(const Reply& reply, const std::string& word, NeighborListing& listing) {
    for (const auto* instance :
         root(reply, word + "-neighbor-information-all").all(word + "-instance-neighbor")) {
        const auto vrf = vrf_of(instance->at(word + "-instance-name").text);
        listing.vrfs.insert(vrf);
        auto parts = instance->all(word + "-realm-neighbor");
        parts.push_back(instance);
        for (const auto* part : parts)
            for (const auto* entry : part->all(word + "-neighbor"))
                listing.add({vrf, entry->at("interface-name").text, entry->at("neighbor-id").text,
                             addresses_in(*entry, {"neighbor-address"}),
                             entry->at("ospf-neighbor-state").text});
    }
}

void add_isis(const Reply& reply, const std::string& vrf, NeighborListing& listing) {
    listing.vrfs.insert(vrf);
    for (const auto* entry : root(reply, "isis-adjacency-information").all("isis-adjacency"))
        listing.add({vrf, entry->at("interface-name").text, entry->at("system-name").text,
                     addresses_in(*entry, {"ip-address", "ipv6-address"}),
                     entry->at("adjacency-state").text});
}

// It lists those of all instances, and names none.
void add_bfd(const Reply& reply, NeighborListing& listing) {
    for (const auto* entry : root(reply, "bfd-session-information").all("bfd-session")) {
        const auto address = *session_to(entry->at("session-neighbor").text).remote_address;
        listing.add({"",
                     (*entry)["session-interface"].text,
                     address.str(),
                     {address},
                     entry->at("session-state").text});
    }
}

} // namespace

NeighborListing neighbors(const Reply& reply, const std::string& protocol, const std::string& vrf) {
    NeighborListing listing{protocol};
    if (protocol == "bfd")
        add_bfd(reply, listing);
    else if (protocol == "isis" && !says_not_running(reply, "IS-IS"))
        add_isis(reply, vrf, listing);
    else if (protocol != "isis" && !says_not_running(reply, "OSPF"))
        add_ospf(reply, protocol == "ospf" ? "ospf" : "ospf3", listing);
    return listing;
}

} // namespace netdryrun::platform::junos::parse
