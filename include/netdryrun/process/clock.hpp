#pragma once

#include "netdryrun/process/sync.hpp"

namespace netdryrun::engine {

/// The time that the convergence rules go by. Tests replace it.
class Clock {
public:
    virtual ~Clock() = default;

    virtual Seconds now() const = 0;
    virtual Task<> sleep_until(Seconds time, Stop stop) = 0;
};

class SteadyClock final : public Clock {
public:
    Seconds now() const override { return process::steady_now(); }

    Task<> sleep_until(Seconds time, Stop stop) override {
        process::Signal nobody;
        co_await nobody.wait(std::move(stop), time);
    }
};

} // namespace netdryrun::engine
