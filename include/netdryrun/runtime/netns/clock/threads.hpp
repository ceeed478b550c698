#pragma once

#include "netdryrun/process/descriptor.hpp"
#include "netdryrun/runtime/netns/clock/pace.hpp"

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace netdryrun::runtime::netns::clock {

/// Whether the thread whose /proc/PID/stat this is runs, or is ready to.
bool is_running(const process::Descriptor& stat);
/// Whether it waits for something to wake it, and is not stopped.
bool is_sleeping(const process::Descriptor& stat);
/// Whether it has ended, and is yet to be reaped.
bool has_ended(const process::Descriptor& stat);

/// Whether a line of /proc/PID/syscall shows a wait that the kernel will end, in real time.
bool is_timed_wait(std::string_view system_call);

/// Every thread in the lab, as its first process sees them, and what they wait for.
class Threads {
public:
    /// `nodes` has the first process of each. Their clocks are set from `start`. Throws Error.
    Threads(const std::map<std::string, int>& nodes, const LabTime& start);

    /// Whether all slept, without a break, from before `meanwhile` was called until after. Throws Error if
    /// one cannot follow the lab's time.
    bool sleep_through(const std::function<bool()>& meanwhile);

    /// The same for those that are likely to have work: they have a timer before `horizon`, or have run since
    /// `sleep_through` was last true. It is much cheaper.
    bool active_ones_sleep(Nanoseconds horizon);

    /// Whether all that have run since `sleep_through` was last true are of the kind that runs all the time.
    bool have_only_ticked() const;

    /// Takes in the threads that have started. True if there were any.
    bool discover();
    /// The id of the latest, which may have ended.
    int newest() const;

    /// Adds those that are due after `now`.
    void list_timers(Nanoseconds now, std::vector<Timer>& timers) const;

    /// Ends the waits and sends the signals that are due. True if there were any. Unless all are known to
    /// sleep, one that is still on its way into a wait is left for the next call.
    bool wake_due(Nanoseconds now, bool are_asleep);

    /// Puts back the clocks that the run has asked to pause.
    void take_pauses();
    void set_clocks(Nanoseconds now);
    /// Lets the clocks run on in real time. The lab's reads `now` at `real_time`.
    void release_clocks(Nanoseconds now, Nanoseconds real_time);

    /// Throws Error if a program has said that it cannot follow the lab's time.
    void heed_obstacles() const;

private:
    struct Node {
        std::string name;
        std::shared_ptr<NodeMemory> memory;
        Nanoseconds delay = 0; // Of its clock behind the lab's.
    };
    struct Thread {
        process::Descriptor stat, schedule;
        // Known once it is in a node.
        const Node* node = nullptr;
        Waiter* waiter = nullptr;
        int process = 0, id_in_node = 0;

        std::uint64_t progress = 0, vetted_progress = 0;
        std::uint32_t settled_moves = 0;
        Nanoseconds last_woken = 0;
        int ticks = 0; // Wakes in quick succession.

        void note_wake(Nanoseconds now);
        // Its timers fire all the time, as BFD's do. Only those are worth sharing a jump.
        bool is_ticking() const { return ticks >= 8; }
    };

    static std::uint64_t progress_of(const Thread& thread);
    bool adopt(int id);
    void place(int id, Thread& thread);
    bool is_asleep(int id, const Thread& thread);

    std::map<std::string, Node> nodes_; // By PID namespace.
    std::map<int, Thread> threads_;
    std::map<int, Nanoseconds> unborn_; // Ids that were given out and not seen, with when.
    process::Descriptor load_;
    int newest_ = 1, last_awake_ = 0;
};

} // namespace netdryrun::runtime::netns::clock
