#include "netdryrun/runtime/containerlab/deploy_log.hpp"

namespace netdryrun::runtime::clab {
namespace {

struct LogEntry {
    std::string level, headline, text;

    bool has_any_of(std::initializer_list<std::string_view> signs) const {
        return std::ranges::any_of(signs, [this](auto sign) { return contains(text, sign); });
    }
};

// 12:00:00 ERRO Failed to execute command command=false node=r1 rc=1
//   stdout=...
// Before 0.64: time="..." level=error msg="..."
std::vector<LogEntry> entries_of(std::string_view log) {
    std::vector<LogEntry> entries;
    for (const auto line : lines(log)) {
        const auto parts = words(line);
        if (parts.size() > 2 && !line.starts_with(' ') && contains(parts[0], ":")) {
            const auto level =
                lower(parts[1].substr(parts[1].starts_with("level=") ? parts[1].find('=') + 1 : 0, 4));
            const auto text =
                one_line(line.substr(static_cast<std::size_t>(parts[2].data() - line.data())), 400);
            entries.push_back({level, text, text});
        } else if (!entries.empty() && line.starts_with(' ')) {
            entries.back().text += ' ' + replace_all(trim(line), "│", "");
        }
    }
    return entries;
}

bool is_failure(const LogEntry& entry) {
    if (entry.level == "warn")
        return entry.has_any_of(
            {"failed deploying endpoint", "failed post-deploying link", "Failed to parse the command"});
    // These are about conveniences on the host.
    return entry.level == "erro" &&
           !entry.has_any_of({"hosts file", "ssh config", "docker config", "fetching latest"});
}

bool names(const LogEntry& entry, const topology::Node& node) {
    auto text = entry.text;
    std::ranges::replace_if(
        text,
        [](char c) {
            return contains("=,:\"\\", {&c, 1});
        },
        ' ');
    const auto parts = words(text);
    const std::array<std::string_view, 2> naming{"node", node.name};
    return std::search(parts.begin(), parts.end(), naming.begin(), naming.end()) != parts.end() ||
           contains(text, " via " + node.name + " ");
}

} // namespace

bool has_own_container(const topology::Node& node) {
    return !node.is_bridge() && !is_one_of(node.kind, {"host", "ext-container", "k8s-kind"});
}

platform::BootErrors failures_in(std::string_view deploy_log, const topology::Topology& topology) {
    const auto entries = entries_of(deploy_log);
    platform::BootErrors errors;
    for (const auto& entry : entries) {
        if (!is_failure(entry))
            continue;
        const auto node =
            std::ranges::find_if(topology.nodes, [&](auto& each) { return names(entry, each); });
        const bool is_named = node != topology.nodes.end();
        errors.push_back({.node = is_named ? node->name : "",
                          .file = topology.shown,
                          .line = is_named ? node->position.line : 0,
                          .what = "containerlab logged: " + entry.headline,
                          .cause = one_line(entry.text.substr(entry.headline.size()))});
    }
    // It passes over a line that it cannot start, without a word.
    for (const auto& node : topology.nodes) {
        const auto reports_on_it = [&](const LogEntry& entry) {
            return entry.has_any_of({"Executed command", "Failed to execute command"}) && names(entry, node);
        };
        if (!has_own_container(node) && std::ranges::count_if(entries, reports_on_it) < std::ssize(node.exec))
            errors.push_back({node.name, topology.shown, node.position.line,
                              "containerlab did not run all of its exec lines",
                              "a program is missing, or its kind has no exec"});
    }
    return errors;
}

} // namespace netdryrun::runtime::clab
