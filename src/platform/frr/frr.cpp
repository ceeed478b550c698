#include "netdryrun/platform/frr/frr.hpp"

#include "netdryrun/platform/frr/configuration.hpp"
#include "netdryrun/platform/frr/files.hpp"
#include "netdryrun/platform/frr/importer.hpp"
#include "netdryrun/platform/frr/mistakes.hpp"
#include "netdryrun/platform/frr/reader.hpp"

namespace netdryrun::platform::frr {
namespace {

class Frr final : public PlatformReadBy<Reader> {
public:
    std::string_view name() const override { return "frr"; }

    bool is_named_by(const Node& node) const override {
        // A bridge or the host may inherit an image, and has no use for it.
        const bool runs_image = !node.is_bridge() && !is_one_of(node.kind, {"host", "ext-container"});
        return is_own_kind(node.kind) || (runs_image && contains(lower(node.image), "frr"));
    }

    bool is_configured_on(const Node& node) const override {
        return node.kind == "linux" && (node.bound_file(daemons_file) || !config_files(node).empty());
    }

    // Quagga has a zebra too, but no staticd.
    bool is_running(const Processes& processes) const override {
        return has_process(processes, "watchfrr") ||
               (has_process(processes, "zebra") && has_process(processes, "staticd"));
    }

    bool is_daemon(std::string_view process) const override { return is_in(process, daemon_names()); }
    bool has_linux_kind(std::string_view kind) const override { return is_own_kind(kind); }
    bool has_key(const topology::OtherKey& key) const override { return daemon_list_in(key) != nullptr; }

    std::set<net::Address> declared_addresses(const Node& node) const override {
        return linux_host::addresses_assigned_by(configuration_text(node));
    }

    net::Configuration configuration(const topology::Topology& topology, const Node& node) const override {
        return written_configuration(topology, node);
    }

    Mistakes mistakes(const topology::Topology& topology, const Node& node) const override {
        Mistakes all;
        for (const auto& file : written_files(topology, node))
            std::ranges::move(mistakes_in(file), std::back_inserter(all));
        return all;
    }

    Strings protocols() const override {
        return {"bgp",    "static",       "connected", "local", "ospf",       "ospf6", "isis",
                "kernel", "system",       "rip",       "ripng", "pim",        "eigrp", "nhrp",
                "table",  "table-direct", "ldp",       "vnc",   "vnc-direct", "babel", "sharp",
                "pbr",    "openfabric",   "vrrp",      "srte"};
    }

    const Startup* startup() const override { return &frr::startup(); }
    const Control* control() const override { return &frr::control(); }
    const Importer* importer() const override { return &frr::importer(); }
};

} // namespace

const Platform& platform() {
    static const Frr frr;
    return frr;
}

} // namespace netdryrun::platform::frr
