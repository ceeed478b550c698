#include "netdryrun/runtime/netns/layout.hpp"

#include "netdryrun/process/child.hpp"
#include "netdryrun/runtime/bind_copy.hpp"
#include "netdryrun/runtime/netns/image_node.hpp"

namespace netdryrun::runtime::netns {
namespace {

using topology::Node;

/// Hands out management addresses as Docker does: the first is the gateway's.
class AddressPool {
public:
    AddressPool(const net::Prefix& subnet, std::set<net::Address> reserved)
        : subnet_(subnet), last_(subnet.address(), subnet.address().bits()), reserved_(std::move(reserved)),
          gateway_(take()) {}

    Strings ip_lines(const std::optional<net::Address>& fixed) {
        return {fmt::format("addr add {}/{} dev eth0{}", (fixed ? *fixed : take()).str(), subnet_.length(),
                            subnet_.is_v6() ? " nodad" : ""),
                fmt::format("route add {} via {} dev eth0 onlink", subnet_.is_v6() ? "::/0" : "0.0.0.0/0",
                            gateway_.str())};
    }

private:
    net::Address take() {
        do {
            const auto next = last_.next();
            if (!next || !subnet_.contains(next->address()))
                throw Error(
                    "the management subnet {} is too small for the lab; set a larger one under 'mgmt'",
                    subnet_.str());
            last_ = *next;
        } while (reserved_.contains(last_.address()));
        return last_.address();
    }

