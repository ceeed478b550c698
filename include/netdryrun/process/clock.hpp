#pragma once

#include "netdryrun/process/sync.hpp"

namespace netdryrun::process {

/// The time that a lab's timers and ours go by. Tests replace it.
class Clock {
public:
    virtual ~Clock() = default;
    virtual Seconds now() const = 0;
    virtual Task<> sleep_until(Seconds time, Stop stop) = 0;
    /// Sleeps until `earliest`. A clock that can tell that nothing in the lab has run meanwhile sleeps on
    /// until something has, or until `latest`.
    virtual Task<> sleep_while_idle(Seconds earliest, Seconds /*latest*/, Stop stop) {
        return sleep_until(earliest, std::move(stop));
    }
    /// How long a lab soaks unless the user says: only a clock that skips idle time can afford it.
    virtual Seconds default_soak() const { return Seconds(0); }

    // The rest concerns a clock that stands while there is work, and skips the time when there is none.

    /// Whether it is real time, or has had to become so.
    virtual bool is_real() const { return true; }
    /// Why it has had to, if it has.
    virtual std::string obstacle() const { return ""; }
    /// Whether waiting is cheap at present. It is not in a lab that never goes idle.
    virtual bool skips_idle_time() const { return false; }
    /// Differs after a link, route or rule has changed in any node's kernel, which such a clock has to watch.
    virtual std::uint32_t kernel_version() const { return 0; }

    /// What these set up lasts as long as their handle.
    using Handle = std::shared_ptr<void>;
    /// Calls `ring` if this clock reaches `time` by skipping.
    virtual Handle alarm(Seconds /*time*/, std::function<void()> /*ring*/) { return nullptr; }
    /// A command for the lab waits for room on the machine.
    virtual Handle note_queued() { return nullptr; }
    /// A command runs in the lab, through this child process.
    virtual Handle note_running(int /*process*/) { return nullptr; }
    /// The lab's own work has brought its boot further, so it is no program that spins.
    virtual void note_boot_progress() {}
};

class RealClock final : public Clock {
public:
    Seconds now() const override { return steady_now(); }
    Task<> sleep_until(Seconds time, Stop stop) override {
        Signal nobody;
        co_await nobody.wait(std::move(stop), time);
    }
};

Clock& real_clock();

/// Enters `limit` for a lab, whose time does not pass for that.
Task<Limit::Place> enter(Limit& limit, Clock& clock, Stop stop);

/// The end of a command's time: when this much real time or this much of its lab's has passed.
class Deadline {
public:
    Deadline(Clock& clock, Seconds length, const Stop& stop)
        : real_(steady_now() + length), stop_(stop),
          alarm_(clock.alarm(clock.now() + length, [this] { stop_.request(); })) {}

    /// On the steady clock.
    Seconds real() const { return real_; }
    /// Follows the given stop, and the lab's time.
    Stop stop() const { return stop_.token(); }

private:
    Seconds real_;
    ChildStop stop_;
    Clock::Handle alarm_;
};

} // namespace netdryrun::process
