#include "netdryrun/platform/frr/files.hpp"

#include "netdryrun/platform/linux/interfaces.hpp"

namespace netdryrun::platform::frr {

const input::Yaml* daemon_list_in(const topology::OtherKey& key) {
    if (key.name == "daemons")
        return key.value.get();
    // Where containerlab 0.80 had it.
    const auto* own =
        key.name == "extras" && key.value->entries.size() == 1 ? key.value->find("frr") : nullptr;
    return own ? own->find("daemons") : nullptr;
}

const Strings& program_folders() {
    static const Strings folders{"/usr/lib/frr", "/usr/libexec/frr", "/usr/local/lib/frr"};
    return folders;
}

const Strings& daemon_names() {
    static const Strings names{"zebra",  "mgmtd",  "bgpd",    "ripd",  "ripngd",  "ospfd", "ospf6d",
                               "isisd",  "babeld", "pimd",    "pim6d", "ldpd",    "nhrpd", "eigrpd",
                               "sharpd", "pbrd",   "staticd", "bfdd",  "fabricd", "vrrpd", "pathd"};
    return names;
}

DaemonsFile::DaemonsFile(std::string_view text) {
    const auto decoded = input::decode(text);
    for (const auto line : lines(decoded)) {
        const auto equals = line.find('=');
        if (equals == std::string_view::npos)
            continue;
        auto value = trim(line.substr(equals + 1));
        if (value.starts_with('"') || value.starts_with('\''))
            value = value.substr(1, value.find(value[0], 1) - 1);
        else
            value = value.substr(0, value.find_first_of(" \t#"));
        settings_[std::string(trim(line.substr(0, equals)))] = value;
    }
}

bool DaemonsFile::enabled(const std::string& daemon) const {
    return is_one_of(daemon, {"zebra", "mgmtd", "staticd"}) || !is_one_of(setting(daemon), {"", "no", "0"});
}

Strings DaemonsFile::instances(const std::string& daemon) const {
    const auto list = replace_all(setting(daemon + "_instances"), ",", " ");
    const auto numbers = words(list);
    return {numbers.begin(), numbers.end()};
}

std::string DaemonsFile::setting(const std::string& name) const {
    const auto found = settings_.find(name);
    return found == settings_.end() ? "" : found->second;
}

std::string daemons_file_text(const Node& node) {
    if (const auto file = node.bound_file(daemons_file))
        return read_file(*file);
    if (!is_own_kind(node.kind))
        return {};
    Strings listed;
    for (const auto& key : node.other_keys) {
        if (const auto* list = daemon_list_in(key)) {
            listed.clear();
            for (const auto& daemon : list->items)
                listed.push_back(daemon->text);
        }
    }
    return join(listed.empty() ? daemon_names() : listed, "=yes\n") + "=yes\n";
}

bool has_integrated_config(const Node& node) {
    return is_own_kind(node.kind) || node.bound_file(config_file);
}

Strings config_files(const Node& node) {
    if (has_integrated_config(node))
        return {std::string(config_file)};
    const DaemonsFile daemons(daemons_file_text(node));
    Strings paths;
    for (const auto& daemon : daemon_names())
        if (auto path = config_file_of(daemon); daemons.enabled(daemon) && node.bound_file(path))
            paths.push_back(std::move(path));
    return paths;
}

std::string config_file_of(const std::string& daemon) {
    return fmt::format("{}/{}.conf", config_folder, daemon);
}

ConfigFile load_config_file(const Node& node, const std::string& path) {
    ConfigFile file{.node = node.name, .path = path, .shown = path};
    auto source = node.bound_file(path);
    if (!source && path == config_file && is_own_kind(node.kind)) {
        file.statements = parse_statements(node.inline_startup_config);
        if (!node.startup_config.empty())
            source = node.startup_config;
    }
    if (source) {
        file.source = *source;
        file.shown = as_the_user_knows(*source);
        file.statements = parse_statements(read_file(*source));
    }
    // Which lines of a template are used is not known here.
    if (std::ranges::any_of(file.statements, [](auto& each) { return contains(each.text, "{{"); }))
        file.statements.clear();
    return file;
}

bool is_named_in_commands(const Node& node, const std::string& path) {
    const auto name = fs::path(path).filename().string();
    const auto switches = daemons_file_text(node);
    return contains(linux_host::exec_text(node) + join(node.command), name) ||
           std::ranges::any_of(lines(switches), [&](auto line) {
               return !trim(line).starts_with('#') && contains(line, path);
           });
}

Warning never_read(const ConfigFile& file, std::string_view because) {
    return {"file_not_read", file.node, fmt::format("FRR never reads {}, since {}", file.shown, because)};
}

std::string configuration_text(const Node& node) {
    std::string text;
    if (is_own_kind(node.kind))
        text = node.startup_config.empty() ? node.inline_startup_config : read_file(node.startup_config);
    for (const auto& path : config_files(node))
        if (const auto file = node.bound_file(path))
            text += '\n' + read_file(*file);
    return text + '\n' + linux_host::exec_text(node);
}

} // namespace netdryrun::platform::frr
