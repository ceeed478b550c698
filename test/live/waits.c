// Waits for SECONDS in the named way, and fails unless its own clocks agree, or are at most SLACK further on.
// Usage: waits SECONDS WAY SLACK   With no arguments, it lists the ways.
#define _GNU_SOURCE
#include <errno.h>
#include <netinet/in.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/timerfd.h>
#include <unistd.h>

static int seconds;
static struct timespec length;

static double now(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}

static struct timespec end_on(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    time.tv_sec += seconds;
    return time;
}

static void ignore(int signal) {
    (void)signal;
}

static bool by_sleep(void) {
    return sleep(seconds) == 0;
}

static bool by_clock_nanosleep(void) {
    const struct timespec end = end_on(CLOCK_REALTIME);
    return clock_nanosleep(CLOCK_REALTIME, TIMER_ABSTIME, &end, NULL) == 0;
}

static bool by_poll(void) {
    return poll(NULL, 0, seconds * 1000) == 0;
}

static bool by_ppoll_with_all_signals_blocked(void) {
    sigset_t all;
    sigfillset(&all);
    return ppoll(NULL, 0, &length, &all) == 0;
}

static bool by_select(void) {
    int ends[2];
    fd_set reading = {0};
    struct timeval left = {seconds, 0};
    if (pipe(ends) != 0)
        return false;
    FD_SET(ends[0], &reading);
    return select(ends[0] + 1, &reading, NULL, NULL, &left) == 0 && !FD_ISSET(ends[0], &reading);
}

static bool by_epoll_pwait(void) {
    struct epoll_event event;
    sigset_t all;
    sigfillset(&all);
    return epoll_pwait(epoll_create1(0), &event, 1, seconds * 1000, &all) == 0;
}

static bool by_spinning_through_the_last_milliseconds(void) {
    const double end = now(CLOCK_MONOTONIC) + seconds;
    poll(NULL, 0, seconds * 1000 - 10);
    while (now(CLOCK_MONOTONIC) < end)
        poll(NULL, 0, 0);
    return true;
}

static bool by_condition_on(clockid_t clock) {
    pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    pthread_condattr_t attributes;
    pthread_cond_t condition;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, clock);
    pthread_cond_init(&condition, &attributes);
    pthread_mutex_lock(&mutex);
    const struct timespec end = end_on(clock);
    return pthread_cond_timedwait(&condition, &mutex, &end) == ETIMEDOUT;
}

static bool by_condition(void) {
    return by_condition_on(CLOCK_REALTIME);
}

static void* wait_in_thread(void* result) {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    *(bool*)result = by_condition_on(CLOCK_MONOTONIC);
    return NULL;
}

static bool by_condition_in_a_thread(void) {
    bool result = false;
    pthread_t thread;
    return pthread_create(&thread, NULL, wait_in_thread, &result) == 0 && pthread_join(thread, NULL) == 0 &&
           result;
}

static bool by_semaphore(void) {
    sem_t semaphore;
    sem_init(&semaphore, 0, 0);
    const struct timespec end = end_on(CLOCK_REALTIME);
    return sem_timedwait(&semaphore, &end) != 0 && errno == ETIMEDOUT;
}

static bool by_futex(void) {
    int word = 0;
    return syscall(SYS_futex, &word, 0, 0, &length, 0, 0) != 0 && errno == ETIMEDOUT;
}

static bool by_sigtimedwait(void) {
    sigset_t all;
    sigfillset(&all);
    return sigtimedwait(&all, NULL, &length) < 0 && errno == EAGAIN;
}

static bool by_alarm_that_ends_a_sleep(void) {
    struct timespec left = {seconds + 5, 0};
    alarm(seconds);
    return nanosleep(&left, &left) != 0 && errno == EINTR && left.tv_sec >= 4 && left.tv_sec <= 5;
}

static bool by_interval_timer(void) {
    const struct itimerval each_second = {{1, 0}, {1, 0}}, off = {{0, 0}, {0, 0}};
    setitimer(ITIMER_REAL, &each_second, NULL);
    for (int i = 0; i < seconds; ++i)
        pause();
    return setitimer(ITIMER_REAL, &off, NULL) == 0;
}

static bool by_posix_timer(void) {
    timer_t timer;
    const struct itimerspec once = {{0, 0}, end_on(CLOCK_REALTIME)};
    return timer_create(CLOCK_REALTIME, NULL, &timer) == 0 &&
           timer_settime(timer, TIMER_ABSTIME, &once, NULL) == 0 && pause() < 0 && timer_delete(timer) == 0;
}

static bool by_receive_limit(void) {
    const int udp = socket(AF_INET, SOCK_DGRAM, 0);
    const struct timeval limit = {seconds, 0};
    char byte = 0;
    setsockopt(udp, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
    return recv(udp, &byte, 1, 0) < 0 && errno == EAGAIN;
}

static bool by_timerfd(void) {
    const int timer = timerfd_create(CLOCK_MONOTONIC, 0);
    const struct itimerspec once = {{0, 0}, end_on(CLOCK_MONOTONIC)};
    uint64_t count = 0;
    return timerfd_settime(timer, TFD_TIMER_ABSTIME, &once, NULL) == 0 && read(timer, &count, 8) == 8;
}

static bool by_system_call(void) {
    return syscall(SYS_nanosleep, &length, NULL) == 0;
}

#define WAY(name)                                                                                            \
    { #name, by_##name }
static const struct {
    const char* name;
    bool (*wait)(void);
} ways[] = {WAY(sleep),
            WAY(clock_nanosleep),
            WAY(poll),
            WAY(ppoll_with_all_signals_blocked),
            WAY(select),
            WAY(epoll_pwait),
            WAY(spinning_through_the_last_milliseconds),
            WAY(condition),
            WAY(condition_in_a_thread),
            WAY(semaphore),
            WAY(futex),
            WAY(sigtimedwait),
            WAY(alarm_that_ends_a_sleep),
            WAY(interval_timer),
            WAY(posix_timer),
            WAY(receive_limit),
            WAY(timerfd),
            WAY(system_call)};

int main(int count, char** words) {
    const struct sigaction action = {.sa_handler = ignore};
    sigaction(SIGALRM, &action, NULL);
    for (size_t i = 0; i < sizeof ways / sizeof *ways; ++i) {
        if (count < 4) {
            puts(ways[i].name);
        } else if (strcmp(ways[i].name, words[2]) == 0) {
            length.tv_sec = seconds = atoi(words[1]);
            const double start = now(CLOCK_MONOTONIC);
            const time_t day_start = time(NULL);
            const bool has_timed_out = ways[i].wait();
            const double taken = now(CLOCK_MONOTONIC) - start;
            printf("%s took %.3f s, and %s\n", words[2], taken, has_timed_out ? "timed out" : "failed");
            const double slack = atof(words[3]);
            return !(has_timed_out && taken > seconds - 0.001 && taken < seconds + slack &&
                     time(NULL) - day_start >= seconds);
        }
    }
    return count >= 4;
}
