#include "netdryrun/workflow/image_starts.hpp"

#include "netdryrun/process/sync.hpp"

namespace netdryrun::workflow {
namespace {

Task<Outcome> run_in_node(runtime::Lab& lab, const std::string& node, const platform::Command& command,
                          Stop stop) {
    const platform::Commands alone{command};
    const auto replies = co_await lab.run(node, alone, stop);
    co_return *replies.front();
}

Task<> await_image_start(runtime::Lab& lab, const topology::Node& node, runtime::Boot& boot, Stop stop) {
    constexpr Seconds longest_start{300}, retry_delay{1};
    const auto* own = or_empty(lab.platforms, node.name);
    const auto* start = own ? own->image_start() : nullptr;
    if (!start)
        co_return;
    std::string awaited;
    const platform::Script::Procedure look = [&](platform::Script& script) {
        try {
            start->require_ready(script);
            boot.add(start->review(node, script));
            awaited.clear();
        } catch (const platform::Unready& unready) {
            awaited = unready.what();
        }
    };
    const runtime::CommandRunner runner = [&](const platform::Command& command) {
        return run_in_node(lab, node.name, command, stop);
    };
    const auto deadline = lab.clock().now() + longest_start;
    while (!stop.stop_requested()) {
        co_await runtime::perform(node.name, look, runner);
        if (awaited.empty())
            co_return;
        if (lab.clock().now() >= deadline)
            throw Error("{} was still starting after {:g} s: {}", node.name, longest_start.count(), awaited);
        co_await lab.clock().sleep_until(lab.clock().now() + retry_delay, stop);
    }
}

} // namespace

Task<> await_image_starts(runtime::Lab& lab, runtime::Boot& boot, Stop stop) {
    const auto await_one = [&](const topology::Node& node) {
        return await_image_start(lab, node, boot, stop);
    };
    co_await process::for_each(lab.topology().nodes, await_one);
}

} // namespace netdryrun::workflow
