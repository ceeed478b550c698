#include "netdryrun/blueprint/blueprint.hpp"

#include "netdryrun/blueprint/plan.hpp"
#include "netdryrun/input/yaml_writer.hpp"
#include "netdryrun/platform/table.hpp"

namespace netdryrun::blueprint {
namespace {

using input::YamlValue;

const platform::Importer& only_importer() {
    return *(*std::ranges::find_if(platform::all_platforms(), &platform::Platform::importer))->importer();
}

Strings vrf_commands(const Router& router, const Plan& plan) {
    int table = 1000;
    Strings commands;
    for (const auto& vrf : router.vrfs) {
        commands.push_back(fmt::format("ip link add name {} type vrf table {}", vrf, ++table));
        commands.push_back(fmt::format("ip link set dev {} up", vrf));
    }
    for (const auto& segment : plan.segments)
        for (const auto& [node, port] : segment)
            if (node == router.name && !router.vrf_of(port).empty())
                commands.push_back(fmt::format("ip link set dev {} master {}", port, router.vrf_of(port)));
    return commands;
}

Strings point_to_point_commands(const platform::StubRouter& stub) {
    Strings commands;
    for (const auto& [port, assignments] : stub.addresses)
        for (const auto& assignment : assignments)
            if (!assignment.network.contains(assignment.address))
                commands.push_back(address_command(port, assignment));
    return commands;
}

class LabWriter {
public:
    LabWriter(Plan& plan, const platform::Importer& importer) : plan_(plan), importer_(importer) {}

    Blueprint write(const std::string& lab_name) && {
        const auto versioned =
            std::ranges::find_if(plan_.routers, [](auto& each) { return !each.image.empty(); });
        const auto image = versioned == plan_.routers.end() ? importer_.usual_image() : versioned->image;
        for (const auto& router : plan_.routers) {
            auto commands = vrf_commands(router, plan_);
            commands.insert(commands.end(), router.commands.begin(), router.commands.end());
            add_node(router.name, router.image == image ? "" : router.image, router.files, commands);
        }
        for (const auto& stub : plan_.stubs)
            add_node(stub.name, "", importer_.files_of(stub), point_to_point_commands(stub));
        for (const auto& segment : plan_.segments)
            add_segment(segment);

        blueprint_.routers = plan_.routers.size();
        blueprint_.stubs = plan_.stubs.size();
        blueprint_.links = links_.size();
        blueprint_.files[topology_file] = {topology_text(lab_name, image)};
        if (!with_secrets_.empty())
            plan_.tell(
                Topic::secrets, {},
                fmt::format("passwords or keys were copied into {}; replace them before you share the lab",
                            join_some(with_secrets_, 10)));
        blueprint_.notices = std::move(plan_.notices);
        std::ranges::stable_sort(blueprint_.notices, {}, [](const platform::Notice& each) {
            return std::tie(each.topic, each.file, each.line);
        });
        return std::move(blueprint_);
    }

private:
    void add_node(const std::string& name, const std::string& image,
                  const std::vector<platform::NodeFile>& files, const Strings& commands) {
        Strings binds;
        for (const auto& file : files) {
            const auto path = fs::path("configs") / name / file.target.filename();
            blueprint_.files[path] = {file.text, file.has_secrets};
            binds.push_back(path.string() + ":" + file.target.string());
            if (file.has_secrets)
                with_secrets_.push_back(path.string());
        }
        auto node = YamlValue::map();
        if (!image.empty())
            node.with("image", image);
        if (!binds.empty())
            node.with("binds", YamlValue::list(binds));
        if (!commands.empty())
            node.with("exec", YamlValue::list(commands));
        nodes_.with(name, std::move(node));
    }

    void add_segment(const Segment& segment) {
        if (segment.size() == 2)
            return add_link(segment[0], segment[1]);
        if (segment.size() == 1)
            return add_link(segment[0], next_dead_end());
        // containerlab's own bridges must already exist on the host, so a small node is the switch.
        const auto name = plan_.claim_name(fmt::format("bridge{}", ++bridges_));
        Strings commands{"ip link add name br0 type bridge", "ip link set dev br0 up"};
        for (std::size_t i = 0; i < segment.size(); ++i) {
            const Port port{name, fmt::format("eth{}", i + 1)};
            add_link(segment[i], port);
            commands.push_back(fmt::format("ip link set dev {} master br0", port.name));
        }
        add_node(name, host_image, {}, commands);
    }

    // An interface is up only if it has a far end.
    Port next_dead_end() {
        if (dead_end_.empty())
            add_node(dead_end_ = plan_.claim_name("elsewhere"), host_image, {}, {});
        return {dead_end_, fmt::format("eth{}", ++dead_ends_)};
    }

    void add_link(const Port& one, const Port& other) {
        links_.push_back(fmt::format(R"(    - endpoints: ["{}", "{}"])", one.str(), other.str()));
    }

    // The links come last, so that one is added by adding a line.
    std::string topology_text(const std::string& lab_name, const std::string& image) {
        auto defaults =
            YamlValue::map().with("kind", "linux").with("image", image).with("network-mode", "none");
        defaults.with("sysctls", YamlValue::map().with("net.ipv6.conf.all.forwarding", std::uint64_t{1}));
        auto document = YamlValue::map().with("name", lab_name);
        document.with("topology",
                      YamlValue::map().with("defaults", defaults).with("nodes", std::move(nodes_)));
        document.comments = {"Inferred by `netdryrun init` from the routers' configurations."};
        if (!dead_end_.empty())
            document.comments.push_back(fmt::format(
                "The node '{}' does nothing. It is the far end of each interface that leads to no router.",
                dead_end_));
        for (const auto& line : plan_.links_to_add)
            links_.push_back("    # " + line);
        return input::write_yaml(document) + "  links:\n" + join(links_, "\n") + '\n';
    }

    static constexpr const char* host_image = "alpine:3";

    Plan& plan_;
    const platform::Importer& importer_;
    Blueprint blueprint_;
    YamlValue nodes_ = YamlValue::map();
    Strings links_, with_secrets_;
    std::string dead_end_;
    int bridges_ = 0, dead_ends_ = 0;
};

} // namespace

Blueprint draw(const std::string& lab_name, const std::vector<platform::SourceFile>& sources,
               const platform::LabLimits& limits) {
    const auto& importer = only_importer();
    Plan plan;
    auto routers = importer.read(sources, limits, plan.notices);
    if (routers.empty())
        throw Error("found no router's configuration in {}", counted(sources.size(), "file"));
    if (routers.size() > most_routers)
        throw Error("there are {} routers, and the limit is {}", routers.size(), most_routers);
    take_in(std::move(routers), plan);
    link_shared_subnets(plan);
    guess_missing_addresses(plan);
    add_stubs(plan);
    return LabWriter(plan, importer).write(lab_name);
}

} // namespace netdryrun::blueprint
