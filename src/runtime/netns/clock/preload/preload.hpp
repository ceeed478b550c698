#pragma once

#include "netdryrun/runtime/netns/clock/shared_memory.hpp"

#include <algorithm>
#include <cerrno>
#include <csignal>

#include <dlfcn.h>
#include <sys/time.h>

/// The library that every program in a node loads. It takes the place of the C library's functions that read
/// the time or wait for it. It links to no C library, and calls only what glibc and musl both have, so one
/// build loads under either.
namespace netdryrun::runtime::netns::clock {

/// Marks a function that replaces the C library's.
#define REPLACEMENT extern "C" __attribute__((visibility("default")))

/// The C library's own function of this name.
#define ORIGINAL(name) original<&::name>(#name)

void* find_original(const char* name);

template <auto Replacement>
auto original(const char* name) {
    static std::atomic<void*> address;
    if (!address)
        address = find_original(name);
    return reinterpret_cast<decltype(Replacement)>(address.load());
}

/// Null where it cannot be reached, as in a chroot. The program is then on real time, and the timekeeper
/// notices when it waits.
NodeMemory* node_memory();

/// Whether timed waits are the timekeeper's to end, and not the kernel's.
bool is_time_kept();

/// Takes the lab off its clock, because this program does something that cannot follow it.
void report_obstacle(const char* predicate);

/// The lab's monotonic time.
Nanoseconds now();

/// What a clock that follows the lab's reads, less `now()`.
Nanoseconds offset_of(clockid_t clock);
bool follows_lab(clockid_t clock);
Nanoseconds real_time(clockid_t clock);

/// The clock that an absolute time is on. The two are decades apart, so the value tells.
clockid_t clock_of(const timespec& time);

inline bool is_valid(const timespec* time) {
    return time && time->tv_sec >= 0 && time->tv_nsec >= 0 && time->tv_nsec < second;
}
inline Nanoseconds nanoseconds(const timespec& time) {
    return std::min(time.tv_sec, end_of_time / second - 1) * second + time.tv_nsec;
}
inline Nanoseconds nanoseconds(const timeval& time) {
    return nanoseconds(timespec{time.tv_sec, time.tv_usec * 1000});
}
inline timespec to_timespec(Nanoseconds time) {
    return {time / second, time % second};
}
inline timeval to_timeval(Nanoseconds time) {
    return {time / second, time % second / 1000};
}

inline Nanoseconds deadline_at(const timespec& time, clockid_t clock) {
    return nanoseconds(time) - offset_of(clock);
}
inline Nanoseconds time_until(Nanoseconds deadline) {
    return std::max<Nanoseconds>(deadline - now(), 0);
}

/// While it exists, the calling thread is interrupted when the lab's time reaches the deadline.
class Wait {
public:
    explicit Wait(Nanoseconds deadline);
    Wait(const Wait&) = delete;
    Wait& operator=(const Wait&) = delete;
    ~Wait();

    /// The limit to pass to the C library, as a length or as a time on one of the kernel's clocks.
    const timespec* length();
    const timespec* end_on(clockid_t clock);

    bool is_over() const { return now() >= deadline_; }

private:
    Nanoseconds deadline_;
    Waiter* waiter_ = nullptr; // Null if the kernel ends the wait.
    timespec real_limit_{};
};

/// Counts a turn of a loop that may be waiting for time to pass without sleeping, which on a clock that
/// stands would never end. True when it should sleep for a moment.
bool has_spun_enough(Nanoseconds pause = 0);
void note_progress();

} // namespace netdryrun::runtime::netns::clock
