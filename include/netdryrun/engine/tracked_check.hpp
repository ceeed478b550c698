#pragma once

#include "netdryrun/check/check.hpp"
#include "netdryrun/engine/live_lab.hpp"

namespace netdryrun::engine {

/// A check's result before it has been sampled: not passed.
report::CheckResult blank_result(const check::Check& check);

/// Takes the samples of one check, and keeps its result.
class TrackedCheck {
public:
    TrackedCheck(LiveLab& lab, const check::Check& check, report::CheckResult& result)
        : lab_(lab), check_(check), result_(result) {}

    const check::Check& check() const { return check_; }
    report::CheckResult& result() { return result_; }
    bool is_positive() const { return check_.expects.timing == check::Timing::positive; }
    /// When its latest sample fell due.
    Seconds last_due() const { return last_due_; }

    /// Samples it by the timing rules until it has passed or failed. `on_sample` hears of each sample.
    Task<> converge(Convergence::Rules rules, Seconds start,
                    const std::function<void(TrackedCheck&)>& on_sample, Stop stop);

    /// Samples a check that has passed once more. If this is `decisive` and it is false, it has failed.
    Task<> revisit(bool decisive, Stop stop);

    /// Warns if the node says that the target of its ping is its own. The files show most such addresses.
    Task<> warn_of_own_address();

private:
    /// Null if it was stopped.
    Task<const report::Sample*> take_sample(Seconds due, Stop stop);
    void add_warning(Warning warning);
    std::string describe_lapse() const;

    LiveLab& lab_;
    const check::Check& check_;
    report::CheckResult& result_;
    Seconds start_{0}, last_due_{0};
    Seconds last_true_{0};
    std::optional<Seconds> false_since_;
};

} // namespace netdryrun::engine
