#pragma once

#include "netdryrun/process/descriptor.hpp"
#include "netdryrun/runtime/netns/clock/control.hpp"

#include <map>
#include <string_view>

/// The timekeeper is the first process of a lab. It lets the lab's time stand while anything works, and moves
/// it to the next timer when all is idle.
namespace netdryrun::runtime::netns::clock {

/// The timekeeper's hold on the run. It must be taken before the lab has its own /proc.
struct RunLink {
    /// Throws Error.
    explicit RunLink(const ControlPaths& paths);

    process::Descriptor memory;
    process::Descriptor bell; ///< A line on it calls the run. It is closed when the time is released.
    process::Descriptor stat, host_proc;
};

/// To be called in the lab's own network namespace, before the nodes are made.
void prepare_lab();

/// Makes every program that starts in the calling process's node follow the lab's time.
void equip_node();

/// The preloaded library's file.
std::string_view library_image();

class Timekeeper {
public:
    /// `nodes` has the first process of each, which must be equipped. Throws Error.
    Timekeeper(RunLink run, const std::map<std::string, int>& nodes);
    ~Timekeeper();

    [[noreturn]] void run();

private:
    class Work;
    std::unique_ptr<Work> work_;
};

} // namespace netdryrun::runtime::netns::clock
