#include "netdryrun/runtime/netns/support.hpp"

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

void refuse_in_node(const platform::LabDefinition& definition, const topology::Node& node, bool has_image,
                    const std::function<void(input::Position, std::string)>& refuse) {
    const auto* named = platform::detect(node);
    if ((!platform::is_linux(node) && node.kind != "bridge") || (named && named->image_start())) {
        refuse(node.position, fmt::format("kind '{}' (node {})", node.kind, node.name));
        return;
    }
    if (!is_one_of(node.network_mode, {"", "bridge", "none"}))
        refuse(node.position, fmt::format("network-mode '{}' (node {})", node.network_mode, node.name));
    for (const auto& key : node.other_keys)
        if (!has_no_bearing(key.name) &&
            std::ranges::none_of(platform::all_platforms(), [&](auto* each) { return each->has_key(key); }))
            refuse(key.position, fmt::format("'{}'", key.name));
    for (const auto& bind : node.binds)
        if (bind.source.empty() || fs::is_other(bind.source) || topology::is_kernel_path(bind.source) ||
            topology::is_kernel_path(bind.target) || is_one_of(bind.target, {"/", "/usr", "/etc"}))
            refuse(bind.position, fmt::format("the bind '{}'", bind.written));
    for (const auto& [name, value] : node.sysctls)
        if (!name.starts_with("net.") || contains(name, "..") || contains(name, "//"))
            refuse(node.position, fmt::format("the sysctl '{}', which is the whole machine's", name));
    if (const auto* own = definition.platform_of(node.name); own && own->startup()) {
        auto obstacles = own->startup()->kernel_obstacles(node);
        if (!has_image)
            std::ranges::move(own->startup()->host_obstacles(node), std::back_inserter(obstacles));
        for (const auto& obstacle : obstacles)
            refuse(node.position, obstacle);
    }
}

} // namespace

void refuse_unsupported(const platform::LabDefinition& definition, const NodeImages& images) {
    input::Problems problems(definition.topology.shown);
    const auto refuse = [&](input::Position position, const std::string& what) {
        problems.add(position, "the netns runtime cannot honour {}; use --runtime containerlab", what);
    };
    for (const auto& node : definition.topology.nodes)
        refuse_in_node(definition, node, images.contains(node.name), refuse);
    for (const auto& link : definition.topology.links) {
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
