#include "netdryrun/runtime/hosted_lab.hpp"

#include "netdryrun/platform/frr/files.hpp"
#include "netdryrun/platform/frr/rejections.hpp"
#include "netdryrun/platform/frr/watchfrr.hpp"

namespace netdryrun::runtime {
namespace {

// It would answer pings, and beat a default from BGP. Prints "left" if one remains.
constexpr std::string_view remove_management_defaults = R"(
ip route del default dev eth0 2>/dev/null
ip -6 route del default dev eth0 2>/dev/null
while read -r device network _; do [ "$device $network" = "eth0 00000000" ] && echo left; done </proc/net/route
echo done)";

} // namespace

Task<Replies> HostedLab::run(const std::string& node, const Commands& commands, Stop stop) {
    process::Program program{enter(node, Session::interpreter(commands.front().is_vtysh), false)};
    return machine_.sessions().run(this, std::move(program), commands, std::move(stop));
}

Task<Outcome> HostedLab::run_once(const std::string& node, Strings argv, Stop stop) {
    return machine_.run({.argv = enter(node, argv, false), .merge_errors = true}, boot_step_limit,
                        std::move(stop));
}

Task<> HostedLab::lint_frr_files(const topology::Node& node, Boot& boot, Stop stop) {
    for (const auto& path : topology::frr_config_files(node)) {
        const Strings lint{"vtysh", "--dryrun", "--inputfile", path};
        const auto outcome = co_await run_once(node.name, lint, stop);
        if (!outcome.failure.empty())
            throw Error("{}: cannot check {}: {}", node.name, path, outcome.failure);
        note_rejected_lines(node, path, outcome.output, boot.faults);
    }
}

Task<> HostedLab::finish_boot(const topology::Node& node, Boot& boot, Stop stop) {
    for (const auto& line : node.exec) {
        const auto outcome = co_await run_once(node.name, line.argv, stop);
        if (watchfrr::log_before_interference(outcome.output))
            throw watchfrr::lost_configuration(node);
        if (auto fault = exec_fault(topology(), node, line, outcome)) {
            fault->text += hint_for(outcome);
            boot.faults.push_back(std::move(*fault));
        }
    }
    if (!node.is_linux() || !node.has_management_interface())
        co_return;
    // These modes share another's network: the routes are not ours to remove.
    if (node.network_mode == "host" || node.network_mode.starts_with("container:")) {
        boot.routed_by_management.insert(node.name);
        co_return;
    }
    const Strings script{"sh", "-c", std::string(remove_management_defaults)};
    const auto outcome = co_await run_once(node.name, script, stop);
    if (trim(outcome.output) != "done") {
        boot.routed_by_management.insert(node.name);
        boot.warnings.push_back(
            {"management_route", node.name,
             "its management default route could not be removed; pings that would use it are not sent"});
    }
}

} // namespace netdryrun::runtime
