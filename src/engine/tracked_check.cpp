#include "netdryrun/engine/tracked_check.hpp"

namespace netdryrun::engine {

report::CheckResult blank_result(const check::Check& check) {
    return {.name = check.name,
            .type = check.type,
            .node = check.node,
            .expected = check.expects.description,
            .line = check.position.line,
            .params = check.params,
            .warnings = check.expects.warnings};
}

Task<> TrackedCheck::converge(Convergence::Rules rules, Seconds start,
                              const std::function<void(TrackedCheck&)>& on_sample, Stop stop) {
    start_ = start;
    result_.offset = start - lab_.began();
    Convergence convergence(rules);
    while (!convergence.result()) {
        const auto due = start + convergence.due();
        // Not even briefly if it is overdue: checks that were answered together then ask together again.
        if (due > lab_.now())
            co_await lab_.clock().sleep_until(due, stop);
        const auto* sample = co_await take_sample(due, stop);
        if (!sample)
            co_return;
        result_.duration = lab_.now() - start;
        convergence.add(*sample, result_.duration);
        on_sample(*this);
    }
    result_.finished = true;
    result_.passed = convergence.result()->passed;
    const bool has_lapsed = !result_.passed && is_positive() && convergence.has_converged();
    result_.detail = has_lapsed ? describe_lapse() : convergence.result()->detail;
}

Task<> TrackedCheck::revisit(bool decisive, Stop stop) {
    const auto* sample = co_await take_sample(lab_.now(), stop);
    if (!sample || !decisive)
        co_return;
    result_.passed = sample->passed;
    result_.detail = sample->passed ? sample->detail : describe_lapse();
    if (!sample->passed) {
        result_.duration = lab_.now() - start_;
        result_.recovery.reset();
    }
}

Task<const report::Sample*> TrackedCheck::take_sample(Seconds due, Stop stop) {
    constexpr std::size_t samples_kept = 50, longest_detail = 400;
    Reading reading;
    if (!stop.stop_requested())
        co_await lab_.read(check_.expects, reading);
    if (stop.stop_requested())
        co_return nullptr;

    const auto& unreadable = reading.state.unreadable;
    const bool is_ready = unreadable.empty();
    auto finding =
        is_ready ? check_.expects.evaluate(reading.state) : check::Finding{false, unreadable.begin()->second};
    if (!is_ready && unreadable.begin()->first != check_.node)
        finding.detail = unreadable.begin()->first + ": " + finding.detail;
    auto taken = reading.evidence.empty() ? lab_.now() : start_;
    for (const auto& reply : reading.evidence)
        taken = std::max(taken, reply->taken);

    last_due_ = due;
    last_true_ = finding.passed ? taken : last_true_;
    false_since_ = finding.passed ? std::nullopt : std::optional(false_since_.value_or(taken));
    if (result_.history.size() == samples_kept)
        result_.history.erase(result_.history.begin());
    result_.history.push_back(
        {taken - start_, finding.passed, !is_ready, one_line(finding.detail, longest_detail)});
    ++result_.attempts;
    result_.evidence = std::move(reading.evidence);
    result_.saw_usable_state |= is_ready;
    result_.showed_network_working |= finding.passed && is_positive();
    if (finding.warning)
        add_warning(*finding.warning);
    co_return &result_.history.back();
}

std::string TrackedCheck::describe_lapse() const {
    const auto& sample = result_.history.back();
    return fmt::format("{} between {:.1f} s and {:.1f} s into the run: {}",
                       sample.unready ? "could no longer be read" : "stopped being true",
                       (last_true_ - lab_.began()).count(),
                       (false_since_.value_or(last_true_) - lab_.began()).count(), sample.detail);
}

Task<> TrackedCheck::warn_of_own_address() {
    const auto* ping = check_.ping();
    if (!ping || !result_.passed)
        co_return;
    const net::Questions questions{{check_.node, net::InterfacesQuery()}};
    Reading reading;
    co_await lab_.read(questions, reading);
    if (net::owns(reading.state.of(check_.node).interfaces, ping->target))
        add_warning(check::own_address_warning(ping->target));
}

void TrackedCheck::add_warning(Warning warning) {
    warning.node = check_.node;
    if (!is_in(warning, result_.warnings))
        result_.warnings.push_back(std::move(warning));
}

} // namespace netdryrun::engine
