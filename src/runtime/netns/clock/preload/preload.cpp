#include "preload.hpp"

#include <cstring>

#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#pragma weak dlvsym
#pragma weak gettid // Since glibc 2.30.

namespace netdryrun::runtime::netns::clock {
namespace {

// Not in the thread's Waiter, which takes a system call to find: readline polls once for every character.
[[gnu::tls_model("initial-exec")]] thread_local std::uint32_t idle_turns = 0;

Waiter& own_waiter() {
    return node_memory()->waiter_of(gettid ? gettid() : static_cast<int>(syscall(SYS_gettid)));
}

void on_wake_signal(int /*signal*/) {
    auto expected = Waiter::being_woken;
    own_waiter().deadline.compare_exchange_strong(expected, 0);
}

// For every wait, since programs reset and block signals wholesale.
void listen_for_wake_signal() {
    struct sigaction action {};
    action.sa_handler = on_wake_signal;
    action.sa_flags = SA_RESTART;
    sigaction(wake_signal, &action, nullptr);
    sigset_t only{};
    sigaddset(&only, wake_signal);
    pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
}

NodeMemory* map_node_memory() {
    const int saved = errno;
    const int file = open(memory_path, O_RDWR | O_CLOEXEC);
    void* memory = mmap(nullptr, sizeof(NodeMemory), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    errno = saved;
    return memory == MAP_FAILED ? nullptr : static_cast<NodeMemory*>(memory);
}

// Before the program can change its root. An alarm outlives `exec`, and a POSIX timer does not.
__attribute__((constructor)) void start() {
    if (!node_memory())
        return;
    own_waiter().deadline = 0;
    own_waiter().posix_timer.due = 0;
}

} // namespace

void* find_original(const char* name) {
    // Before 2.36, glibc's dlsym gives the oldest version, which has another kind of condition variable.
    if (dlvsym && std::strcmp(name, "pthread_cond_timedwait") == 0)
        if (void* address = dlvsym(RTLD_NEXT, name, "GLIBC_2.3.2"))
            return address;
    return dlsym(RTLD_NEXT, name);
}

NodeMemory* node_memory() {
    static std::atomic<NodeMemory*> memory;
    if (!memory)
        memory = map_node_memory();
    return memory;
}

bool is_time_kept() {
    return node_memory() && !node_memory()->time.is_released();
}

void report_obstacle(const char* predicate) {
    if (is_time_kept())
        node_memory()->obstacle.post(program_invocation_short_name, predicate);
    // A timer that the kernel started while the node's clock stood would seem to fire early.
    for (const timespec moment{0, millisecond}; is_time_kept();)
        ORIGINAL(nanosleep)(&moment, nullptr);
}

Nanoseconds real_time(clockid_t clock) {
    timespec time{};
    ORIGINAL(clock_gettime)(clock, &time);
    return nanoseconds(time);
}

Nanoseconds now() {
    const auto real_now = [] { return real_time(CLOCK_MONOTONIC); };
    return node_memory() ? node_memory()->time.now(real_now) : real_now();
}

bool follows_lab(clockid_t clock) {
    return clock >= 0 && clock <= CLOCK_TAI && clock != CLOCK_PROCESS_CPUTIME_ID &&
           clock != CLOCK_THREAD_CPUTIME_ID;
}

Nanoseconds offset_of(clockid_t clock) {
    if (clock != CLOCK_REALTIME && clock != CLOCK_REALTIME_COARSE && clock != CLOCK_REALTIME_ALARM &&
        clock != CLOCK_TAI)
        return 0;
    return node_memory() ? node_memory()->time.epoch : real_time(CLOCK_REALTIME) - now();
}

clockid_t clock_of(const timespec& time) {
    return nanoseconds(time) > now() + offset_of(CLOCK_REALTIME) / 2 ? CLOCK_REALTIME : CLOCK_MONOTONIC;
}

Wait::Wait(Nanoseconds deadline) : deadline_(deadline) {
    if (!is_time_kept() || is_over())
        return;
    constexpr timespec far_off{time_t{1} << 32U, 0};
    if (deadline < end_of_time)
        listen_for_wake_signal();
    waiter_ = &own_waiter();
    waiter_->limit = far_off;
    idle_turns = 0;
    waiter_->since = now();
    waiter_->deadline = deadline;
    ++waiter_->moves;
    if (is_over()) // The time moved before the timekeeper could see this deadline.
        waiter_->limit = {};
}

Wait::~Wait() {
    if (!waiter_)
        return;
    ++waiter_->moves;
    if (auto expected = deadline_; waiter_->deadline.compare_exchange_strong(expected, 0))
        return;
    // A signal that is on its way must not interrupt whatever the program does next.
    const int saved = errno;
    constexpr timespec moment{0, millisecond / 10};
    for (int tries = 0; waiter_->deadline == Waiter::being_woken && tries < 10'000; ++tries)
        ORIGINAL(ppoll)(nullptr, 0, &moment, nullptr);
    errno = saved;
}

const timespec* Wait::length() {
    if (waiter_)
        return &waiter_->limit;
    real_limit_ = to_timespec(time_until(deadline_));
    return &real_limit_;
}

const timespec* Wait::end_on(clockid_t clock) {
    if (waiter_)
        return &waiter_->limit;
    const auto left = time_until(deadline_);
    real_limit_ = to_timespec(real_time(clock) + left);
    return &real_limit_;
}

bool has_spun_enough(Nanoseconds pause) {
    constexpr std::uint32_t enough = 64;
    if (!is_time_kept())
        return false;
    // A turn takes a moment of the node's own time, so a timer of microseconds need not wait for the whole
    // lab. Programs count on those firing before anything else happens.
    constexpr Nanoseconds moment = 2000;
    auto& time = node_memory()->time.standing_at;
    if (auto before = time.load(); before != 0)
        time.compare_exchange_strong(before, before + std::max(pause, moment));
    return ++idle_turns > enough;
}

void note_progress() {
    idle_turns = 0;
}

} // namespace netdryrun::runtime::netns::clock
