#include "netdryrun/platform/frr/files.hpp"

namespace netdryrun::topology {

const Strings& frr_daemon_names() {
    static const Strings names{"zebra",  "mgmtd",  "bgpd",    "ripd",  "ripngd",  "ospfd", "ospf6d",
                               "isisd",  "babeld", "pimd",    "pim6d", "ldpd",    "nhrpd", "eigrpd",
                               "sharpd", "pbrd",   "staticd", "bfdd",  "fabricd", "vrrpd", "pathd"};
    return names;
}

FrrDaemons::FrrDaemons(std::string_view text) {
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

bool FrrDaemons::enabled(const std::string& daemon) const {
    return is_one_of(daemon, {"zebra", "mgmtd", "staticd"}) || !is_one_of(setting(daemon), {"", "no", "0"});
}

std::string FrrDaemons::setting(const std::string& name) const {
    const auto found = settings_.find(name);
    return found == settings_.end() ? "" : found->second;
}

std::string daemons_file_text(const Node& node) {
    if (const auto file = node.bound_file(frr_daemons_file))
        return read_file(*file);
    std::string text;
    if (node.is_frr_kind())
        for (const auto& daemon : node.frr_daemons.empty() ? frr_daemon_names() : node.frr_daemons)
            text += daemon + "=yes\n";
    return text;
}

bool has_integrated_config(const Node& node) {
    return node.is_frr_kind() || node.bound_file(frr_config_file);
}

Strings frr_config_files(const Node& node) {
    if (has_integrated_config(node))
        return {std::string(frr_config_file)};
    const FrrDaemons daemons(daemons_file_text(node));
    Strings paths;
    for (const auto& daemon : frr_daemon_names())
        if (auto path = "/etc/frr/" + daemon + ".conf"; daemons.enabled(daemon) && node.bound_file(path))
            paths.push_back(std::move(path));
    return paths;
}

std::string configuration_text(const Node& node) {
    std::string text;
    if (node.is_frr_kind())
        text = node.startup_config.empty() ? node.inline_startup_config : read_file(node.startup_config);
    for (const auto& path : frr_config_files(node))
        if (const auto file = node.bound_file(path))
            text += '\n' + read_file(*file);
    for (const auto& line : node.exec)
        text += '\n' + line.text;
    return text;
}

std::set<net::Address> declared_addresses(const Node& node) {
    std::set<net::Address> addresses;
    const auto text = configuration_text(node);
    for (const auto line : lines(text)) {
        auto parts = words(line);
        std::erase_if(parts, [](auto word) { return is_one_of(word, {"-4", "-6", "add"}); });
        if (parts.size() >= 3 && is_one_of(parts[0], {"ip", "ipv6"}) &&
            is_one_of(parts[1], {"a", "addr", "address"}))
            if (const auto address = net::Address::parse(split(parts[2], '/')[0]))
                addresses.insert(*address);
    }
    return addresses;
}

} // namespace netdryrun::topology
