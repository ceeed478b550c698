// Waiting for time alone, or for a signal.
#include "preload.hpp"

#include <sched.h>
#include <threads.h>
#include <unistd.h>

using namespace netdryrun::runtime::netns::clock;

REPLACEMENT int clock_nanosleep(clockid_t clock, int flags, const timespec* time, timespec* left) {
    if (!follows_lab(clock) || !is_valid(time))
        return ORIGINAL(clock_nanosleep)(clock, flags, time, left);
    const bool is_absolute = (flags & TIMER_ABSTIME) != 0;
    const auto deadline = is_absolute ? deadline_at(*time, clock) : now() + nanoseconds(*time);
    Wait wait(deadline);
    const int error = ORIGINAL(clock_nanosleep)(CLOCK_MONOTONIC, 0, wait.length(), nullptr);
    if (error != EINTR || wait.is_over())
        return 0;
    if (left && !is_absolute)
        *left = to_timespec(time_until(deadline));
    return EINTR;
}

REPLACEMENT int nanosleep(const timespec* length, timespec* left) {
    const int error = clock_nanosleep(CLOCK_MONOTONIC, 0, length, left);
    if (error != 0)
        errno = error;
    return error == 0 ? 0 : -1;
}

REPLACEMENT int thrd_sleep(const timespec* length, timespec* left) {
    const int error = clock_nanosleep(CLOCK_MONOTONIC, 0, length, left);
    return error == 0 ? 0 : error == EINTR ? -1 : -2;
}

REPLACEMENT int usleep(useconds_t microseconds) {
    const auto length = to_timespec(Nanoseconds{microseconds} * 1000);
    return nanosleep(&length, nullptr);
}

REPLACEMENT unsigned sleep(unsigned seconds) {
    timespec length{seconds, 0};
    return nanosleep(&length, &length) == 0 ? 0 : static_cast<unsigned>(length.tv_sec);
}

// iputils' ping yields its way through the last milliseconds before a packet is due.
REPLACEMENT int sched_yield() noexcept {
    if (!has_spun_enough())
        return ORIGINAL(sched_yield)();
    usleep(1000);
    return 0;
}

REPLACEMENT int sigtimedwait(const sigset_t* signals, siginfo_t* info, const timespec* length) {
    if (!is_valid(length))
        return ORIGINAL(sigtimedwait)(signals, info, length);
    auto others = *signals;
    sigdelset(&others, wake_signal);
    Wait wait(now() + nanoseconds(*length));
    const int result = ORIGINAL(sigtimedwait)(&others, info, wait.length());
    if (result < 0 && errno == EINTR && wait.is_over())
        errno = EAGAIN;
    return result;
}
