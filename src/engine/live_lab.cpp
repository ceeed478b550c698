#include "netdryrun/engine/live_lab.hpp"

namespace netdryrun::engine {

const platform::Control* LiveLab::control_of(const std::string& node) const {
    const auto* own = or_empty(platforms(), node);
    return own ? own->control() : nullptr;
}

Task<> LiveLab::require_no_losses(Stop stop) {
    constexpr std::size_t most_shown = 6;
    const auto census = co_await take_census(lab_, stop);
    const auto losses = census.losses_since(census_);
    Strings described;
    for (const auto& loss : losses) {
        std::string crash;
        if (described.size() < most_shown)
            crash = co_await crash_of(lab_, loss.node, loss.daemon, stop);
        described.push_back(crash.empty() ? loss.text : fmt::format("{} ({})", loss.text, crash));
    }
    if (!described.empty())
        throw Error("during the run, {}", join_some(described, most_shown));
}

Task<> LiveLab::set_halted(std::string node, bool is_halted) {
    const auto* control = control_of(node);
    if (!control)
        co_return;
    const auto processes = co_await lab_.processes(node, Stop());
    Strings kill{"kill", is_halted ? "-STOP" : "-CONT"};
    for (const auto& process : processes)
        if (platforms().at(node)->is_daemon(process.name) || control->is_watchdog(process.name))
            kill.push_back(process.pid);
    // The shell has it built in, and an image need not have the program.
    const auto command = platform::Command::shell(shell_line(kill));
    lab_.halted.insert(node);
    co_await execute(node, command, Stop());
    if (!is_halted)
        lab_.halted.erase(node);
}

Task<Outcome> LiveLab::run_alone(const std::string& node, const platform::Command& command, Stop stop) {
    const platform::Commands alone{command};
    const auto replies = co_await lab_.run(node, alone, stop);
    co_return *replies.front();
}

Task<> LiveLab::read(const check::Expectation& expectation, Reading& reading) {
    co_await read(expectation.questions, reading);
    while (expectation.follow_up && reading.state.unreadable.empty()) {
        const auto more = expectation.follow_up(reading.state);
        if (more.empty())
            break;
        co_await read(more, reading);
    }
}

Task<std::string> LiveLab::execute(std::string node, platform::Command command, Stop stop) {
    auto outcome = co_await run_alone(node, command, stop);
    if (!outcome.succeeded())
        throw Error("{}: {} failed: {}", node, one_line(command.str(), 80), outcome.complaint());
    co_return std::move(outcome.output);
}

Task<> LiveLab::perform(std::string node, const platform::Script::Procedure& procedure, Stop stop) {
    const runtime::CommandRunner runner = [&](const platform::Command& command) {
        return run_alone(node, command, stop);
    };
    co_await runtime::perform(node, procedure, runner);
}

} // namespace netdryrun::engine
