#include "netdryrun/runtime/netns/support.hpp"

#include "netdryrun/platform/frr/files.hpp"

#include <net/if.h>

namespace netdryrun::runtime::netns {
namespace {

bool has_no_bearing(std::string_view key) {
    return is_one_of(key, {"aliases",
                           "auto-remove",
                           "cap-add",
                           "certificate",
                           "cgroup-parent",
                           "cgroupns-mode",
                           "config",
                           "cpu",
                           "cpu-set",
                           "credentials",
                           "dns",
                           "enforce-startup-config",
                           "healthcheck",
                           "image-pull-policy",
                           "labels",
                           "license",
                           "link-apply-mode",
                           "memory",
                           "ports",
                           "position",
                           "privileged",
                           "restart-policy",
                           "runtime",
                           "security-opts",
                           "shm-size",
                           "tmpfs",
                           "type",
                           "user"});
}

bool needs_mpls(const topology::Node& node) {
    const auto text = topology::configuration_text(node);
    return std::ranges::any_of(lines(text), [](std::string_view line) {
        return is_one_of(trim(line), {"mpls ldp", "mpls enable", "segment-routing on"});
    });
}

void refuse_in_node(const check::CheckFile& file, const topology::Node& node,
                    const std::function<void(input::Position, std::string)>& refuse) {
    if (!node.is_linux() && node.kind != "bridge") {
        refuse(node.position, fmt::format("kind '{}' (node {})", node.kind, node.name));
        return;
    }
    if (!is_one_of(node.network_mode, {"", "bridge", "none"}))
        refuse(node.position, fmt::format("network-mode '{}' (node {})", node.network_mode, node.name));
    for (const auto& key : node.other_keys)
        if (!has_no_bearing(key.name))
            refuse(key.position, fmt::format("'{}'", key.name));
    for (const auto& bind : node.binds)
        if (bind.source.empty() || fs::is_other(bind.source) || topology::is_kernel_path(bind.source) ||
            topology::is_kernel_path(bind.target) || is_one_of(bind.target, {"/", "/usr", "/etc"}))
            refuse(bind.position, fmt::format("the bind '{}'", bind.written));
    for (const auto& [name, value] : node.sysctls)
        if (!name.starts_with("net.") || contains(name, ".."))
            refuse(node.position, fmt::format("the sysctl '{}', which is the whole machine's", name));
    if (runs_frr(file, node) && !fs::exists("/proc/sys/net/mpls") && needs_mpls(node))
        refuse(node.position,
               fmt::format("MPLS on {}: this kernel has no mpls_router module loaded", node.name));
}

} // namespace

bool runs_frr(const check::CheckFile& file, const topology::Node& node) {
    return file.driver_of(node.name) == &platform::frr || node.bound_file(topology::frr_daemons_file);
}

void refuse_unsupported(const check::CheckFile& file) {
    input::Problems problems(file.topology.shown);
    const auto refuse = [&](input::Position position, const std::string& what) {
        problems.add(position, "the netns runtime cannot honour {}; use --runtime containerlab", what);
    };
    for (const auto& node : file.topology.nodes)
        refuse_in_node(file, node, refuse);
    for (const auto& link : file.topology.links) {
        if (link.type != "veth")
            refuse(link.position, fmt::format("a '{}' link", link.type));
        for (const auto& end : link.ends) {
            if (!is_plain_name(end.interface, "-_.") || end.interface.size() >= IF_NAMESIZE)
                refuse(link.position, fmt::format("the interface name '{}'", end.interface));
            if (!end.mac.empty() && !is_plain_name(end.mac, ":"))
                refuse(link.position, fmt::format("the MAC address '{}'", end.mac));
        }
    }
    problems.throw_if_any();
}

} // namespace netdryrun::runtime::netns
