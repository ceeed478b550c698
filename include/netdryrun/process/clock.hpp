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
};

class RealClock final : public Clock {
public:
    Seconds now() const override { return steady_now(); }
    Task<> sleep_until(Seconds time, Stop stop) override {
        Signal nobody;
        co_await nobody.wait(std::move(stop), time);
    }
};

} // namespace netdryrun::process
