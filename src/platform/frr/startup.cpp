#include "netdryrun/platform/frr/boot.hpp"
#include "netdryrun/platform/frr/frr.hpp"
#include "netdryrun/platform/frr/rejections.hpp"
#include "netdryrun/platform/frr/watchfrr.hpp"

namespace netdryrun::platform::frr {
namespace {

bool needs_mpls(const topology::Node& node) {
    const auto text = configuration_text(node);
    return std::ranges::any_of(lines(text), [](std::string_view line) {
        return is_one_of(trim(line), {"mpls ldp", "mpls enable", "segment-routing on"});
    });
}

class FrrStartup final : public Startup {
public:
    HostSoftware host_software() const override {
        return {"zebra", {"/usr/lib/frr", "/usr/libexec/frr", "/usr/local/lib/frr"}, "frr"};
    }

    Strings host_obstacles(const Node& node) const override {
        if (fs::exists("/proc/sys/net/mpls") || !needs_mpls(node))
            return {};
        return {fmt::format("MPLS on {}: this kernel has no mpls_router module loaded", node.name)};
    }

    void prepare(const Node& node, NodeSetup& setup) const override { prepare_node(node, setup); }

    BootFindings start(const Node& node, const fs::path& folder, Script& script) const override {
        return start_daemons(node, folder, script);
    }

    bool is_loading(const Processes& processes) const override {
        return std::ranges::any_of(std::array{"vtysh", "watchfrr.sh", "frrinit.sh"},
                                   [&](const char* name) { return has_process(processes, name); });
    }

    BootFindings review_start(const Node& node, std::string_view log, Script& script) const override {
        return review_image_start(node, log, script);
    }

    bool has_refused(const Node& node, const topology::ExecLine& line,
                     const Outcome& outcome) const override {
        if (watchfrr::log_before_interference(outcome.output))
            throw Error("{}: {}", node.name, watchfrr::lost_configuration().what());
        return contains(line.text, "vtysh") && has_refusal(outcome.output);
    }

    Strings missing_daemons(const Node& node, const Processes& processes) const override {
        const DaemonsFile daemons(daemons_file_text(node));
        Strings missing;
        // Those that every FRR build has. FRR skips a daemon that is switched on but not installed.
        for (const auto* name : {"zebra", "staticd", "bgpd", "ospfd", "ospf6d", "isisd", "ripd", "ripngd"})
            if (daemons.enabled(name) && !has_process(processes, name))
                missing.emplace_back(name);
        return missing;
    }

    Command crash_report(const std::string& daemon) const override {
        return Command::shell(fmt::format("cat /var/tmp/frr/{}.*/crashlog", shell_line({daemon})));
    }
};

} // namespace

const Startup& startup() {
    static const FrrStartup startup;
    return startup;
}

} // namespace netdryrun::platform::frr
