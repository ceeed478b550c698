#include "netdryrun/platform/frr/activity.hpp"
#include "netdryrun/platform/json.hpp"

namespace netdryrun::platform::frr {

void add_bfd(const Reply& peers, net::NodeState& router) {
    // A session that is down sends once a second, so its far end, if it has one, is soon heard.
    constexpr Seconds longest_silence{4};
    for (const auto entry : Json::list_of(peers).items()) {
        const auto peer = *entry.at("peer").address();
        const auto interface = entry["interface"].text(), status = entry.at("status").text();
        // A link-local address comes from a MAC address, which differs from boot to boot.
        const auto name = peer.is_link_local() ? "a link-local peer" : peer.str();
        router.igp.neighbors.push_back(
            {entry["vrf"].text(), interface, peer.str(), {peer}, status, status == "up", "bfd"});
        if (status == "up")
            router.igp.adjacencies.insert({"bfd", interface, name});
        else if (status == "down" || status == "init")
            router.underway.push_back(
                {fmt::format("bfd to {}{} is not up", name, interface.empty() ? "" : " on " + interface),
                 longest_silence, true});
        else if (status != "shutdown")
            not_understood("a BFD session is " + status);
    }
}

} // namespace netdryrun::platform::frr
