#pragma once

#include "netdryrun/process/clock.hpp"
#include "netdryrun/process/descriptor.hpp"
#include "netdryrun/runtime/netns/clock/control.hpp"

#include <list>
#include <map>

namespace netdryrun::runtime::netns::clock {

/// The run's side of the lab clock: it reads the lab's time, and tells the timekeeper what the run waits for.
class LabClock final : public process::Clock {
public:
    /// Throws Error.
    LabClock();

    /// What the timekeeper needs to find this object.
    ControlPaths paths() const;

    /// Answers the timekeeper's calls from now on. It must have opened the paths.
    Task<> connect();
    /// To be called when a router has been started, with its node's first process. Throws Error.
    void stagger(int node);
    void finish_boot();
    /// Lets the lab's time run on as real time does.
    Task<> release();

    Seconds now() const override;
    Task<> sleep_until(Seconds time, Stop stop) override;
    Task<> sleep_while_idle(Seconds earliest, Seconds latest, Stop stop) override;
    Seconds default_soak() const override { return Seconds(is_real() ? 0 : 200); }
    bool is_real() const override { return !obstacle().empty(); }
    bool skips_idle_time() const override;
    std::uint32_t kernel_version() const override;
    std::string obstacle() const override;
    Handle alarm(Seconds time, std::function<void()> ring) override;
    Handle note_queued() override;
    Handle note_running(int process) override;
    void note_boot_progress() override;

private:
    struct State;
    static Task<> answer_calls(std::shared_ptr<State> state, process::Descriptor bell);

    std::shared_ptr<State> state_;
    process::Descriptor memory_;
    process::Pipe bell_;
    int routers_started_ = 0;
};

} // namespace netdryrun::runtime::netns::clock