    net::Prefix subnet_, last_;
    std::set<net::Address> reserved_;
    net::Address gateway_;
};

// A new namespace copies the host's IPv4 settings. Labs are written for what a Docker host has.
std::map<std::string, std::string> settings_for(const Node& node,
                                                std::map<std::string, std::string> sysctls) {
    sysctls.insert({{"net.ipv4.ip_forward", "1"},
                    {"net.ipv4.conf.all.rp_filter", "0"},
                    {"net.ipv4.conf.default.rp_filter", "0"}});

    if (node.is_bridge())
        sysctls.emplace("net.ipv6.conf.default.disable_ipv6", "1");
    std::map<std::string, std::string> settings;
    for (const auto& [name, value] : sysctls) {
        auto path = name; // A dot in an interface's name is written as a slash.
        std::ranges::transform(name, path.begin(), [](char c) {
            return c == '.' ? '/' : c == '/' ? '.' : c;
        });
        settings["/proc/sys/" + path] = value;
    }
    return settings;
}

void prepare_host_node(const Node& node, platform::NodeSetup& setup) {
    // tcpdump insists on changing to an account of its own, and an ordinary user's lab can have none.
    if (const auto* tcpdump = "/usr/bin/tcpdump"; fs::exists(tcpdump))
        setup.files["/usr/local/bin/tcpdump"] =
            fmt::format("#!/bin/sh\nexec {} wrap '' {} \"$@\"\n", image_node::launcher, tcpdump);
    setup.files.insert({{"/etc/passwd", "root:x:0:0::/root:/bin/sh\ntcpdump:x:0:0::/:/bin/false\n"},
                        {"/etc/group", "root:x:0:\n"},
                        {"/etc/nsswitch.conf", "passwd: files\ngroup: files\nhosts: files\n"}});
    for (const auto* each : platform::all_platforms())
        if (each->startup())
            each->startup()->prepare(node, setup);
}

void prepare_image_node(const Node& node, const platform::Platform* own, const images::Image& image,
                        platform::NodeSetup& setup) {
    auto variables = node.env; // What is there first stays.
    if (own && own->startup()) {
        own->startup()->prepare_image(node, setup);
        variables.merge(own->startup()->environment(node));
    }
    variables.insert(image.environment.begin(), image.environment.end());
    variables.merge(setup.environment);
    // The node's first process is ours, and tini would complain of not being it.
    variables.insert({{"PATH", std::string(process::system_path)},
                      {"HOME", "/root"},
                      {"HOSTNAME", node.hostname},
                      {"TINI_SUBREAPER", "1"}});
    const auto working_folder = (fs::path("/") / image.working_folder).string();
    auto settings = working_folder + '\0';
    for (const auto& [name, value] : variables)
        settings += fmt::format("{}={}", name, value) + '\0';
    setup.folders.push_back(working_folder);
    setup.files.insert(
        {{image_node::settings, settings}, {image_node::digest, image.digest}, {image_node::log, ""}});
}

NodePlan plan_node(const Node& node, const platform::Platform* own, const images::Image* image) {
    platform::NodeSetup setup{
        .files = {{"/etc/hosts", "127.0.0.1 localhost " + node.hostname + "\n::1 localhost\n"},
                  {"/etc/hostname", node.hostname + "\n"},
                  {"/etc/resolv.conf", ""}},
        .sysctls = node.sysctls};
    if (image)
        prepare_image_node(node, own, *image, setup);
    else
        prepare_host_node(node, setup);

    NodePlan plan{.name = node.name,
                  .hostname = node.hostname,
                  .folders = std::move(setup.folders),
                  .files = std::move(setup.files),
                  .settings = settings_for(node, std::move(setup.sysctls)),
                  .image = image ? image->root.string() : ""};
    for (const auto& bind : node.binds)
        plan.binds.push_back({bind.source.string(), bind.target, can_copy_bind(bind.source)});
    return plan;
}

void add_management(const topology::Topology& topology, Plan& plan,
                    std::map<std::string, Strings>& ip_lines) {
    std::set<net::Address> fixed;
    for (const auto& node : topology.nodes)
        for (const auto& address : {node.management_v4, node.management_v6})
            if (address)
                fixed.insert(*address);
    std::optional<AddressPool> v4, v6;
    if (topology.management_v4)
        v4.emplace(*topology.management_v4, fixed);
    if (topology.management_v6)
        v6.emplace(*topology.management_v6, fixed);

    plan.wiring.emplace_back("link add name mgmt up type bridge mcast_snooping 0");
    for (const auto& node : topology.nodes) {
        if (!node.has_management_interface())
            continue;
        plan.wiring.push_back(
            fmt::format("link add name port{} master mgmt up type veth peer name eth0 netns <{}>",
                        plan.wiring.size(), node.name));
        auto& own = ip_lines[node.name];
        own.emplace_back("link set dev eth0 up");
        const auto ipv6_off = node.sysctls.find("net.ipv6.conf.all.disable_ipv6");
        if (v4)
            std::ranges::move(v4->ip_lines(node.management_v4), std::back_inserter(own));
        if (v6 && (ipv6_off == node.sysctls.end() || ipv6_off->second == "0"))
            std::ranges::move(v6->ip_lines(node.management_v6), std::back_inserter(own));
    }
}

std::string setup_script(const NodePlan& node, const Strings& ip_lines) {
    std::string script = "set -e\n";
    for (const auto& [path, value] : node.settings)
        script += fmt::format("echo {} >{}\n", shell_line({value}), shell_line({path}));
    return script + "exec ip -batch - <<END\n" + join(ip_lines, "\n") + "\nEND\n";
}

} // namespace

Layout lay_out(const platform::LabDefinition& definition, const NodeImages& images) {
    const auto& topology = definition.topology;
    Layout layout{.plan = {.socket_name = socket_name_for(topology.file),
                           .name = topology.name,
                           .topology = topology.file.string()}};
    std::map<std::string, Strings> ip_lines;
    for (const auto& node : topology.nodes) {
        layout.plan.nodes.push_back(
            plan_node(node, definition.platform_of(node.name), or_empty(images, node.name).get()));
        ip_lines[node.name] = {"link set dev lo up"};
        if (node.is_bridge())
            ip_lines[node.name].emplace_back("link add name bridge up type bridge mcast_snooping 0");
    }
    add_management(topology, layout.plan, ip_lines);
    // The kernel takes up to a second to report the carrier of a veth whose peer has the same index.
    int index = 100;
    for (const auto& link : topology.links) {
        Strings halves;
        for (const auto& end : link.ends) {
            halves.push_back(fmt::format("name {} index {} netns <{}> mtu {}{}", end.interface, ++index,
                                         end.node, link.mtu, end.mac.empty() ? "" : " address " + end.mac));
            ip_lines[end.node].push_back(
                fmt::format("link set dev {}{} up", end.interface,
                            topology.find(end.node)->is_bridge() ? " master bridge" : ""));
        }
        layout.plan.wiring.push_back("link add " + join(halves, " type veth peer "));
    }
    for (const auto& node : layout.plan.nodes)
        layout.setup_scripts[node.name] = setup_script(node, ip_lines[node.name]);
    return layout;
}

} // namespace netdryrun::runtime::netns
