#pragma once

#include "netdryrun/runtime/lab.hpp"

namespace netdryrun::runtime {

/// A process on a node. A restarted one differs from the one before.
struct Process {
    std::string name;
    std::string pid, start_time;

    auto operator<=>(const Process&) const = default;
};
using Processes = std::set<Process>;

/// The living processes in lines of /proc/PID/stat.
Processes parse_process_stats(std::string_view text);

/// Throws Error if the node cannot be asked.
Task<Processes> list_processes(Lab& lab, const std::string& node, Stop stop);

bool has_process(const Processes& processes, std::string_view name);

/// The FRR daemons that the node's files switch on and that are not among `processes`.
Strings missing_frr_daemons(const topology::Node& node, const Processes& processes);

/// A node or daemon that should be running and is not, or not the same one.
struct Loss {
    std::string node, daemon; ///< No daemon if it is the whole node.
    std::string text;
};

/// The loss's text, with the cause if FRR left a crash log, which goes when the lab does.
Task<std::string> describe(Lab& lab, const Loss& loss, Stop stop);

/// Who is running in a lab: its nodes, and the routing daemons on them.
struct Census {
    std::map<std::string, std::string> nodes;
    std::map<std::string, Processes> daemons;

    bool runs(const std::string& node, std::string_view daemon) const;

    Strings daemon_names(const std::string& node) const;

    /// What has died or restarted since `earlier`.
    std::vector<Loss> losses_since(const Census& earlier) const;
};

/// Throws Error if a running router cannot be asked.
Task<Census> take_census(Lab& lab, const check::CheckFile& file, Stop stop);

} // namespace netdryrun::runtime
