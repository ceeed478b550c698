#include "netdryrun/engine/checking.hpp"

#include "netdryrun/engine/quiet.hpp"
#include "netdryrun/engine/survey.hpp"

namespace netdryrun::engine {
namespace {

using check::Timing;

constexpr std::size_t samples_kept = 50;
constexpr std::size_t longest_detail = 400;

void add_once(std::vector<Warning>& warnings, Warning warning, const std::string& node) {
    warning.node = node;
    if (!is_in(warning, warnings))
        warnings.push_back(std::move(warning));
}

class Judge {
public:
    Judge(Site& site, Judging judging, const Stop& stop)
        : site_(site), judging_(std::move(judging)), timers_(site.options.timers), stop_(stop),
          woken_(stop_.token()), start_(site.clock.now()) {
        for (std::size_t i = 0; i < judging_.checks.size(); ++i) {
            (judging_.checks[i].expects.timing == Timing::positive ? positive_ : post_convergence_)
                .push_back(i);
        }
        if (positive_.empty())
            timers_.settle = std::max(timers_.settle, settle_without_positive_checks);
    }

    Task<> run() {
        if (!positive_.empty())
            site_.progress.enter("waiting for " + counted(positive_.size(), "positive check"));
        if (judging_.fault_time)
            co_await outwait_advertisement_timers();
        if (post_convergence_.empty())
            co_await run_and_review_positive_checks();
        else
            co_await process::both(run_and_review_positive_checks(), settle());
        if (!post_convergence_.empty() && !stop_.requested()) {
            site_.progress.enter("holding " + counted(post_convergence_.size(), "post-convergence check"));
            co_await run_together(post_convergence_, site_.clock.now());
        }
    }

    Task<> run_positive_checks() {
        co_await run_together(positive_, start_);
        positive_done_ = positive_.empty() ? Seconds(0) : elapsed();
        woken_.request();
    }

private:
    Seconds elapsed() const { return site_.clock.now() - start_; }

    Task<> run_and_review_positive_checks() {
        co_await run_positive_checks();
        co_await warn_of_own_addresses();
    }

    // The timers as far as they protect these checks, of which the one with the shortest window counts.
    Timers weakest_timers(const std::vector<std::size_t>& indices, Seconds settle) const {
        Timers weakest{settle, longest_timer, timers_.interval};
        for (const auto i : indices)
            weakest.hold = std::min(weakest.hold, judging_.checks[i].hold.value_or(timers_.hold));
        return weakest;
    }

    // A route from before the fault can outlive a positive check's window while its withdrawal is held back.
    Task<> outwait_advertisement_timers() {
        QuietWatch watch(weakest_timers(positive_, Seconds(0)), site_.file.timeout);
        while (!stop_.requested()) {
            const auto view = co_await survey_bgp(site_);
            watch.observe(elapsed(), view, {});
            if (!watch.is_stretched() || watch.settled_at(Seconds(0)).value_or(process::never) <= elapsed())
                break;
            co_await site_.clock.sleep_until(start_ + next_on_grid(elapsed(), timers_.interval),
                                             stop_.token());
        }
        std::ranges::copy(watch.warnings(), std::back_inserter(judging_.warnings));
        start_ = site_.clock.now();
    }

    Task<> run_together(const std::vector<std::size_t>& indices, Seconds start) {
        const auto started = timestamp();
        const auto run_one = [&](std::size_t i) {
            judging_.results[i].started = started;
            return run_check(judging_.checks[i], judging_.results[i], start);
        };
        co_await process::for_each(indices, run_one);
    }

    Convergence::Rules rules_for(const check::Check& check) const {
        const auto timing = check.expects.timing;
        const bool holds = timing != Timing::positive || judging_.fault_time;
        return {.streak = timing == Timing::positive     ? passing_streak
                          : timing == Timing::enter_hold ? 1
                                                         : 0,
                .timeout = check.timeout,
                .hold = holds ? check.hold.value_or(timers_.hold) : Seconds(0),
                .interval = timers_.interval};
    }

