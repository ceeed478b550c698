#include "netdryrun/runtime/containerlab/await_router.hpp"

#include "netdryrun/engine/census.hpp"
#include "netdryrun/process/loop.hpp"

namespace netdryrun::runtime {
namespace {

bool is_loading(const Processes& processes) {
    return std::ranges::any_of(std::array{"vtysh", "watchfrr.sh", "frrinit.sh"},
                               [&](const char* name) { return has_process(processes, name); });
}

// Nothing if the node is too busy to answer in time.
Task<std::optional<Processes>> try_to_list_processes(Lab& lab, const std::string& node, Stop stop) {
    const auto asked = process::steady_now();
    try {
        co_return co_await list_processes(lab, node, stop);
    } catch (const Error&) {
        if (process::steady_now() - asked < command_limit)
            throw;
    }
    co_return std::nullopt;
}

} // namespace

Task<> await_frr(Lab& lab, const topology::Node& node, Seconds limit, Stop stop) {
    constexpr Seconds least_poll_delay{0.25}, most_poll_delay{2}, patience_without_frr{20};
    const auto started = process::steady_now();
    for (;;) {
        const auto asked = process::steady_now();
        const auto processes = co_await try_to_list_processes(lab, node.name, stop);
        const auto now = process::steady_now();
        if (processes && !is_loading(*processes) &&
            (missing_frr_daemons(node, *processes).empty() || asked - started > patience_without_frr))
            co_return;
        if (now - started > limit)
            throw Error("{}: FRR was still starting after {:g} s", node.name, limit.count());
        // Asking takes the processor from FRR, so a slow node is asked less often.
        co_await process::pause(std::clamp(2 * (now - asked), least_poll_delay, most_poll_delay), stop);
    }
}

} // namespace netdryrun::runtime
