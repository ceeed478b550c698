#include "netdryrun/process/idle_counter.hpp"

#include <vector>

#include <sys/epoll.h>

namespace netdryrun::process {
namespace {

thread_local std::vector<std::atomic<std::uint32_t>*> idle_counts;

void step_idle_counts() {
    for (auto* count : idle_counts)
        ++*count;
}

} // namespace

IdleCounter::IdleCounter(std::atomic<std::uint32_t>& count) : count_(count) {
    idle_counts.push_back(&count_);
}

IdleCounter::~IdleCounter() {
    std::erase(idle_counts, &count_);
}

// Takes the place of the C library's. Asio waits for events here and nowhere else, and has no hook for that.
extern "C" int epoll_wait(int epfd, epoll_event* events, int maxevents, int timeout) {
    step_idle_counts();
    const int ready = epoll_pwait(epfd, events, maxevents, timeout, nullptr);
    step_idle_counts();
    return ready;
}

} // namespace netdryrun::process
