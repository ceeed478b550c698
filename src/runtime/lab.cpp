#include "netdryrun/runtime/lab.hpp"

#include "netdryrun/process/thread.hpp"

namespace netdryrun::runtime {

std::string pull_command(const platform::LabDefinition& definition) {
    return "netdryrun pull " + shell_line({definition.path.string()});
}

std::size_t Lab::most_useful_copies() {
    return clock().is_real() ? std::numeric_limits<std::size_t>::max() : process::core_count();
}

Task<platform::Processes> Lab::processes(const std::string& node, Stop stop) {
    // The status does not matter: a process may end between the listing and the reading.
    const Commands command{platform::Command::shell("cat /proc/[0-9]*/stat; echo end")};
    const auto replies = co_await run(node, command, stop);
    const auto& reply = *replies.front();
    if (reply.timed_out)
        throw TimedOut("node {} {}", node, reply.failure);
    auto listed = platform::parse_process_stats(reply.output);
    if (!reply.succeeded() || !reply.output.ends_with("end\n") || listed.empty())
        throw Error("node {} does not answer: {}", node, reply.complaint());
    co_return listed;
}

void Lab::recognise(const std::string& node, const platform::Processes& processes) {
    for (const auto* candidate : platform::all_platforms())
        if (or_empty(platforms, node) == &platform::plain_host() && candidate->is_running(processes))
            platforms[node] = candidate;
}

Task<> perform(const std::string& node, const platform::Script::Procedure& procedure,
               const CommandRunner& run) {
    platform::Script script;
    try {
        while (const auto command = script.advance(procedure)) {
            auto outcome = co_await run(*command);
            script.answer(std::move(outcome));
        }
    } catch (const Error& error) {
        throw Error("{}: {}", node, error.what());
    }
}

} // namespace netdryrun::runtime
