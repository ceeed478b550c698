// Waiting for descriptors.
#include "preload.hpp"

#include <poll.h>
#include <sys/epoll.h>
#include <sys/select.h>

using namespace netdryrun::runtime::netns::clock;

namespace {

constexpr timespec no_time{};

// `poll(limit, mask)` is one of the C library's calls, with its other arguments bound.
template <class Poll>
int poll_until(Nanoseconds deadline, const sigset_t* mask, const Poll& poll) {
    sigset_t wakeable{};
    if (mask) {
        wakeable = *mask;
        sigdelset(&wakeable, wake_signal);
    }
    Wait wait(deadline);
    const int ready = poll(wait.length(), mask ? &wakeable : nullptr);
    return ready < 0 && errno == EINTR && wait.is_over() ? poll(&no_time, mask) : ready;
}

// Routers' event loops round a wait down to whole milliseconds and spin through the rest. So a wait
// ends a millisecond late, and a loop that spins all the same is put to sleep for one.
template <class Poll>
int poll_for(const timespec* length, const sigset_t* mask, const Poll& poll) {
    if (!length) {
        const Wait wait(end_of_time); // It shows the timekeeper cheaply whether this thread has run.
        return poll(length, mask);
    }
    if (!is_valid(length) || !is_time_kept())
        return poll(length, mask);
    constexpr Nanoseconds longest_spin = 50'000;
    if (nanoseconds(*length) > longest_spin || has_spun_enough(nanoseconds(*length)))
        return poll_until(now() + nanoseconds(*length) + millisecond, mask, poll);
    const int ready = poll(&no_time, mask);
    if (ready != 0)
        note_progress();
    return ready;
}

// The C library's `limit`, for a call that takes milliseconds.
int whole_milliseconds(const timespec* limit) {
    constexpr Nanoseconds most = std::numeric_limits<int>::max();
    return limit ? static_cast<int>(std::min((nanoseconds(*limit) + millisecond - 1) / millisecond, most))
                 : -1;
}

} // namespace

REPLACEMENT int ppoll(pollfd* watched, nfds_t count, const timespec* length, const sigset_t* signals) {
    return poll_for(length, signals, [&](const timespec* limit, const sigset_t* mask) {
        return ORIGINAL(ppoll)(watched, count, limit, mask);
    });
}

REPLACEMENT int poll(pollfd* watched, nfds_t count, int milliseconds) {
    const auto length = to_timespec(milliseconds * millisecond);
    return ppoll(watched, count, milliseconds < 0 ? nullptr : &length, nullptr);
}

// NOLINTBEGIN(bugprone-reserved-identifier): what programs built with _FORTIFY_SOURCE call.
REPLACEMENT int __poll_chk(pollfd* watched, nfds_t count, int milliseconds, size_t /*room*/) {
    return poll(watched, count, milliseconds);
}

REPLACEMENT int __ppoll_chk(pollfd* watched, nfds_t count, const timespec* length, const sigset_t* signals,
                            size_t /*room*/) {
    return ppoll(watched, count, length, signals);
}
// NOLINTEND(bugprone-reserved-identifier)

REPLACEMENT int pselect(int count, fd_set* reading, fd_set* writing, fd_set* failing, const timespec* length,
                        const sigset_t* signals) {
    if (!length) // Readline comes here for every character.
        return ORIGINAL(pselect)(count, reading, writing, failing, length, signals);
    return poll_for(length, signals, [&](const timespec* limit, const sigset_t* mask) {
        return ORIGINAL(pselect)(count, reading, writing, failing, limit, mask);
    });
}

REPLACEMENT int select(int count, fd_set* reading, fd_set* writing, fd_set* failing, timeval* left) {
    if (!left || left->tv_sec < 0 || left->tv_usec < 0)
        return ORIGINAL(select)(count, reading, writing, failing, left);
    const auto length = to_timespec(nanoseconds(*left));
    const auto deadline = now() + nanoseconds(length);
    const int ready = pselect(count, reading, writing, failing, &length, nullptr);
    *left = to_timeval(time_until(deadline));
    return ready;
}

REPLACEMENT int epoll_pwait2(int set, epoll_event* events, int most, const timespec* length,
                             const sigset_t* signals) {
    return poll_for(length, signals, [&](const timespec* limit, const sigset_t* mask) {
        return ORIGINAL(epoll_pwait)(set, events, most, whole_milliseconds(limit), mask);
    });
}

REPLACEMENT int epoll_pwait(int set, epoll_event* events, int most, int milliseconds,
                            const sigset_t* signals) {
    const auto length = to_timespec(milliseconds * millisecond);
    return epoll_pwait2(set, events, most, milliseconds < 0 ? nullptr : &length, signals);
}

REPLACEMENT int epoll_wait(int set, epoll_event* events, int most, int milliseconds) {
    return epoll_pwait(set, events, most, milliseconds, nullptr);
}
