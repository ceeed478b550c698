// Timers that run beside the program. The timekeeper sends their signals.
#include "preload.hpp"

#include <sys/timerfd.h>
#include <unistd.h>

using namespace netdryrun::runtime::netns::clock;

namespace {

// The one POSIX timer that the timekeeper serves for a process, which is what `timeout` needs.
struct {
    pid_t owner;
    timer_t id;
} served;

Waiter& process_waiter() {
    return node_memory()->waiter_of(getpid());
}

bool is_served(timer_t id) {
    return served.owner == getpid() && served.id == id;
}

Nanoseconds time_left(const SignalTimer& timer) {
    const Nanoseconds due = timer.due;
    return due == 0 ? 0 : std::max<Nanoseconds>(due - now(), 1000);
}

void set(SignalTimer& timer, Nanoseconds length, Nanoseconds interval) {
    timer.due = 0;
    timer.owner = getpid();
    timer.interval = interval;
    timer.due = length == 0 ? 0 : now() + length;
}

// The same setting as a length, which means the same on any clock.
itimerspec as_length(itimerspec setting, bool is_absolute) {
    auto& value = setting.it_value;
    if (is_absolute && is_valid(&value) && nanoseconds(value) != 0)
        value = to_timespec(std::max<Nanoseconds>(time_until(deadline_at(value, clock_of(value))), 1));
    return setting;
}

} // namespace

REPLACEMENT int getitimer(int which, itimerval* setting) noexcept {
    if (which != ITIMER_REAL || !node_memory() || process_waiter().alarm.due == 0)
        return ORIGINAL(getitimer)(which, setting);
    const auto& timer = process_waiter().alarm;
    *setting = {to_timeval(timer.interval), to_timeval(time_left(timer))};
    return 0;
}

REPLACEMENT int setitimer(int which, const itimerval* setting, itimerval* before) noexcept {
    if (which != ITIMER_REAL || !node_memory() || !setting)
        return ORIGINAL(setitimer)(which, setting, before);
    const auto wanted = *setting;
    if (before)
        getitimer(which, before);
    auto& timer = process_waiter().alarm;
    timer.due = 0;
    if (!is_time_kept())
        return ORIGINAL(setitimer)(which, &wanted, nullptr);
    timer.signal = SIGALRM;
    set(timer, nanoseconds(wanted.it_value), nanoseconds(wanted.it_interval));
    return 0;
}

REPLACEMENT unsigned alarm(unsigned seconds) noexcept {
    itimerval setting{{}, {seconds, 0}};
    setitimer(ITIMER_REAL, &setting, &setting);
    return static_cast<unsigned>((nanoseconds(setting.it_value) + second - 1) / second);
}

REPLACEMENT useconds_t ualarm(useconds_t first, useconds_t interval) noexcept {
    itimerval setting{to_timeval(Nanoseconds{interval} * 1000), to_timeval(Nanoseconds{first} * 1000)};
    setitimer(ITIMER_REAL, &setting, &setting);
    return static_cast<useconds_t>(nanoseconds(setting.it_value) / 1000);
}

REPLACEMENT int timer_create(clockid_t clock, sigevent* event, timer_t* id) noexcept {
    const int result = ORIGINAL(timer_create)(clock, event, id);
    if (result != 0 || !follows_lab(clock) || !is_time_kept())
        return result;
    if (served.owner == getpid() || (event && event->sigev_notify != SIGEV_SIGNAL)) {
        report_obstacle(" uses POSIX timers that only the kernel can run");
        return result;
    }
    served = {getpid(), *id};
    auto& timer = process_waiter().posix_timer;
    timer.signal = event ? event->sigev_signo : SIGALRM;
    timer.value = event ? event->sigev_value.sival_ptr : *id;
    return result;
}

REPLACEMENT int timer_gettime(timer_t id, itimerspec* setting) noexcept {
    if (!is_served(id) || process_waiter().posix_timer.due == 0)
        return ORIGINAL(timer_gettime)(id, setting);
    const auto& timer = process_waiter().posix_timer;
    *setting = {to_timespec(timer.interval), to_timespec(time_left(timer))};
    return 0;
}

REPLACEMENT int timer_settime(timer_t id, int flags, const itimerspec* setting, itimerspec* before) noexcept {
    const auto wanted = as_length(*setting, (flags & TIMER_ABSTIME) != 0);
    if (!is_served(id))
        return ORIGINAL(timer_settime)(id, 0, &wanted, before);
    if (before)
        timer_gettime(id, before);
    auto& timer = process_waiter().posix_timer;
    timer.due = 0;
    if (!is_time_kept())
        return ORIGINAL(timer_settime)(id, 0, &wanted, nullptr);
    set(timer, nanoseconds(wanted.it_value), nanoseconds(wanted.it_interval));
    return 0;
}

REPLACEMENT int timer_delete(timer_t id) noexcept {
    if (is_served(id)) {
        process_waiter().posix_timer.due = 0;
        served = {};
    }
    return ORIGINAL(timer_delete)(id);
}

REPLACEMENT int timerfd_settime(int timer, int flags, const itimerspec* setting,
                                itimerspec* before) noexcept {
    if (nanoseconds(setting->it_value) != 0)
        report_obstacle(" uses a timerfd, which only the kernel can run");
    const auto wanted = as_length(*setting, (flags & TFD_TIMER_ABSTIME) != 0);
    return ORIGINAL(timerfd_settime)(timer, 0, &wanted, before);
}
