#include "netdryrun/engine/quiet.hpp"

namespace netdryrun::engine {

void QuietWatch::observe(Seconds time, const BgpView& view, Strings awaited) {
    // Timers that together outlast the window could delay a leak past it. Then no count may have moved for
    // as long as the longest of them, which covers a path of any number of hops.
    if (view.total_delay() >= timers_.settle + timers_.hold) {
        longest_delay_ = std::max(longest_delay_, view.longest_delay());
        stillness_needed_ = longest_delay_ + timers_.interval;
    }
    const auto before = std::exchange(fingerprint_, view.fingerprint());
    const bool has_moved = before != fingerprint_;
    awaited_ = std::move(awaited);
    if (!has_moved && awaited_.empty()) {
        quiet_since_ = quiet_since_.value_or(time);
        return;
    }
    if (awaited_.empty())
        awaited_.emplace_back("prefix counts are still moving");

    quiet_since_.reset();
    last_movement_ = time;
    if (time >= timeout_ + stillness_needed_ && before)
        gave_up_at_ = time;
}

std::optional<Seconds> QuietWatch::settled_at(Seconds positive_checks_done) const {
    const auto since = gave_up_at_ ? gave_up_at_ : quiet_since_;
    if (!since)
        return std::nullopt;
    return std::max(std::max(*since, positive_checks_done) + timers_.settle,
                    last_movement_ + stillness_needed_);
}

std::vector<Warning> QuietWatch::warnings() const {
    std::vector<Warning> warnings;
    if (gave_up_at_)
        warnings.push_back(
            {"not_quiet", "",
             fmt::format("BGP was not quiet after {:.0f} s, and the checks were judged anyway: {}",
                         gave_up_at_->count(), join_some(awaited_, 6))});
    if (is_stretched())
        warnings.push_back(
            {"wait_stretched", "",
             fmt::format("an advertisement timer of {:g} s could delay a leak past the hold window, so "
                         "the wait was stretched until nothing had moved for {:g} s",
                         longest_delay_.count(), stillness_needed_.count())});
    return warnings;
}

} // namespace netdryrun::engine
