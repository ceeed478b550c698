#pragma once

#include "netdryrun/runtime/netns/clock/shared_memory.hpp"

#include <memory>
#include <string>

namespace netdryrun::runtime::netns::clock {

/// The memory that a run shares with its lab's timekeeper. It starts as zeros.
struct Control {
    // The timekeeper writes these.

    LabTime time;
    Notice obstacle;                  ///< Why the time was released, unless the run asked for that.
    std::atomic<std::uint32_t> stirs; ///< Counts the moments at which the lab did something by itself.
    std::atomic<std::uint32_t> kernel_changes; ///< Counts those at which a link, route or rule had changed.
    std::atomic<Nanoseconds> overloaded_since; ///< While the lab leaves no idle time to skip; else 0.
    std::atomic<bool> awaits_run;              ///< Until `version` changes.

    std::atomic<std::uint32_t> idle_count; ///< The run's `process::IdleCounter`.

    // The run writes these, and then `version`.

    std::atomic<std::uint32_t> version;
    std::atomic<Nanoseconds> alarm; ///< The run's next timer, or `end_of_time`.
    std::atomic<bool> awaits_stir;  ///< Also to be called once `stirs` is no longer `known_stirs`.
    std::atomic<std::uint32_t> known_stirs;
    std::atomic<bool> has_queued_work; ///< Commands for this lab wait for room on the machine.
    std::atomic<bool> asks_release;
    std::atomic<std::uint32_t> boot_steps; ///< Counts the commands of the boot.
    std::atomic<std::uint32_t> visits;     ///< Counts all commands.
    /// The processes outside the lab through which commands are running in it.
    std::atomic<std::size_t> visitor_count;
    std::array<std::atomic<int>, 1024> visitors;

    /// Tells the timekeeper of a change.
    void publish();
    /// Returns when `version` is no longer `seen`, or after `limit` of real time.
    void await_change(std::uint32_t seen, Nanoseconds limit);
};

/// How the timekeeper reaches the run: paths in /proc, of two descriptors and of the process itself.
struct ControlPaths {
    std::string memory, bell, process;
};

Nanoseconds real_now();

/// Lets the time run on from where it stands at `real_time`.
void release(LabTime& time, Nanoseconds real_time);

/// Gives a file this size and maps it. Throws Error.
std::shared_ptr<void> map_file(int descriptor, std::size_t size);

template <class Memory>
std::shared_ptr<Memory> map_as(int descriptor) {
    return std::static_pointer_cast<Memory>(map_file(descriptor, sizeof(Memory)));
}

} // namespace netdryrun::runtime::netns::clock
