#include "netdryrun/engine/checking.hpp"

#include "netdryrun/engine/explaining.hpp"

namespace netdryrun::engine {
namespace {

using check::Timing;

class Checker {
public:
    Checker(LiveLab& lab, const CheckRun& run, Progress& progress, const Stop& stop)
        : lab_(lab), run_(run), progress_(progress), timers_(lab.timers()), stop_(stop), start_(lab.now()) {
        for (std::size_t i = 0; i < run.checks.size(); ++i)
            (run.checks[i].expects.timing == Timing::positive ? positive_ : post_convergence_)
                .emplace_back(lab, run.checks[i], run.results[i]);
        if (positive_.empty())
            timers_.settle = std::max(timers_.settle, settle_without_positive_checks);
    }

    Task<> run() {
        if (!positive_.empty()) {
            progress_.enter("waiting for " + counted(positive_.size(), "positive check"));
            process::ChildStop done(stop_.token());
            auto checks = process::finally(run_positive_checks(), [&] { done.request(); });
            co_await process::both(std::move(checks), watch_until(done.token()));
        }
        const auto examine = [](TrackedCheck& tracked) { return tracked.warn_of_own_address(); };
        co_await process::both(settle(), process::for_each(positive_, examine));
        if (!post_convergence_.empty() && !stop_.requested()) {
            progress_.enter("holding " + counted(post_convergence_.size(), "post-convergence check"));
            if (was_unreadable_)
                co_await converge(post_convergence_, lab_.now());
            else
                co_await process::both(converge(post_convergence_, lab_.now()),
                                       revisit(positive_, lab_.now(), true));
        }
        if (was_unreadable_ && !has_failed_)
            co_await require_readable_again();
        co_await conclude();
    }

    Task<> run_positive_checks() { return converge(positive_, start_); }

private:
    using Group = std::vector<TrackedCheck>;

    Convergence::Rules rules_for(const check::Check& check) const {
        const auto timing = check.expects.timing;
        const bool must_hold = timing != Timing::positive || run_.is_under_fault;
        return {.streak = timing == Timing::positive     ? passing_streak
                          : timing == Timing::enter_hold ? 1
                                                         : 0,
                .timeout = check.timeout,
                .hold = check.hold.value_or(must_hold ? timers_.hold : Seconds(0)),
                .interval = timers_.interval};
    }

    Task<> converge(Group& group, Seconds start) {
        const auto started = timestamp();
        const auto run_one = [&](TrackedCheck& tracked) {
            tracked.result().started = started;
            return converge(tracked, start);
        };
        co_await process::for_each(group, run_one);
    }

    Task<> converge(TrackedCheck& tracked, Seconds start) {
        co_await tracked.converge(rules_for(tracked.check()), start, on_sample_, stop_.token());
        progress_.done += tracked.result().finished;
        progress_.false_checks.erase(place_of(tracked.result()));
        note_result(tracked.result());
    }

    // Samples the checks that have passed, unless they have been since `moment`.
    Task<> revisit(Group& group, Seconds moment, bool decisive) {
        std::vector<Task<>> tasks;
        for (auto& tracked : group)
            if (tracked.result().passed && tracked.last_due() + rounding_slack < moment)
                tasks.push_back(tracked.revisit(decisive, stop_.token()));
        co_await process::all(std::move(tasks));
        for (auto& tracked : group)
            note_result(tracked.result());
    }

    Task<> confirm_all(Seconds moment) {
        return process::both(revisit(positive_, moment, true), revisit(post_convergence_, moment, true));
    }

    void note_sample(TrackedCheck& tracked) {
        const auto& result = tracked.result();
        is_testable_ |= result.showed_network_working;
        if (const auto& sample = result.history.back(); sample.passed)
            progress_.false_checks.erase(place_of(result));
        else
            progress_.false_checks[place_of(result)] =
                fmt::format("{} -- {} ({:.0f} of {:g} s)", result.name, sample.detail, sample.time.count(),
                            tracked.check().timeout.count());
    }

    std::size_t place_of(const report::CheckResult& result) const {
        return static_cast<std::size_t>(&result - run_.results.data());
    }

    void note_result(const report::CheckResult& result) {
        if (!result.finished || result.passed)
            return;
        has_failed_ = true;
        is_testable_ |= result.saw_usable_state;
        // Until the lab has shown itself testable, the run could still be inconclusive instead.
        if (run_.fail_fast && is_testable_)
            stop_.request();
    }

    RestTerms terms() const {
        return {.start = start_,
                .deadline = start_ + run_.timeout,
                .settle = timers_.settle,
                .window = post_convergence_.empty() ? Seconds(0) : shortest_hold(run_.checks, timers_),
                .meant_down = [this](const std::string& node, const net::Session& session) {
                    return run_.is_under_fault || check::is_expected_down(run_.checks, node, session);
                }};
    }

    // The settle time can run out while positive checks still hold.
    Task<> watch_until(Stop done) {
        auto endless = terms();
        endless.not_before = process::never;
        try {
            co_await await_rest(lab_, endless, progress_, done);
        } catch (const Error&) {
            if (done.stop_requested()) // Then that is why it failed.
                co_return;
            stop_.request();
            throw;
        }
    }

    // A check may be false for a moment while the lab converges. That only helps to tell when it lapsed.
    Task<Strings> follow_convergence(bool has_moved) {
        if (has_moved)
            co_await revisit(positive_, lab_.now(), false);
        co_return Strings();
    }

