#pragma once

#include "netdryrun/report/report.hpp"

namespace netdryrun::engine {

struct Timers {
    Seconds settle{10};
    Seconds hold{10};
    Seconds interval{3};
    Seconds soak{0};               ///< How long the lab is watched on after the hold window.
    bool is_soak_optional = false; ///< The user did not ask for it, so it is not worth real minutes.
};

/// The least settle delay when no positive check has shown that the network converged.
inline constexpr Seconds settle_without_positive_checks{30};

inline constexpr int passing_streak = 2;

/// Moments that are closer than this are the same.
inline constexpr Seconds rounding_slack{1e-6};

/// The first multiple of `interval` after `time`.
Seconds next_on_grid(Seconds time, Seconds interval);

/// Decides, sample by sample, whether one check has passed, has failed, or needs another sample.
///
/// A check first waits for a streak of passing samples, and then holds. A positive check has a hold window
/// only if it asks for one; a post-convergence one needs no streak, or a streak of 1 if it may first enter
/// its range. All times count from the check's start.
class Convergence {
public:
    struct Rules {
        int streak = 0;
        Seconds timeout{0};
        Seconds hold{0};
        Seconds interval{0};
    };

    struct Result {
        bool passed = false;
        std::string detail;
    };

    explicit Convergence(const Rules& rules) : rules_(rules) {}

    /// Takes the sample that fell due at `due()`, and whose answer is in `now`.
    void add(const report::Sample& sample, Seconds now);

    Seconds due() const { return due_; }
    const std::optional<Result>& result() const { return result_; }

    /// Whether the wait has ended with a streak.
    bool has_converged() const { return streak_ >= rules_.streak; }

private:
    void wait(const report::Sample& sample, Seconds now);
    void hold(const report::Sample& sample, Seconds now);

    Rules rules_;
    Seconds due_{0};
    int streak_ = 0, samples_ = 0, passes_ = 0;
    std::optional<Seconds> hold_start_;
    std::optional<Result> result_;
};

} // namespace netdryrun::engine
