#include "netdryrun/platform/linux/linux.hpp"

namespace netdryrun::platform::linux_host {
namespace {

class PlainHost final : public PlatformReadBy<Reader> {
public:
    std::string_view name() const override { return "linux"; }
    bool routes() const override { return false; }
    bool is_named_by(const Node& node) const override { return has_linux_kind(node.kind); }
    bool is_daemon(std::string_view /*process*/) const override { return false; }
    bool has_linux_kind(std::string_view kind) const override { return kind == "linux"; }
    std::set<net::Address> declared_addresses(const Node& node) const override {
        return addresses_assigned_by(exec_text(node));
    }
};

} // namespace

const Platform& platform() {
    static const PlainHost host;
    return host;
}

} // namespace netdryrun::platform::linux_host
