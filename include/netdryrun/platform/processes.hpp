#pragma once

#include "netdryrun/base/text.hpp"

#include <set>

namespace netdryrun::platform {

/// A process on a node. A restarted one differs from the one before.
struct Process {
    std::string name;
    std::string pid, start_time;

    auto operator<=>(const Process&) const = default;
};
using Processes = std::set<Process>;

/// The living processes in lines of /proc/PID/stat.
Processes parse_process_stats(std::string_view text);

bool has_process(const Processes& processes, std::string_view name);

} // namespace netdryrun::platform
