#include "netdryrun/engine/convergence.hpp"

#include <cmath>

namespace netdryrun::engine {
namespace {

// Windows that end within one step of each other end together, so that their last samples share a process.
Seconds rounded_up(Seconds time) {
    constexpr Seconds step{0.1};
    return step * std::ceil((time - rounding_slack) / step);
}

} // namespace

Seconds next_on_grid(Seconds time, Seconds interval) {
    return interval * (std::floor((time + rounding_slack) / interval) + 1);
}

void Convergence::add(const report::Sample& sample, Seconds now) {
    if (streak_ < rules_.streak)
        wait(sample, now);
    if (streak_ >= rules_.streak)
        hold(sample, now);
}

void Convergence::wait(const report::Sample& sample, Seconds now) {
    ++samples_;
    passes_ += sample.passed;
    streak_ = sample.passed ? streak_ + 1 : 0;

    if (streak_ >= rules_.streak)
        return;
    // Judged by when this sample fell due, so that a late answer costs the check no sample that it was owed.
    if (due_ + rules_.interval <= rules_.timeout + rounding_slack) {
        const auto next = next_on_grid(std::max(now, due_), rules_.interval);
        if (sample.passed || next <= rules_.timeout + rules_.interval) {
            due_ = next;
            return;
        }
    }
    if (sample.passed)
        result_ = {false, fmt::format("not stable: only the last sample passed before the timeout ({})",
                                      sample.detail)};
    else if (passes_ > 0)
        result_ = {false, fmt::format("flapping: {} of {} samples passed; last: {}", passes_, samples_,
                                      sample.detail)};
    else
        result_ = {false, sample.detail};
}

void Convergence::hold(const report::Sample& sample, Seconds now) {
    const bool is_first = !hold_start_;
    if (is_first)
        hold_start_ = sample.time;
    const auto end = rounded_up(*hold_start_ + rules_.hold);
    if (!sample.passed || rules_.hold == Seconds(0) || (!is_first && due_ + rounding_slack >= end))
        result_ = {sample.passed, sample.detail};
    else
        due_ = std::min(next_on_grid(std::max(now, due_), rules_.interval), end);
}

} // namespace netdryrun::engine
