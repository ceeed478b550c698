#include "netdryrun/runtime/await_router.hpp"

#include "netdryrun/process/loop.hpp"

namespace netdryrun::runtime {
namespace {

// Nothing if the node is too busy to answer in time.
Task<std::optional<platform::Processes>> try_to_list_processes(Lab& lab, const std::string& node, Stop stop) {
    try {
        co_return co_await lab.processes(node, stop);
    } catch (const TimedOut&) {
        co_return std::nullopt;
    }
}

} // namespace

Task<platform::Processes> await_router(Lab& lab, const topology::Node& node, const platform::Startup& startup,
                                       Seconds limit, Stop stop) {
    constexpr Seconds least_poll_delay{0.25}, most_poll_delay{2}, patience_without_daemons{20};
    auto& clock = lab.clock();
    const auto started = clock.now(), really_started = process::steady_now();
    for (std::optional<platform::Processes> earlier;;) {
        const auto waited = clock.now() - started, asked = process::steady_now();
        const auto processes = co_await try_to_list_processes(lab, node.name, stop);
        const auto now = process::steady_now();
        if (processes && !startup.is_loading(*processes) &&
            (processes->empty() || startup.awaited_daemons(node, *processes).empty() ||
             waited > patience_without_daemons))
            co_return *processes;
        if (stop.stop_requested())
            throw Error("{}: its start was interrupted", node.name);
        if (std::max(waited, now - really_started) > limit)
            throw Error("{}: its routing software was still starting after {:g} s", node.name, limit.count());
        if (std::exchange(earlier, processes) != processes)
            clock.note_boot_progress();
        // Asking takes the processor from the router, so a slow node is asked less often.
        const process::Deadline next(clock, std::clamp(2 * (now - asked), least_poll_delay, most_poll_delay),
                                     stop);
        co_await process::pause(next.real() - now, next.stop());
    }
}

} // namespace netdryrun::runtime
