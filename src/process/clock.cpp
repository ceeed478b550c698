#include "netdryrun/process/clock.hpp"

namespace netdryrun::process {

Clock& real_clock() {
    static RealClock clock;
    return clock;
}

Task<Limit::Place> enter(Limit& limit, Clock& clock, Stop stop) {
    const auto queued = clock.note_queued();
    co_return co_await limit.enter(std::move(stop));
}

} // namespace netdryrun::process
