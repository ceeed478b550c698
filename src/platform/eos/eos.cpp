#include "netdryrun/platform/eos/eos.hpp"

#include "netdryrun/platform/eos/boot.hpp"
#include "netdryrun/platform/eos/reader.hpp"

namespace netdryrun::platform::eos {
namespace {

class Eos final : public PlatformReadBy<Reader> {
public:
    std::string_view name() const override { return "eos"; }
    bool is_named_by(const Node& node) const override {
        return is_one_of(node.kind, {"ceos", "arista_ceos"});
    }

    bool is_daemon(std::string_view process) const override {
        return is_one_of(process, {"Bgp", "Bgp-main", "Ospf", "Ospf3", "Isis", "IpRib", "Rib"});
    }

    Strings protocols() const override {
        return {"bgp", "static", "connected", "ospf", "ospf6", "isis", "rip", "kernel"};
    }

    const ImageStart* image_start() const override { return &eos::image_start(); }
};

} // namespace

const Platform& platform() {
    static const Eos eos;
    return eos;
}

} // namespace netdryrun::platform::eos
