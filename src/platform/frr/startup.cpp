#include "netdryrun/platform/frr/boot.hpp"
#include "netdryrun/platform/frr/daemons.hpp"
#include "netdryrun/platform/frr/exec_lines.hpp"
#include "netdryrun/platform/frr/frr.hpp"
#include "netdryrun/platform/frr/version.hpp"
#include "netdryrun/platform/frr/watchfrr.hpp"
#include "netdryrun/platform/linux/kernel.hpp"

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
    HostSoftware host_software() const override { return {"zebra", program_folders(), "frr"}; }

    Strings kernel_obstacles(const Node& node) const override {
        if (linux_host::kernel_has_mpls() || !needs_mpls(node))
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

    std::map<std::string, std::string> environment(const Node& node) const override {
        return image_environment(node);
    }

    void prepare_image(const Node& node, NodeSetup& setup) const override { prepare_own_image(node, setup); }

    bool is_meant_to_run(const Node& node, Script& script) const override {
        if (config_files(node).empty())
            return false;
        const auto& search = script.run(Command::shell("command -v vtysh"));
        return search.status == 0 || !search.failure.empty();
    }

    Strings awaited_daemons(const Node& node, const Processes& processes) const override {
        return missing_basic_daemons(node, processes);
    }

    BootFindings review_start(const Node& node, std::string_view log, const Processes& processes,
                              Script& script) const override {
        return review_image_start(node, log, processes, script);
    }

    std::optional<std::string> refusal(const Node& node, const topology::ExecLine& line,
                                       const Outcome& outcome) const override {
        if (watchfrr::log_before_interference(outcome.output))
            throw Error("{}: {}", node.name, watchfrr::lost_configuration().what());
        return exec_refusal(node, line, outcome);
    }

    BootFindings review_start_by_exec(const Node& node, Script& script) const override {
        return review_late_start(node, script);
    }

    BootFindings review_router(const RunningRouter& router, Script& script) const override {
        auto findings = review_version(router.node.name, router.software);
        findings.add(review_daemons(router, script));
        return findings;
    }

    Strings log_files(const Node& node) const override { return log_files_of(node); }

    Command crash_report(const std::string& daemon) const override { return crash_log(daemon); }
};

} // namespace

const Startup& startup() {
    static const FrrStartup startup;
    return startup;
}

} // namespace netdryrun::platform::frr
