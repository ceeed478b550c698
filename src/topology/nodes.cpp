#include "netdryrun/topology/env_file.hpp"
#include "netdryrun/topology/expand.hpp"
#include "netdryrun/topology/reader.hpp"

#include <unistd.h>

namespace netdryrun::topology {
namespace {

using input::Fields;
using input::Yaml;

constexpr std::size_t most_nodes = 5000;

const Strings& interpreted_keys() {
    static const Strings keys{"kind",           "group",         "image",     "hostname",
                              "network-mode",   "binds",         "exec",      "cmd",
                              "entrypoint",     "env",           "env-files", "sysctls",
                              "startup-config", "startup-delay", "mgmt-ipv4", "mgmt-ipv6"};
    return keys;
}

const Yaml* child(const Yaml* parent, std::string_view key) {
    return parent ? parent->find(key) : nullptr;
}

// The first value that is not empty, among mappings in falling precedence.
std::string first_text(std::string_view key, std::initializer_list<const Yaml*> layers) {
    for (const auto* layer : layers)
        if (const auto* value = child(layer, key); value && !value->text.empty())
            return value->text;
    return {};
}

struct Sections {
    const Yaml *defaults, *kinds, *groups;
};

// Each node gets its own copy of what it inherits, so a small file could otherwise fill the memory.
class InheritanceLimit {
public:
    explicit InheritanceLimit(input::Problems& problems) : problems_(problems) {}

    void count(input::Position position, std::size_t values, std::size_t bytes) {
        constexpr std::size_t most_inherited_values = 1'000'000;
        if ((values_ += values) > most_inherited_values || (bytes_ += bytes) > largest_input)
            problems_.stop_at(position,
                              fmt::format("what the nodes inherit comes to more than the limit of {} values "
                                          "or {} MiB, counting it once for each node",
                                          most_inherited_values, largest_input >> 20U));
    }

private:
    input::Problems& problems_;
    std::size_t values_ = 0, bytes_ = 0;
};

class NodeReader {
public:
    NodeReader(const Yaml::Entry& entry, const Sections& sections, const LoadOptions& options,
               input::Problems& problems, InheritanceLimit& inherited, Topology& topology)
        : options_(options), problems_(problems), inherited_(inherited), topology_(topology),
          own_(*entry.value) {
        node_.name = entry.key;
        node_.position = entry.position;
        const auto group_named_by = [&](const Yaml* layer) {
            return child(sections.groups, first_text("group", {layer}));
        };
        node_.kind = lower(first_text(
            "kind", {&own_, group_named_by(&own_), group_named_by(sections.defaults), sections.defaults}));
        const auto* kind = child(sections.kinds, node_.kind);
        const auto* group = child(sections.groups, first_text("group", {&own_, kind, sections.defaults}));
        for (const auto* layer : {sections.defaults, kind, group})
            if (layer) {
                inherited_.count(layer->position, layer->values, layer->bytes);
                layers_.push_back(layer);
            }
        layers_.push_back(&own_);
    }

    Node read() && {
        // A bridge inside another node is named `bridge|node`.
        if (!is_plain_name(node_.name, node_.is_bridge() ? "-_.|" : "-_."))
            problems_.add(node_.position,
                          "the node name '{}' may have only letters, digits, '-', '_' and '.'", node_.name);
        if (node_.kind.empty())
            problems_.add(node_.position, "node '{}' has no kind", node_.name);
        else if (!is_plain_name(node_.kind, "-_"))
            problems_.add(node_.position,
                          "node '{}' has the kind '{}', but a kind has only letters, digits, '-' and '_'",
                          node_.name, node_.kind);
        // Later layers win, and every `env` beats every env file.
        for (const auto* layer : layers_)
            read_layer(*layer);
        node_.env.merge(env_from_files_);
        if (const auto import = node_.env.extract("__IMPORT_ENVS"); import && import.mapped() == "true")
            import_environment();
        node_.command = entrypoint_;
        node_.has_entrypoint = !entrypoint_.empty();
        node_.command.insert(node_.command.end(), cmd_.begin(), cmd_.end());
        if (node_.hostname.empty())
            node_.hostname = node_.name;
        for (auto& [target, bind] : binds_)
            attempt(bind.position, "binds", [this, &bind = bind] { node_.binds.push_back(resolved(bind)); });
        for (const auto& [key, value] : single_files_)
            attempt(value->position, key,
                    [this, &key = key, value = value] { read_file_key(key, value->text); });
        Fields own(own_, "a node", problems_);
        node_.management_v4 = own.address("mgmt-ipv4");
        node_.management_v6 = own.address("mgmt-ipv6");
        return std::move(node_);
    }

private:
    void attempt(input::Position position, std::string_view key, const std::function<void()>& step) {
        try {
            step();
        } catch (const input::InvalidInput&) {
            throw;
        } catch (const Error& error) {
            problems_.add(position, "{}: {}", key, error.what());
        }
    }

