#pragma once

#include <atomic>
#include <cstdint>

namespace netdryrun::process {

/// While it exists, the count goes up when this thread's loop starts to wait for events, and when it stops.
/// Another process can so tell a loop that has nothing to do from one that sleeps in the middle of its work,
/// say for a lock or a slow terminal.
class IdleCounter {
public:
    explicit IdleCounter(std::atomic<std::uint32_t>& count);
    IdleCounter(const IdleCounter&) = delete;
    IdleCounter& operator=(const IdleCounter&) = delete;
    ~IdleCounter();

    static bool means_idle(std::uint32_t count) { return count % 2 == 1; }

private:
    std::atomic<std::uint32_t>& count_;
};

} // namespace netdryrun::process
