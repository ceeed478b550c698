#include "netdryrun/platform/processes.hpp"

namespace netdryrun::platform {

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

bool has_process(const Processes& processes, std::string_view name) {
    return std::ranges::find(processes, name, &Process::name) != processes.end();
}

} // namespace netdryrun::platform
