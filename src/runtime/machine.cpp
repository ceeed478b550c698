#include "netdryrun/runtime/machine.hpp"

#include "netdryrun/process/thread.hpp"
#include "netdryrun/runtime/containerlab/containerlab.hpp"
#include "netdryrun/runtime/netns/kept_labs.hpp"
#include "netdryrun/runtime/netns/netns.hpp"

#include <sys/resource.h>

namespace netdryrun::runtime {
namespace {

std::size_t spare_descriptors() {
    constexpr rlim_t reserved = 25, enough = 4096;
    rlimit limit{};
    getrlimit(RLIMIT_NOFILE, &limit);
    // The usual soft limit of 1,024 leaves a large lab too few channels to keep one to each router.
    limit.rlim_cur = std::max(limit.rlim_cur, std::min(limit.rlim_max, enough));
    setrlimit(RLIMIT_NOFILE, &limit);
    return std::clamp(limit.rlim_cur, 2 * reserved, enough) - reserved;
}

std::size_t enough_to_fill_the_cores() {
    return 2 * process::core_count();
}

} // namespace

Machine::Machine(Runtime runtime, ClockChoice clock, ImageChoice images)
    : Machine(runtime, clock, images, spare_descriptors()) {}

// A lab holds eight descriptors, and a channel or any other child five: 1/2 + 1/4 + 1/5 of the whole.
Machine::Machine(Runtime runtime, ClockChoice clock, ImageChoice images, std::size_t descriptors)
    : runtime_(runtime), clock_(clock), images_(images),
      channels_(descriptors / 10, enough_to_fill_the_cores()),
      labs_(std::max<std::size_t>(descriptors / 32, 2)), children_(descriptors / 25),
      booting_nodes_(enough_to_fill_the_cores()), starting_images_(enough_to_fill_the_cores()) {}

bool Machine::deploys_with_containerlab() const {
    return runtime_ == Runtime::containerlab ||
           (runtime_ == Runtime::automatic && process::find_program("containerlab"));
}

std::unique_ptr<Lab> Machine::make_lab(const platform::LabDefinition& definition) {
    if (deploys_with_containerlab() && images_ == ImageChoice::host)
        throw Error("--images host needs --runtime netns: containerlab always runs each node's image");
    return deploys_with_containerlab() ? make_containerlab(definition, *this)
                                       : make_netns_lab(definition, *this, clock_ != ClockChoice::real);
}

Task<std::unique_ptr<Lab>> Machine::find_lab(const platform::LabDefinition& definition, Stop stop) {
    std::vector<std::unique_ptr<Lab>> candidates;
    if (runtime_ != Runtime::containerlab)
        candidates.push_back(make_netns_lab(definition, *this, false));
    if (deploys_with_containerlab())
        candidates.push_back(make_containerlab(definition, *this));
    for (auto& lab : candidates) {
        const bool is_up = co_await lab->attach(stop);
        if (is_up)
            co_return std::move(lab);
    }
    co_return nullptr;
}

Task<std::vector<KeptLab>> Machine::kept_labs(Stop stop) {
    std::vector<KeptLab> labs, in_containers;
    if (runtime_ != Runtime::containerlab)
        labs = co_await kept_netns_labs(stop);
    if (deploys_with_containerlab())
        in_containers = co_await kept_containerlabs(*this, stop);
    std::ranges::move(in_containers, std::back_inserter(labs));
    std::ranges::sort(labs, {}, &KeptLab::topology);
    co_return labs;
}

Task<Outcome> Machine::run(process::Program program, Seconds limit, Stop stop, process::Clock& clock) {
    const auto place = co_await process::enter(children_, clock, stop);
    co_return co_await process::run(std::move(program), limit, stop, "", clock);
}

} // namespace netdryrun::runtime
