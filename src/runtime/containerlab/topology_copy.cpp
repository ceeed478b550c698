#include "netdryrun/runtime/containerlab/topology_copy.hpp"

#include "netdryrun/input/yaml_writer.hpp"
#include "netdryrun/runtime/bind_copy.hpp"
#include "netdryrun/runtime/containerlab/deploy_log.hpp"
#include "netdryrun/topology/reader.hpp"

namespace netdryrun::runtime::clab {
namespace {

using input::Yaml;
using input::YamlValue;

class CopyWriter {
public:
    CopyWriter(const platform::LabDefinition& definition, fs::path folder)
        : definition_(definition), topology_(definition.topology), folder_(std::move(folder)) {}

    std::string document(const std::string& lab_name) {
        auto copy = YamlValue::map().with("name", lab_name);
        for (const auto& entry : topology_.document->entries)
            if (entry.key != "name" && !entry.key.starts_with("x-"))
                copy.with(entry.key, copy_of(*entry.value, {entry.key}));
        // Templates and variables have been expanded already, and containerlab must not find more in the
        // result. These can stand only between double quotes, where an escape hides them.
        return replace_all(replace_all(input::write_yaml(copy), "$", R"(\x24)"), "{{", R"(\x7b\x7b)");
    }

private:
    // `path` holds the keys that lead to the value, such as topology, nodes, r1.
    YamlValue copy_of(const Yaml& value, const Strings& path) {
        const bool is_node = path.size() == 3 && path[1] == "nodes";
        if (value.kind == Yaml::Kind::map || is_node)
            return copy_of_map(value, path, is_node ? topology_.find(path.back()) : nullptr);
        if (value.kind == Yaml::Kind::list) {
            auto list = YamlValue::list();
            for (const auto& item : value.items)
                list.children.push_back(copy_of(*item, path));
            return list;
        }
        if (value.kind == Yaml::Kind::null)
            return {};
        if (names_file(path) && topology::is_local_path(value.text) && !value.text.starts_with('~') &&
            !value.text.starts_with("__clabDir__") && !value.text.starts_with("__clabNodeDir__"))
            return (topology_.folder / value.text).string();
        return !value.quoted && is_plain_name(value.text, "._-") ? YamlValue::plain(value.text)
                                                                 : YamlValue::quoted(value.text);
    }

    static bool names_file(const Strings& path) {
        if (path.front() == "settings")
            return is_one_of(path.back(), {"cert", "key"});
        return is_in(path.back(), topology::file_keys) &&
               !is_one_of(path[path.size() - 2], {"env", "labels", "vars"});
    }

    YamlValue copy_of_map(const Yaml& map, Strings path, const topology::Node* node) {
        const bool is_layer = path.front() == "topology" && path.size() > 1 && path[1] != "links" &&
                              path.size() == (path[1] == "defaults" ? 2U : 3U);
        const bool has_config_file = node && !node->startup_config.empty();
        auto copy = YamlValue::map();
        if (has_config_file)
            copy.with("startup-config", node->startup_config.string());
        path.emplace_back();
        for (const auto& entry : map.entries) {
            path.back() = entry.key;
            const bool is_replaced = is_layer && (is_one_of(entry.key, {"binds", "exec"}) ||
                                                  (node && is_one_of(entry.key, {"labels", "env"})));
            if (!is_replaced && !(has_config_file && entry.key == "startup-config"))
                copy.with(entry.key, copy_of(*entry.value, path));
        }
        if (node)
            copy.with("binds", binds_of(*node))
                .with("labels", labels_with(map.find("labels")))
                .with("env", environment_of(*node, map.find("env")));
        if (node && !has_own_container(*node))
            copy.with("exec", exec_lines_of(*node));
        return copy;
    }

    YamlValue labels_with(const Yaml* own) const {
        auto labels = YamlValue::map().with(std::string(topology_label), topology_.file.string());
        if (own)
            for (const auto& entry : own->entries)
                labels.with(entry.key, entry.value->text);
        return labels;
    }

    YamlValue environment_of(const topology::Node& node, const Yaml* own) const {
        auto variables = YamlValue::map();
        if (const auto* platform = definition_.platform_of(node.name); platform && platform->startup())
            for (const auto& [name, value] : platform->startup()->environment(node))
                if (!node.env.contains(name))
                    variables.with(name, value);
        if (own)
            for (const auto& entry : own->entries)
                variables.with(entry.key, entry.value->text);
        return variables;
    }

    static YamlValue exec_lines_of(const topology::Node& node) {
        Strings texts;
        for (const auto& line : node.exec)
            texts.push_back(line.text);
        return YamlValue::list(texts);
    }

    YamlValue binds_of(const topology::Node& node) {
        Strings binds;
        for (const auto& bind : node.binds)
            binds.push_back(bind.source.empty()
                                ? bind.written
                                : fmt::format("{}:{}{}", stand_in_for(bind.source).string(), bind.target,
                                              bind.mode.empty() ? "" : ":" + bind.mode));
        return YamlValue::list(binds);
    }

    // Nodes that bind the same source share one copy.
    const fs::path& stand_in_for(const fs::path& source) {
        auto [entry, is_new] = copies_.try_emplace(source, source);
        if (is_new && can_copy_bind(source)) {
            entry->second = folder_ / fmt::format("bind-{}", copies_.size());
            copy_bind(source, entry->second);
        }
        return entry->second;
    }

    const platform::LabDefinition& definition_;
    const topology::Topology& topology_;
    fs::path folder_;
    std::map<fs::path, fs::path> copies_;
};

const Yaml* management_key(const topology::Topology& topology, std::string_view key) {
    const auto* section = topology.document->find("mgmt");
    return section ? section->find(key) : nullptr;
}

} // namespace

void write_copy(const platform::LabDefinition& definition, const std::string& lab_name,
                const fs::path& folder) {
    const auto& topology = definition.topology;
    input::Problems problems(topology.shown);
    for (const auto& node : topology.nodes)
        if (!is_one_of(node.container_runtime, {"", "docker"}))
            problems.add(node.position,
                         "node '{}' has 'runtime: {}', but netdryrun reaches containers only through Docker",
                         node.name, node.container_runtime);
    problems.throw_if_any();
    write_file(folder / copy_name, CopyWriter(definition, folder).document(lab_name));
}

bool needs_whole_host(const topology::Topology& topology) {
    const auto claims_host = [](const topology::Node& node) {
        return node.management_v4 || node.management_v6 || node.has_key("ports") || node.is_bridge() ||
               node.network_mode == "host" || is_one_of(node.kind, {"host", "ext-container"});
    };
    const auto leaves_lab = [](const topology::Link& link) {
        return !is_one_of(link.type, {"veth", "dummy"});
    };
    // A network of another name can still have the subnet of one that exists.
    const auto sets_network = [&](const char* key) { return management_key(topology, key) != nullptr; };
    return topology.prefix == "" || std::ranges::any_of(topology.nodes, claims_host) ||
           std::ranges::any_of(topology.links, leaves_lab) ||
           std::ranges::any_of(std::array{"network", "ipv4-subnet", "ipv6-subnet"}, sets_network);
}

std::string management_network(const topology::Topology& topology) {
    const auto* name = management_key(topology, "network");
    return name && !name->text.empty() ? name->text : "clab";
}

} // namespace netdryrun::runtime::clab
