#pragma once

#include "netdryrun/engine/bgp_view.hpp"
#include "netdryrun/engine/convergence.hpp"

namespace netdryrun::engine {

/// Decides from successive looks at BGP when post-convergence checks may start. Times count from the first.
///
/// BGP is quiet when nothing is awaited and two looks in a row show the same counts. The settle delay runs
/// from then, and starts again if anything moves.
class QuietWatch {
public:
    QuietWatch(const Timers& timers, Seconds timeout) : timers_(timers), timeout_(timeout) {}

    void observe(Seconds time, const BgpView& view, Strings awaited);

    /// When the wait ends, if nothing moves before then. Unknown while BGP is neither quiet nor given up on.
    std::optional<Seconds> settled_at(Seconds positive_checks_done) const;

    /// Whether the timeout has passed without quiet, so that more looks are of no use.
    bool gave_up() const { return gave_up_at_.has_value(); }

    /// Whether advertisement timers call for a longer wait than the settle delay.
    bool is_stretched() const { return stillness_needed_ > timers_.settle + timers_.interval; }

    /// What keeps BGP from being quiet.
    const Strings& awaited() const { return awaited_; }

    std::vector<Warning> warnings() const;

private:
    Timers timers_;
    Seconds timeout_;
    Strings awaited_;
    std::optional<std::string> fingerprint_;
    Seconds last_movement_{0}, stillness_needed_{0}, longest_delay_{0};
    std::optional<Seconds> quiet_since_, gave_up_at_;
};

} // namespace netdryrun::engine
