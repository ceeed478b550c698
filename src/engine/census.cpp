#include "netdryrun/engine/census.hpp"

namespace netdryrun::engine {
namespace {

Task<> count_daemons(runtime::Lab& lab, const std::string& node, Census& census, Stop stop) {
    if (!census.nodes.contains(node))
        co_return;
    platform::Processes processes;
    try {
        processes = co_await lab.processes(node, stop);
    } catch (const Error&) {
        if (lab.platforms.at(node)->routes()) // A host's image need not have a shell.
            throw;
    }
    lab.recognise(node, processes);
    const auto* own = lab.platforms.at(node);
    std::erase_if(processes, [&](const platform::Process& process) { return !own->is_daemon(process.name); });
    if (own->routes())
        census.daemons[node] = std::move(processes);
}

} // namespace

Task<std::string> crash_of(runtime::Lab& lab, const std::string& node, const std::string& daemon, Stop stop) {
    const auto* startup = daemon.empty() ? nullptr : lab.platforms.at(node)->startup();
    if (!startup)
        co_return "";
    const platform::Commands command{startup->crash_report(daemon)};
    const auto replies = co_await lab.run(node, command, stop);
    const auto& reply = *replies.front();
    if (!reply.succeeded() || reply.output.empty())
        co_return "";
    co_return "it crashed: " + one_line(lines(reply.output).front());
}

bool Census::runs(const std::string& node, std::string_view daemon) const {
    const auto found = daemons.find(node);
    return found != daemons.end() && platform::has_process(found->second, daemon);
}

Strings Census::daemon_names(const std::string& node) const {
    Strings names;
    for (const auto& daemon : or_empty(daemons, node))
        names.push_back(daemon.name);
    return names;
}

std::vector<Loss> Census::losses_since(const Census& earlier) const {
    std::vector<Loss> losses;
    for (const auto& [node, incarnation] : earlier.nodes) {
        const auto now = nodes.find(node);
        if (now == nodes.end() || now->second != incarnation) {
            losses.push_back(
                {node, "", fmt::format("node {} {}", node, now == nodes.end() ? "stopped" : "restarted")});
            continue;
        }
        if (!earlier.daemons.contains(node))
            continue;
        for (const auto& daemon : earlier.daemons.at(node))
            if (!daemons.at(node).contains(daemon))
                losses.push_back({node, daemon.name,
                                  fmt::format("{} on {} {}", daemon.name, node,
                                              runs(node, daemon.name) ? "restarted" : "died")});
    }
    return losses;
}

Task<Census> take_census(runtime::Lab& lab, Stop stop) {
    Census census;
    census.nodes = co_await lab.incarnations(stop);
    const auto count = [&](const auto& entry) { return count_daemons(lab, entry.first, census, stop); };
    co_await process::for_each(lab.platforms, count);
    co_return census;
}

} // namespace netdryrun::engine
