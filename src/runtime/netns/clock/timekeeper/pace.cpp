#include "netdryrun/runtime/netns/clock/pace.hpp"

#include <algorithm>

namespace netdryrun::runtime::netns::clock {

Nanoseconds next_stop(std::span<const Timer> timers) {
    constexpr Nanoseconds most_slack = 50 * millisecond;
    Nanoseconds latest = end_of_time, stop = 0;
    for (const auto& timer : timers)
        latest = std::min(latest, timer.due + std::min(timer.length / 2, most_slack));
    for (const auto& timer : timers)
        if (timer.due <= latest)
            stop = std::max(stop, timer.due);
    return stop == 0 ? end_of_time : stop;
}

Nanoseconds Pace::step(Activity activity, Nanoseconds elapsed, Nanoseconds room) {
    // If the timekeeper itself was kept waiting for longer, so was the lab, and it must not pay for that.
    constexpr Nanoseconds longest_tick = 50 * millisecond;
    elapsed = std::min(elapsed, longest_tick);
    lag_ += elapsed;
    unspent_ = activity == Activity::on_real_time ? std::min(unspent_ + elapsed, longest_tick) : 0;

    const auto overdue = std::max<Nanoseconds>(lag_ - most_lag, 0);
    const auto allowed = activity == Activity::idle ? room : std::max(unspent_, overdue);
    const auto step = allowed >= room ? room : allowed / millisecond * millisecond;
    unspent_ = std::max<Nanoseconds>(unspent_ - step, 0);
    lag_ = std::clamp<Nanoseconds>(lag_ - step, 0, most_lag + longest_tick);
    is_overloaded_ = (overdue > 0 || is_overloaded_) && lag_ > most_lag / 2;
    return step;
}

void Pace::excuse_lag() {
    if (!is_overloaded_)
        lag_ = 0;
}

} // namespace netdryrun::runtime::netns::clock
