#include "netdryrun/platform/platform.hpp"

#include <array>

namespace netdryrun::platform {
namespace {

// In the order that detection tries them.
const std::array drivers{&srlinux, &frr, &linux_host};

} // namespace

const Driver* detect(const topology::Node& node) {
    const auto* const found =
        std::ranges::find_if(drivers, [&](const Driver* driver) { return driver->detects(node); });
    return found == drivers.end() ? nullptr : *found;
}

Strings driver_names() {
    Strings names;
    for (const auto* driver : drivers)
        if (driver->routes)
            names.emplace_back(driver->name);
    std::ranges::sort(names);
    return names;
}

const Driver* find_driver(std::string_view name) {
    const auto* const found = std::ranges::find(drivers, name, &Driver::name);
    return found == drivers.end() ? nullptr : *found;
}

const Strings& protocol_names() {
    static const Strings names{"bgp", "static", "connected", "local", "ospf", "ospf6", "isis",
                               // FRR's others.
                               "kernel", "system", "rip", "ripng", "pim", "eigrp", "nhrp", "table",
                               "table-direct", "ldp", "vnc", "vnc-direct", "babel", "sharp", "pbr",
                               "openfabric", "vrrp", "srte",
                               // SR Linux's others.
                               "aggregate", "arp-nd", "bgp-evpn", "bgp-evpn-ifl-host", "bgp-ipvpn",
                               "bgp-label", "dhcp", "gribi", "linux", "ndk1", "ndk2"};
    return names;
}

} // namespace netdryrun::platform
