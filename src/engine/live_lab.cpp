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
