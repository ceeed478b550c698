#include "netdryrun/platform/bird/bird.hpp"

#include "netdryrun/platform/bird/configuration.hpp"
#include "netdryrun/platform/bird/files.hpp"
#include "netdryrun/platform/bird/reader.hpp"

namespace netdryrun::platform::bird {
namespace {

class Bird final : public PlatformReadBy<Reader> {
public:
    std::string_view name() const override { return "bird"; }

    bool is_named_by(const Node& node) const override {
        return node.kind == "linux" && contains(lower(node.image), "bird");
    }
    bool is_configured_on(const Node& node) const override {
        return node.kind == "linux" && !bound_config(node).empty();
    }
    bool is_proved_by_files() const override { return true; }
    bool is_running(const Processes& processes) const override { return has_process(processes, "bird"); }
    bool is_daemon(std::string_view process) const override { return process == "bird"; }

    // BIRD gives no interface an address.
    std::set<net::Address> declared_addresses(const Node& node) const override {
        return linux_host::addresses_assigned_by(linux_host::exec_text(node));
    }

    net::Configuration configuration(const topology::Topology& topology, const Node& node) const override {
        auto config = read_configuration(written_document(node), {});
        config.commands = linux_host::setup_commands(topology, node);
        return config;
    }

    Strings protocols() const override {
        return {"bgp", "static", "connected", "kernel", "ospf", "ospf6", "rip", "ripng", "babel"};
    }

    const Startup* startup() const override { return &bird::startup(); }
    const Control* control() const override { return &bird::control(); }
};

} // namespace

const Platform& platform() {
    static const Bird bird;
    return bird;
}

} // namespace netdryrun::platform::bird
