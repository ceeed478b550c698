#include "netdryrun/workflow/scenario/healthy_state.hpp"

#include "netdryrun/workflow/capture.hpp"
#include "netdryrun/workflow/scenario/aftermath.hpp"

namespace netdryrun::workflow {
namespace {

Task<diff::Snapshot> whole_state(engine::LiveLab& lab, engine::Rest rest, const Strings& excluded) {
    co_return snapshot_of(std::move(rest), lab, excluded);
}

} // namespace

Task<> HealthyState::take(engine::LiveLab& lab, engine::RestTerms terms, engine::Progress& progress,
                          Stop stop) {
    terms.with_tables = true;
    auto rest = co_await engine::await_rest(lab, terms, progress, stop);
    state_ = rest.last_look.state;
    for (auto& [node, own] : state_.nodes)
        own.vrfs.clear();
    snapshot_ = co_await whole_state(lab, std::move(rest), terms.unread);
}

Task<Strings> HealthyState::await_return(engine::LiveLab& lab, engine::RestTerms terms,
                                         engine::Progress& progress, Stop stop) const {
    constexpr Seconds nudge_after{5}, between_readings{10};
    const auto nudge_at = terms.start + nudge_after;
    bool has_nudged = false;
    terms.with_tables = true;
    terms.on_look = [&](const net::LabState& now, bool /*has_moved*/) {
        return revive_sessions(lab, now, lab.now() >= nudge_at && !std::exchange(has_nudged, true));
    };
    while (true) {
        auto rest = co_await engine::await_rest(lab, terms, progress, stop);
        auto changes = lost_since(state_, rest.last_look.state);
        if (!changes.empty() || stop.stop_requested())
            co_return changes;
        const auto now = co_await whole_state(lab, std::move(rest), terms.unread);
        changes = changes_since(snapshot_, now);
        if (changes.empty() || lab.now() >= terms.deadline)
            co_return changes;
        // A timer that no router shows may yet bring the rest back.
        terms.start = lab.now();
        terms.not_before = std::min(terms.start + between_readings, terms.deadline);
    }
}

// A session that a prefix limit holds down stays so until it is reset. Any other would wait out its connect
// retry timer. Gives what is still lost.
Task<Strings> HealthyState::revive_sessions(engine::LiveLab& lab, const net::LabState& now,
                                            bool all_that_are_down) const {
    for (const auto& entry : state_.nodes) {
        for (const auto& earlier : entry.second.sessions) {
            const auto* session = now.find(entry.first, earlier);
            if (session && earlier.established() && !session->established() &&
                (session->held_by_prefix_limit || all_that_are_down))
                co_await reset_session(lab, entry.first, *session);
        }
    }
    co_return lost_since(state_, now);
}

Task<> reset_session(engine::LiveLab& lab, const std::string& node, const net::Session& session) {
    const auto* control = lab.control_of(node);
    const platform::Script::Procedure reset = [&](platform::Script& script) {
        script.run(control->reset(session));
    };
    if (control)
        co_await lab.perform(node, reset, Stop());
}

} // namespace netdryrun::workflow
