#include "netdryrun/runtime/netns/clock/control.hpp"

#include "netdryrun/runtime/netns/checked.hpp"

#include <chrono>

#include <linux/futex.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace netdryrun::runtime::netns::clock {

// std::atomic's own wait and notify do not reach another process.
void Control::publish() {
    ++version;
    if (awaits_run.exchange(false))
        syscall(SYS_futex, &version, FUTEX_WAKE, 1);
}

void Control::await_change(std::uint32_t seen, Nanoseconds limit) {
    const timespec length{limit / second, limit % second};
    awaits_run = true;
    syscall(SYS_futex, &version, FUTEX_WAIT, seen, &length);
    awaits_run = false;
}

Nanoseconds real_now() {
    return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

void release(LabTime& time, Nanoseconds real_time) {
    time.lead = time.standing_at - real_time;
    time.standing_at = 0;
}

std::shared_ptr<void> map_file(int descriptor, std::size_t size) {
    checked(ftruncate(descriptor, static_cast<off_t>(size)), "make the lab clock's memory");
    void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    checked(memory == MAP_FAILED ? -1 : 0, "map the lab clock's memory");
    return {memory, [size](void* mapped) { munmap(mapped, size); }};
}

} // namespace netdryrun::runtime::netns::clock