    net::Query query_for(const check::Check& check) const {
        auto query = check.expects.query;
        auto* ping = std::get_if<net::PingQuery>(&query);
        if (ping && site_.boot.routed_by_management.contains(check.node))
            ping->management_interface = topology::management_interface;
        return query;
    }

    Task<> run_check(const check::Check& check, report::CheckResult& result, Seconds start) {
        const auto query = query_for(check);
        Convergence convergence(rules_for(check));
        result.offset = start - site_.began;
        while (!convergence.result()) {
            // Not even briefly if it is overdue: checks that were answered together then ask together again.
            if (start + convergence.due() > site_.clock.now())
                co_await site_.clock.sleep_until(start + convergence.due(), stop_.token());
            if (stop_.requested())
                co_return;
            auto reading = co_await site_.sampler.read(check.node, query);
            if (stop_.requested())
                co_return;
            result.duration = site_.clock.now() - start;
            convergence.add(record(check, std::move(reading), start, result), result.duration);
        }
        if (judging_.fault_time && check.expects.timing == Timing::positive && convergence.result()->passed)
            result.recovery = start + convergence.converged_at().value() - *judging_.fault_time;
        finish(result, *convergence.result());
    }

    const report::Sample& record(const check::Check& check, Reading<net::State> reading, Seconds start,
                                 report::CheckResult& result) {
        const auto judgement =
            reading.answer ? check.expects.judge(*reading.answer) : check::Judgement{false, reading.unready};
        auto taken = reading.evidence.empty() ? site_.clock.now() : start;
        for (const auto& reply : reading.evidence)
            taken = std::max(taken, reply->taken);
        if (result.history.size() == samples_kept)
            result.history.erase(result.history.begin());
        result.history.push_back(
            {taken - start, judgement.passed, !reading.answer, one_line(judgement.detail, longest_detail)});
        ++result.attempts;
        result.evidence = std::move(reading.evidence);
        result.saw_usable_state |= reading.answer.has_value();
        result.showed_network_working |= judgement.passed && check.expects.timing == Timing::positive;
        is_testable_ |= result.showed_network_working;
        if (judgement.warning)
            add_once(result.warnings, *judgement.warning, check.node);
        if (!judgement.passed) {
            awaited_ = &result;
            site_.progress.awaited = check.name + " -- " + result.history.back().detail;
        } else if (awaited_ == &result) {
            site_.progress.awaited.clear();
        }
        return result.history.back();
    }

    void finish(report::CheckResult& result, const Convergence::Result& outcome) {
        result.finished = true;
        result.passed = outcome.passed;
        result.detail = outcome.detail;
        ++site_.progress.done;
        has_failed_ |= !result.passed;
        is_testable_ |= !result.passed && result.saw_usable_state;
        // Until the lab has shown itself testable, the run could still be inconclusive instead.
        if (site_.options.fail_fast && has_failed_ && is_testable_)
            stop_.request();
    }

    bool is_excused(const std::string& node, const net::Session& session) const {
        return (judging_.excuse && judging_.excuse(node, session)) ||
               is_expected_down(judging_.checks, node, session);
    }

    // It looks on the positive checks' grid and shares their processes, so a healthy lab pays nothing.
    Task<> settle() {
        QuietWatch watch(weakest_timers(post_convergence_, timers_.settle), site_.file.timeout);
        const Excuse excuse = [this](const auto& node, const auto& session) {
            return is_excused(node, session);
        };
        for (Seconds next_look{0}; !stop_.requested();) {
            if (elapsed() >= next_look - Seconds(1e-6)) {
                if (!has_failed_ && !watch.gave_up()) {
                    const auto view = co_await survey_bgp(site_);
                    watch.observe(elapsed(), view, awaited_in(view, site_.file.topology, excuse));
                }
                next_look = next_on_grid(elapsed(), timers_.interval);
            }
            if (!positive_done_) {
                co_await site_.clock.sleep_until(start_ + next_look, woken_.token());
                continue;
            }
            const auto end =
                has_failed_ ? *positive_done_ + timers_.settle : watch.settled_at(*positive_done_);
            show_settling(watch, end);
            co_await site_.clock.sleep_until(start_ + std::min(next_look, end.value_or(next_look)),
                                             stop_.token());
            if (end && *end <= next_look)
                break;
        }
        if (!has_failed_)
            std::ranges::copy(watch.warnings(), std::back_inserter(judging_.warnings));
    }

