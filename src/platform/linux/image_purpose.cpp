#include "netdryrun/platform/linux/image_purpose.hpp"

#include "netdryrun/base/text.hpp"

namespace netdryrun::platform::linux_host {

ImagePurpose purpose_of(std::string_view image) {
    if (image.empty())
        return ImagePurpose::tools;
    // Without its owner and its tag, which may name the system that it is built on.
    const auto file = split(image, '/').back();
    const auto name = lower(file.substr(0, file.find_first_of(":@")));
    const auto mentions = [&](std::initializer_list<std::string_view> parts) {
        return std::ranges::any_of(parts, [&](auto part) { return contains(name, part); });
    };
    if (mentions({"bgp",    "ospf",     "isis",       "babel", "rout",    "rtr",     "rpki",
                  "quagga", "holo",     "vyos",       "sonic", "cumulus", "openwrt", "vpp",
                  "switch", "firewall", "keepalived", "vrrp",  "vpn",     "swan",    "wireguard"}))
        return ImagePurpose::network;
    if (mentions({"alpine", "busybox", "debian", "ubuntu", "centos", "fedora", "rocky", "almalinux",
                  "archlinux", "python", "tool", "netshoot", "iperf", "host", "client"}))
        return ImagePurpose::tools;
    return ImagePurpose::unknown;
}

} // namespace netdryrun::platform::linux_host
