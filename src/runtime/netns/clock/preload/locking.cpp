// Waiting for another thread.
#include "preload.hpp"

#include <cstdarg>

#include <linux/futex.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/syscall.h>
#include <unistd.h>

using namespace netdryrun::runtime::netns::clock;

namespace {

// `block(limit)` is one of the C library's calls, with its other arguments bound.
template <class Block>
auto block_until(const timespec* end, clockid_t clock, const Block& block) {
    if (!is_valid(end))
        return block(end);
    Wait wait(deadline_at(*end, clock));
    const auto result = block(wait.end_on(clock));
    if (result == -1 && errno == EINTR && wait.is_over())
        errno = ETIMEDOUT;
    return result;
}

} // namespace

REPLACEMENT int pthread_cond_timedwait(pthread_cond_t* condition, pthread_mutex_t* mutex,
                                       const timespec* end) {
    return block_until(end, clock_of(*end), [&](const timespec* limit) {
        return ORIGINAL(pthread_cond_timedwait)(condition, mutex, limit);
    });
}

REPLACEMENT int pthread_cond_clockwait(pthread_cond_t* condition, pthread_mutex_t* mutex, clockid_t clock,
                                       const timespec* end) {
    return block_until(end, clock, [&](const timespec* limit) {
        return ORIGINAL(pthread_cond_clockwait)(condition, mutex, clock, limit);
    });
}

REPLACEMENT int pthread_mutex_timedlock(pthread_mutex_t* mutex, const timespec* end) noexcept {
    return block_until(end, CLOCK_REALTIME, [&](const timespec* limit) {
        return ORIGINAL(pthread_mutex_timedlock)(mutex, limit);
    });
}

REPLACEMENT int sem_timedwait(sem_t* semaphore, const timespec* end) {
    return block_until(end, CLOCK_REALTIME,
                       [&](const timespec* limit) { return ORIGINAL(sem_timedwait)(semaphore, limit); });
}

REPLACEMENT int sem_clockwait(sem_t* semaphore, clockid_t clock, const timespec* end) {
    return block_until(
        end, clock, [&](const timespec* limit) { return ORIGINAL(sem_clockwait)(semaphore, clock, limit); });
}

// The C library has no function for a futex. Programs reach it this way.
REPLACEMENT long syscall(long number, ...) noexcept {
    std::array<long, 6> arguments{};
    va_list list;
    va_start(list, number);
    for (auto& argument : arguments)
        argument = va_arg(list, long);
    va_end(list);
    const auto call = [&](const timespec* fourth) {
        return ORIGINAL(syscall)(number, arguments[0], arguments[1], arguments[2], fourth, arguments[4],
                                 arguments[5]);
    };
    const auto* time = reinterpret_cast<const timespec*>(arguments[3]); // NOLINT(performance-no-int-to-ptr)
    const auto operation = static_cast<int>(arguments[1]);
    const clockid_t clock = (operation & FUTEX_CLOCK_REALTIME) != 0 ? CLOCK_REALTIME : CLOCK_MONOTONIC;
    if (number == SYS_futex && (operation & FUTEX_CMD_MASK) == FUTEX_WAIT_BITSET)
        return block_until(time, clock, call);
    if (number != SYS_futex || (operation & FUTEX_CMD_MASK) != FUTEX_WAIT || !is_valid(time))
        return call(time);
    Wait wait(now() + nanoseconds(*time));
    const long result = call(wait.length());
    if (result == -1 && errno == EINTR && wait.is_over())
        errno = ETIMEDOUT;
    return result;
}
