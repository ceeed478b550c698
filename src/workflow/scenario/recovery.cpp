#include "netdryrun/workflow/scenario/recovery.hpp"

namespace netdryrun::workflow {

Task<> RecoveryTimer::run(Seconds fault_time, Stop done) {
    fault_time_ = fault_time;
    true_since_.assign(checks_.size(), std::nullopt);
    std::vector<Task<>> tasks;
    for (std::size_t i = 0; i < checks_.size(); ++i)
        if (checks_[i].expects.timing == check::Timing::positive)
            tasks.push_back(follow(i, done));
    return process::all(std::move(tasks));
}

Task<> RecoveryTimer::follow(std::size_t index, Stop done) {
    const auto interval = std::min(lab_.timers().interval, Seconds(1));
    const auto& expects = checks_[index].expects;
    auto& since = true_since_[index];
    while (!done.stop_requested()) {
        auto taken = lab_.now();
        engine::Reading reading;
        co_await lab_.read(expects, reading);
        for (const auto& reply : reading.evidence)
            taken = std::max(taken, reply->taken);
        const bool is_true = reading.state.unreadable.empty() && expects.evaluate(reading.state).passed;
        since = is_true ? std::optional(since.value_or(taken)) : std::nullopt;
        const auto next = fault_time_ + engine::next_on_grid(lab_.now() - fault_time_, interval);
        co_await lab_.clock().sleep_while_idle(next, process::never, done);
    }
}

void RecoveryTimer::fill_in(std::size_t index, report::CheckResult& result) const {
    if (!result.passed || checks_[index].expects.timing != check::Timing::positive)
        return;
    auto since = result.attempts == result.history.size() ? true_since_.at(index) : std::nullopt;
    for (const auto& sample : result.history)
        since = sample.passed ? std::optional(since.value_or(lab_.began() + result.offset + sample.time))
                              : std::nullopt;
    result.recovery = since.value_or(fault_time_) - fault_time_;
}

} // namespace netdryrun::workflow
