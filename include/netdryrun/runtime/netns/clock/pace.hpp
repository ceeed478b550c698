#pragma once

#include "netdryrun/runtime/netns/clock/shared_memory.hpp"

#include <span>

/// How far the lab's time moves, as arithmetic.
namespace netdryrun::runtime::netns::clock {

struct Timer {
    Nanoseconds due;
    Nanoseconds length = 0; ///< Of the wait that it ends. 0 if it must be on time.
};

/// Where the next jump ends, or `end_of_time`. Timers that are close together share one: a wait may end late
/// by half its length and at most 50 ms, so fast hellos are never late enough to be missed.
Nanoseconds next_stop(std::span<const Timer> timers);

enum class Activity {
    idle,
    on_real_time, ///< Idle, but for something that takes real time. The lab must not outrun it.
    working,
};

/// Keeps a lab that is seldom or never idle from falling far behind real time.
class Pace {
public:
    static constexpr Nanoseconds most_lag = 5 * second;

    /// How far to move, when `elapsed` real time has passed since the last call and the next timer is `room`
    /// away.
    Nanoseconds step(Activity activity, Nanoseconds elapsed, Nanoseconds room);

    /// Whether the time has to move although the lab works.
    bool is_overloaded() const { return is_overloaded_; }

    /// The work so far was to be expected, as a boot's is, and does not count.
    void excuse_lag();

private:
    Nanoseconds lag_ = 0, unspent_ = 0;
    bool is_overloaded_ = false;
};

} // namespace netdryrun::runtime::netns::clock
