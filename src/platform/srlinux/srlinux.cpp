#include "netdryrun/platform/srlinux/srlinux.hpp"

#include "netdryrun/platform/srlinux/reader.hpp"

namespace netdryrun::platform::srlinux {
namespace {

class SrLinux final : public PlatformReadBy<Reader> {
public:
    std::string_view name() const override { return "srlinux"; }
    bool is_named_by(const Node& node) const override {
        return is_one_of(node.kind, {"nokia_srlinux", "srl"});
    }

    bool is_daemon(std::string_view process) const override {
        return is_one_of(process, {"sr_bgp_mgr", "sr_fib_mgr", "sr_isis_mgr", "sr_ospf_mgr", "sr_bfd_mgr",
                                   "sr_net_inst_mgr"});
    }

    Strings protocols() const override {
        return {"bgp",
                "static",
                "connected",
                "local",
                "ospf",
                "ospf6",
                "isis",
                "aggregate",
                "arp-nd",
                "bgp-evpn",
                "bgp-evpn-ifl-host",
                "bgp-ipvpn",
                "bgp-label",
                "dhcp",
                "gribi",
                "linux",
                "ndk1",
                "ndk2"};
    }
};

} // namespace

const Platform& platform() {
    static const SrLinux srlinux;
    return srlinux;
}

} // namespace netdryrun::platform::srlinux