    void show_settling(const QuietWatch& watch, std::optional<Seconds> end) {
        auto& progress = site_.progress;
        const auto current = end.value_or(process::never);
        if (std::exchange(shown_end_, current) != current)
            progress.enter(
                end ? fmt::format("settling for {:.0f} s", std::max(0.0, (*end - elapsed()).count()))
                    : "waiting for BGP to go quiet");
        progress.awaited = end ? "" : join_some(watch.awaited(), 1);
    }

    // The files show most of a node's addresses, but only the node knows them all.
    Task<> warn_of_own_addresses() {
        std::vector<std::size_t> pings;
        for (const auto i : positive_)
            if (judging_.results[i].passed &&
                std::holds_alternative<net::PingQuery>(judging_.checks[i].expects.query))
                pings.push_back(i);
        const auto examine = [this](std::size_t i) {
            return warn_of_own_address(judging_.checks[i], judging_.results[i]);
        };
        co_await process::for_each(pings, examine);
    }

    Task<> warn_of_own_address(const check::Check& check, report::CheckResult& result) {
        const auto& target = std::get<net::PingQuery>(check.expects.query).target;
        const auto reading = co_await site_.sampler.ask(check.node, net::InterfacesQuery());
        if (reading.answer && net::owns(*reading.answer, target))
            add_once(result.warnings, check::own_address_warning(target), check.node);
    }

    Site& site_;
    Judging judging_;
    Timers timers_;
    process::ChildStop stop_, woken_;
    Seconds start_;
    std::vector<std::size_t> positive_, post_convergence_;

    std::optional<Seconds> positive_done_, shown_end_;
    const report::CheckResult* awaited_ = nullptr;
    bool has_failed_ = false, is_testable_ = false;
};

} // namespace

report::CheckResult unjudged(const check::Check& check) {
    return {.name = check.name,
            .type = check.type,
            .node = check.node,
            .expected = check.expects.description,
            .line = check.position.line,
            .params = check.params,
            .warnings = check.expects.warnings};
}

bool is_expected_down(const std::vector<check::Check>& checks, const std::string& node,
                      const net::Session& session) {
    return std::ranges::any_of(checks, [&](const check::Check& check) {
        const auto& down = check.expects.session_down;
        return down && check.node == node && down->vrf == session.vrf &&
               net::is_named(session, down->neighbor);
    });
}

Task<> judge(Site& site, Judging judging, Stop stop) {
    Judge judge(site, std::move(judging), stop);
    co_await judge.run();
}

Task<std::optional<report::CheckResult>> first_positive_failure(Site& site, Stop stop) {
    std::vector<report::CheckResult> results;
    std::ranges::transform(site.file.checks, std::back_inserter(results), unjudged);
    std::vector<Warning> ignored;
    Progress unseen;
    auto quietly = site.with(unseen);
    Judge judge(quietly, {site.file.checks, results, ignored}, stop);
    co_await judge.run_positive_checks();
    std::optional<report::CheckResult> failure;
    for (std::size_t i = 0; i < results.size(); ++i)
        if (site.file.checks[i].expects.timing == Timing::positive && !results[i].passed &&
            !(failure && failure->finished))
            failure = results[i];
    co_return failure;
}

} // namespace netdryrun::engine