    void for_each_text(Fields& fields, std::string_view key, const std::function<void(const Yaml&)>& step) {
        for (const auto& item : fields.list(key)) {
            if (item->kind != Yaml::Kind::scalar || is_in('\0', item->text))
                problems_.add(item->position, "{}: each entry must be text; quote one that holds ': '", key);
            else if (is_first(key, *item))
                attempt(item->position, key, [&] { step(*item); });
        }
    }

    // containerlab joins a key's lists, and of the entries that are written alike it keeps the first.
    bool is_first(std::string_view key, const Yaml& item) {
        return listed_[std::string(key)].insert(item.text).second;
    }

    void read_layer(const Yaml& layer) {
        Fields fields(layer, "a node", problems_);
        const auto given = [&](std::string_view key) {
            const auto* value = fields.raw(key);
            return value && (value->kind > Yaml::Kind::scalar || !value->text.empty());
        };
        for (const auto& [key, text] : {std::pair{"image", &node_.image},
                                        {"hostname", &node_.hostname},
                                        {"network-mode", &node_.network_mode},
                                        {"runtime", &node_.container_runtime}})
            if (given(key))
                *text = fields.text(key).value_or("");
        for (const auto& [key, argv] : {std::pair{"entrypoint", &entrypoint_}, {"cmd", &cmd_}})
            if (given(key))
                fields.text(key, [argv = argv](const std::string& line) {
                    return join(*argv = split_command(line));
                });
        if (const auto delay = fields.number("startup-delay", 86'400))
            node_.startup_delay = Seconds(*delay);
        read_map(fields, "env", node_.env);
        read_map(fields, "sysctls", node_.sysctls);
        for_each_text(fields, "binds", [this](const Yaml& item) { read_bind(item); });
        for_each_text(fields, "exec", [this](const Yaml& item) { read_exec(item); });
        for (const auto* holder : {&layer, layer.find("extras"), layer.find("credentials")})
            for (const auto key : file_keys)
                if (const auto* value = child(holder, key))
                    note_files(std::string(key), *value);
        for (const auto& entry : layer.entries)
            note_other_key(entry);
    }

    void read_map(Fields& fields, std::string_view key, std::map<std::string, std::string>& values) {
        const auto* map = fields.map(key);
        if (!map)
            return;
        for (const auto& entry : map->entries) {
            if (!is_plain_name(entry.key, "-_./") || entry.value->kind > Yaml::Kind::scalar)
                problems_.add(entry.position, "{}: '{}' must be a plain name with a single value", key,
                              entry.key);
            values[entry.key] = entry.value->text;
        }
    }

    // A stage that only orders the start has no bearing on the lab, but one that runs commands has.
    void note_other_key(const Yaml::Entry& entry) {
        const auto& parts = entry.value->entries;
        const bool is_interpreted = is_in(entry.key, interpreted_keys()) ||

                                    (entry.key == "stages" && std::ranges::none_of(parts, [](auto& stage) {
                                         return stage.value->find("exec");
                                     }));
        if (is_interpreted)
            return;
        // Newer containerlab releases add keys, so only a likely slip is a mistake.
        if (const auto hint = did_you_mean(entry.key, interpreted_keys()); !hint.empty())
            problems_.add(entry.position, "unknown key '{}' in a node{}", entry.key, hint);
        node_.other_keys.push_back({entry.key, entry.position, entry.value});
    }

    void note_files(const std::string& key, const Yaml& value) {
        if (!value.text.empty())
            single_files_[key] = &value;
        for (const auto& item : value.items)
            if (is_first(key, *item))
                attempt(item->position, key, [&] { read_file_key(key, item->text); });
    }

    void read_file_key(const std::string& key, const std::string& value) {
        if (!is_local_path(value)) {
            const bool is_url = !contains(value, "\n");
            topology_.files_complete &= !is_url;
            if (key == "startup-config" && is_url)
                node_.other_keys.push_back({"startup-config from a URL", node_.position});
            else if (key == "startup-config")
                node_.inline_startup_config = value;
            return;
        }
        const auto path = use_file(with_magic(value), options_, topology_);
        if (key == "startup-config")
            node_.startup_config = path;
        if (key != "env-files")
            return;
        auto variables = read_env_file(path);
        inherited_.count(node_.position, 0, fs::file_size(path));
        for (const auto& [name, text] : variables)
            inherited_.count(node_.position, 1, text.size());
        variables.merge(env_from_files_);
        env_from_files_ = std::move(variables);
    }

    void import_environment() {
        for (char** variable = environ; *variable != nullptr; ++variable) {
            const std::string_view assignment = *variable;
            const auto equals = assignment.find('=');
            inherited_.count(node_.position, 0, assignment.size());
            if (equals != assignment.npos && is_plain_name(assignment.substr(0, equals), "_"))
                node_.env.emplace(assignment.substr(0, equals), assignment.substr(equals + 1));
        }
    }

    void read_bind(const Yaml& item) {
        const auto parts = split(item.text, ':');
        // Up to containerlab 0.78, a target by itself is an empty volume.
        if (parts.size() == 1 && item.text.starts_with('/')) {
            binds_[item.text] = {.written = item.text, .target = item.text, .position = item.position};
            return;
        }
        if (parts.size() < 2 || parts.size() > 3 || parts[0].empty() || !parts[1].starts_with('/'))
            throw Error("'{}' is not of the form source:/target[:mode]", item.text);
        auto target = (fs::path(parts[1]) / "").lexically_normal().parent_path().string();
        binds_[target] = {item.text, parts[0], target, std::string(parts.size() == 3 ? parts[2] : ""),
                          item.position};
    }

    Bind resolved(Bind bind) {
        const auto source = bind.source.string();
        const bool is_generated = source.starts_with("__clabDir__/") &&
                                  (contains(source, "/.tls") || source.ends_with("inventory.yml") ||
                                   source.ends_with("topology-data.json"));
        bind.source =
            is_generated || source.empty() ? fs::path() : use_file(with_magic(source), options_, topology_);
        return bind;
    }

    void read_exec(const Yaml& item) {
        auto text = with_magic(item.text);
        auto argv = split_command(text);
        if (!argv.empty())
            node_.exec.push_back({std::move(text), std::move(argv), item.position});
    }

    std::string with_magic(std::string text) {
        if (!contains(text, "__clab"))
            return text;
        const auto lab_name = "clab-" + topology_.name;
        const auto lab_folder = topology_.folder / lab_name;
        for (const auto& [variable, value] :
             {std::pair{"__clabNodeDir__", (lab_folder / node_.name).string()},
              {"__clabDir__", lab_folder.string()},
              {"__clabLabName__", lab_name},
              {"__clabNodeName__", node_.name}}) {
            for (auto at = text.find(variable); at != std::string::npos; at = text.find(variable, at + 1))
                inherited_.count(node_.position, 0, value.size());
            text = replace_all(text, variable, value);
        }
        return text;
    }

    const LoadOptions& options_;
    input::Problems& problems_;
    InheritanceLimit& inherited_;
    Topology& topology_;
    const Yaml& own_;
    std::vector<const Yaml*> layers_; // In rising precedence.
    Node node_;
    Strings entrypoint_, cmd_;
    std::map<std::string, Bind> binds_;
    std::map<std::string, const Yaml*> single_files_;
    Variables env_from_files_;
    std::map<std::string, std::set<std::string_view>> listed_;
};

} // namespace

void read_nodes(Fields& section, const LoadOptions& options, Topology& topology) {
    const Sections sections{section.map("defaults"), section.map("kinds"), section.map("groups")};
    const auto* nodes = section.map("nodes");
    if (!nodes || nodes->entries.empty()) {
        section.reject("nodes", "the topology has no nodes");
        return;
    }
    for (const auto& [map, what] :
         {std::pair{nodes, "nodes"}, {sections.kinds, "kinds"}, {sections.groups, "groups"}})
        if (map && map->entries.size() > most_nodes)
            section.problems().stop_at(map->position,
                                       fmt::format("more than the limit of {} {}", most_nodes, what));
    // Making the readers counts what they will inherit, so too much is refused before any is copied.
    InheritanceLimit inherited(section.problems());
    std::vector<NodeReader> readers;
    for (const auto& entry : nodes->entries)
        readers.emplace_back(entry, sections, options, section.problems(), inherited, topology);
    for (auto& reader : readers)
        topology.nodes.push_back(std::move(reader).read());
}

} // namespace netdryrun::topology
