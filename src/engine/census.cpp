#include "netdryrun/engine/census.hpp"

#include "netdryrun/platform/frr/files.hpp"

namespace netdryrun::runtime {
namespace {

Task<> count_daemons(Lab& lab, const std::string& node, const platform::Driver& driver, Census& census,
                     Stop stop) {
    if (!driver.routes || !census.nodes.contains(node))
        co_return;
    auto processes = co_await list_processes(lab, node, stop);
    std::erase_if(processes, [&](const Process& process) { return !driver.is_routing_daemon(process.name); });
    census.daemons[node] = std::move(processes);
}

} // namespace

Processes parse_process_stats(std::string_view text) {
    constexpr std::size_t start_time_field = 19; // Counted from the state, which follows the name.
    Processes processes;
    for (const auto line : lines(text)) {
        const auto open = line.find(" ("), close = line.rfind(") ");
        if (open == std::string_view::npos || close == std::string_view::npos || close < open)
            continue;
        const auto fields = words(line.substr(close + 2));
        if (fields.size() > start_time_field && !is_one_of(fields[0], {"Z", "X"}))
            processes.insert({std::string(line.substr(open + 2, close - open - 2)),
                              std::string(line.substr(0, open)), std::string(fields[start_time_field])});
    }
    return processes;
}

Task<std::string> Lab::process_stats(const std::string& node, Stop stop) {
    // The status does not matter: a process may end between the listing and the reading.
    const Commands command{platform::Command::shell("cat /proc/[0-9]*/stat; echo end")};
    const auto replies = co_await run(node, command, stop);
    const auto& reply = *replies.front();
    if (!reply.succeeded() || !reply.output.ends_with("end\n"))
        throw Error("node {} does not answer: {}", node, reply.complaint());
    co_return reply.output;
}

Task<Processes> list_processes(Lab& lab, const std::string& node, Stop stop) {
    const auto stats = co_await lab.process_stats(node, stop);
    auto processes = parse_process_stats(stats);
    if (processes.empty())
        throw Error("node {} shows no process", node);
    co_return processes;
}

bool has_process(const Processes& processes, std::string_view name) {
    return std::ranges::find(processes, name, &Process::name) != processes.end();
}

Strings missing_frr_daemons(const topology::Node& node, const Processes& processes) {
    const topology::FrrDaemons daemons(topology::daemons_file_text(node));
    Strings missing;
    // Those that every FRR build has. FRR skips a daemon that is switched on but not installed.
    for (const auto* name : {"zebra", "staticd", "bgpd", "ospfd", "ospf6d", "isisd", "ripd", "ripngd"})
        if (daemons.enabled(name) && !has_process(processes, name))
            missing.emplace_back(name);
    return missing;
}

Task<std::string> describe(Lab& lab, const Loss& loss, Stop stop) {
    if (loss.daemon.empty())
        co_return loss.text;
    const Commands command{
        platform::Command::shell(fmt::format("cat /var/tmp/frr/{}.*/crashlog", shell_line({loss.daemon})))};
    const auto replies = co_await lab.run(loss.node, command, stop);
    const auto& reply = *replies.front();
    if (!reply.succeeded() || reply.output.empty())
        co_return loss.text;
    co_return fmt::format("{} (it crashed: {})", loss.text, one_line(lines(reply.output).front()));
}

bool Census::runs(const std::string& node, std::string_view daemon) const {
    const auto found = daemons.find(node);
    return found != daemons.end() && has_process(found->second, daemon);
}

Strings Census::daemon_names(const std::string& node) const {
    Strings names;
    for (const auto& daemon : daemons.at(node))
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

Task<Census> take_census(Lab& lab, const check::CheckFile& file, Stop stop) {
    Census census;
    census.nodes = co_await lab.incarnations(stop);
    const auto count = [&](const auto& entry) {
        return count_daemons(lab, entry.first, *entry.second, census, stop);
    };
    co_await process::for_each(file.drivers, count);
    co_return census;
}

} // namespace netdryrun::runtime