    Task<> settle() {
        auto settling = terms();
        if (!post_convergence_.empty())
            settling.not_before = lab_.now() + timers_.settle;
        if (stop_.requested())
            co_return;
        progress_.enter("waiting for the lab to come to rest");
        if (has_failed_) // Then rest would change no verdict.
            co_return co_await lab_.clock().sleep_until(settling.not_before, stop_.token());

        settling.on_look = [this](const net::LabState& /*state*/, bool has_moved) {
            return follow_convergence(has_moved);
        };
        const auto rest = co_await await_rest(lab_, settling, progress_, stop_.token());
        has_given_up_ = !rest.restless.empty();
        was_unreadable_ = !rest.last_look.state.unreadable.empty();
        add_warnings(rest);
        if (has_given_up_ && !post_convergence_.empty())
            co_await lab_.clock().sleep_until(std::max(lab_.now(), settling.deadline + timers_.settle),
                                              stop_.token());
    }

    Task<Strings> confirm_on_change(bool has_moved) {
        if (has_moved)
            co_await confirm_all(lab_.now());
        co_return Strings();
    }

    static void require_readable(const Rest& rest) {
        if (const auto& unreadable = rest.last_look.state.unreadable; !unreadable.empty())
            throw Error("{} cannot be read, so the checks may have passed for that reason alone: {}",
                        unreadable.begin()->first, unreadable.begin()->second);
    }

    // Before other nodes' checks are sampled again: a hung router's sessions time out, which is not the
    // change's fault. Its own checks fail if they cannot be confirmed.
    Task<> require_readable_again() {
        auto glance = terms();
        glance.start = glance.deadline = lab_.now();
        glance.settle = Seconds(0);
        const auto rest = co_await await_rest(lab_, glance, progress_, stop_.token());
        const auto& unreadable = rest.last_look.state.unreadable;
        const auto has_check_there = [&](const check::Check& check) {
            return check.expects.timing == Timing::positive && unreadable.contains(check.node);
        };
        if (std::ranges::any_of(run_.checks, has_check_there))
            co_await revisit(positive_, lab_.now(), true);
        if (!has_failed_ && !stop_.requested())
            require_readable(rest);
    }

    // The lab may have moved during the hold window, and may yet while it soaks.
    Task<> conclude() {
        Seconds last_news = post_convergence_.empty() ? lab_.now() : start_;
        for (const auto& tracked : post_convergence_)
            last_news = std::max(last_news, tracked.last_due());
        const bool soaks = timers_.soak > Seconds(0);
        if (stop_.requested() || (has_failed_ && !soaks))
            co_return co_await confirm_all(last_news);
        if (soaks)
            progress_.enter(fmt::format("soaking for {:g} s", timers_.soak.count()));

        const bool is_patient = !has_failed_ && !has_given_up_;
        auto last = terms();
        last.start = lab_.now();
        last.is_soak = true;
        last.not_before = last.start + timers_.soak;
        last.deadline = last.not_before + (is_patient ? run_.timeout : Seconds(0));
        last.settle = is_patient ? timers_.settle : Seconds(0);
        last.on_look = [this](const net::LabState& /*state*/, bool has_moved) {
            return confirm_on_change(has_moved);
        };
        const auto rest = co_await await_rest(lab_, last, progress_, stop_.token());
        co_await confirm_all(soaks || lab_.rest_history().last_unrest() >= last.start ? lab_.now()
                                                                                      : last_news);
        if (has_failed_ || stop_.requested())
            co_return;
        require_readable(rest);
        if (is_patient)
            add_warnings(rest);
    }

    void add_warnings(const Rest& rest) {
        for (const auto& warning : rest.warnings)
            if (!stop_.requested() && !is_in(warning, run_.warnings))
                run_.warnings.push_back(warning);
    }

    LiveLab& lab_;
    const CheckRun& run_;
    Progress& progress_;
    Timers timers_;
    process::ChildStop stop_;
    Seconds start_;
    Group positive_, post_convergence_;
    std::function<void(TrackedCheck&)> on_sample_ = [this](TrackedCheck& tracked) { note_sample(tracked); };
    bool has_failed_ = false, is_testable_ = false, has_given_up_ = false, was_unreadable_ = false;
};

} // namespace

Task<> run_checks(LiveLab& lab, const CheckRun& run, Progress& progress, Stop stop) {
    Checker checker(lab, run, progress, stop);
    co_await checker.run();
    if (run.explains_failures)
        co_await explain_failures(lab, run, stop);
}

Task<std::optional<report::CheckResult>>
first_positive_failure(LiveLab& lab, const std::vector<check::Check>& checks, Stop stop) {
    std::vector<report::CheckResult> results;
    std::ranges::transform(checks, std::back_inserter(results), blank_result);
    std::vector<Warning> ignored;
    Progress unseen;
    const CheckRun run{checks, results, ignored, Seconds(0)};
    Checker checker(lab, run, unseen, stop);
    co_await checker.run_positive_checks();

    std::optional<report::CheckResult> failure;
    for (std::size_t i = 0; i < results.size(); ++i)
        if (checks[i].expects.timing == Timing::positive && !results[i].passed &&
            !(failure && failure->finished))
            failure = results[i];
    co_return failure;
}

Seconds shortest_hold(const std::vector<check::Check>& checks, const Timers& timers) {
    auto shortest = longest_timer;
    for (const auto& check : checks)
        shortest = std::min(shortest, check.hold.value_or(timers.hold));
    return shortest;
}

} // namespace netdryrun::engine
