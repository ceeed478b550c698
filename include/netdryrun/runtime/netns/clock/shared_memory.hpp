#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <ctime>
#include <limits>

/// The memory that a node's programs share with the timekeeper. The preloaded library includes this file, and
/// has no C++ runtime.
namespace netdryrun::runtime::netns::clock {

using Nanoseconds = std::int64_t;
inline constexpr Nanoseconds millisecond = 1'000'000, second = 1000 * millisecond;
inline constexpr Nanoseconds end_of_time = std::numeric_limits<Nanoseconds>::max() / 2;

/// Where a node has the library and its `NodeMemory`.
inline constexpr const char* library_path = "/.clock/lab-clock.so";
inline constexpr const char* memory_path = "/.clock/memory";

/// Ends a thread's wait. Programs take real-time signals from either end of the range, so this is inside it.
inline constexpr int wake_signal = 59;

/// The lab's monotonic time. It stands between jumps until it is released, and then runs as real time does.
struct LabTime {
    std::atomic<Nanoseconds> standing_at; ///< 0 once released.
    std::atomic<Nanoseconds> lead;        ///< Over the real monotonic clock, once released.
    Nanoseconds epoch;                    ///< What to add for the time of day.

    bool is_released() const { return standing_at == 0; }

    Nanoseconds now(Nanoseconds (*real_now)()) const {
        const Nanoseconds time = standing_at;
        return time != 0 ? time : real_now() + lead;
    }
};

/// A signal that a process has ordered for itself.
struct SignalTimer {
    std::atomic<Nanoseconds> due; ///< 0 if it is not set.
    Nanoseconds interval;
    void* value;
    int signal;
    int owner; ///< The process, whose place another may have by now.
};

/// What one thread waits for.
struct alignas(64) Waiter {
    static constexpr Nanoseconds being_woken = -1;

    /// 0 outside a wait. The timekeeper makes it `being_woken`, and the signal's handler 0 again.
    std::atomic<Nanoseconds> deadline;
    std::atomic<Nanoseconds> since;
    /// The time limit that the C library was given: far off, until the timekeeper clears it. A wait that
    /// starts again after a signal, as one on a condition variable does, then finds its time up.
    timespec limit;
    std::atomic<std::uint32_t> moves; ///< Counts the starts and ends of waits.
    SignalTimer alarm, posix_timer;   ///< The process's, in its first thread.
};

/// A line of text that is written once, by whoever comes first.
class Notice {
public:
    void post(const char* subject, const char* predicate) {
        if (is_claimed_.exchange(true))
            return;
        std::size_t length = 0;
        for (const char* part : {subject, predicate})
            for (; *part != 0 && length + 1 < text_.size(); ++part)
                text_[length++] = *part;
        is_posted_ = true;
    }

    /// Null until it is posted.
    const char* text() const { return is_posted_ ? text_.data() : nullptr; }

private:
    std::atomic<bool> is_claimed_, is_posted_;
    std::array<char, 510> text_;
};

/// It starts as zeros, and takes up only the pages that are used.
struct NodeMemory {
    LabTime time;
    std::atomic<Nanoseconds>
        pause;       ///< The run asks for the node's clock to miss this much of the lab's time.
    Notice obstacle; ///< Why the node cannot be on the lab clock.
    std::array<Waiter, 65536> waiters;

    Waiter& waiter_of(int thread) { return waiters[static_cast<std::size_t>(thread) % waiters.size()]; }
};

} // namespace netdryrun::runtime::netns::clock
