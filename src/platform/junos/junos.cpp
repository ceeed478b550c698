#include "netdryrun/platform/junos/junos.hpp"

#include "netdryrun/platform/junos/reader.hpp"

namespace netdryrun::platform::junos {
namespace {

class Junos final : public PlatformReadBy<Reader>, ImageStart {
public:
    std::string_view name() const override { return "junos"; }
    bool is_named_by(const Node& node) const override { return has_linux_kind(node.kind); }
    bool has_linux_kind(std::string_view kind) const override {
        return is_one_of(kind, {"crpd", "juniper_crpd"});
    }
    bool is_daemon(std::string_view process) const override { return process == "rpd"; }

    Strings protocols() const override {
        return {"bgp", "static", "connected", "local", "ospf",      "ospf6",   "isis",
                "rip", "ripng",  "kernel",    "ldp",   "aggregate", "bgp-evpn"};
    }

    const ImageStart* image_start() const override { return this; }

private:
    // containerlab does not wait for it, and its command line answers before its routing daemon does.
    void require_ready(Script& script) const override {
        root(ask(show_command("route instance"), script), "instance-information").at("instance-core");
    }
};

} // namespace

const Platform& platform() {
    static const Junos junos;
    return junos;
}

} // namespace netdryrun::platform::junos
