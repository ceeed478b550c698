// Reading the time.
#include "preload.hpp"

using namespace netdryrun::runtime::netns::clock;

REPLACEMENT int clock_gettime(clockid_t clock, timespec* time) noexcept {
    if (!follows_lab(clock))
        return ORIGINAL(clock_gettime)(clock, time);
    *time = to_timespec(now() + offset_of(clock));
    return 0;
}

// glibc declares the first argument as never null, and accepts null all the same.
REPLACEMENT int time_of_day(timeval* time, struct timezone* zone) noexcept asm("gettimeofday");
int time_of_day(timeval* time, struct timezone* zone) noexcept {
    if (time)
        *time = to_timeval(now() + offset_of(CLOCK_REALTIME));
    if (zone)
        *zone = {};
    return 0;
}

REPLACEMENT time_t time(time_t* copy) noexcept {
    const time_t seconds = (now() + offset_of(CLOCK_REALTIME)) / second;
    if (copy)
        *copy = seconds;
    return seconds;
}

REPLACEMENT int timespec_get(timespec* time, int base) noexcept {
    return base == TIME_UTC && clock_gettime(CLOCK_REALTIME, time) == 0 ? base : 0;
}
