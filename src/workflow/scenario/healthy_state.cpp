#include "netdryrun/workflow/scenario/healthy_state.hpp"

#include "netdryrun/process/thread.hpp"
#include "netdryrun/workflow/capture.hpp"
#include "netdryrun/workflow/scenario/aftermath.hpp"

namespace netdryrun::workflow {
namespace {

Task<> reinstall_next_hops(engine::LiveLab& lab, const std::string& node) {
    const auto* control = lab.control_of(node);
    const platform::Script::Procedure reinstall = [&](platform::Script& script) {
        control->reinstall_next_hops(script);
    };
    if (control)
        co_await lab.perform(node, reinstall, Stop());
}

} // namespace

Task<> HealthyState::read(engine::LiveLab& lab, engine::Rest rest, const Strings& excluded) {
    state_ = rest.last_look.state;
    for (auto& [node, own] : state_.nodes)
        own.vrfs.clear();
    const auto take = [&] { return snapshot_of(std::move(rest), lab, excluded); };
    snapshot_ = co_await process::on_thread(take);
    co_await complete_snapshot(lab, snapshot_, excluded);
    is_current_ = snapshot_.restless.empty();
}

Task<> HealthyState::take(engine::LiveLab& lab, engine::RestTerms terms, engine::Progress& progress,
                          Stop stop) {
    terms.with_tables = true;
    auto rest = co_await engine::await_rest(lab, terms, progress, stop);
    co_await read(lab, std::move(rest), terms.unread);
}

Task<Strings> HealthyState::await_return(engine::LiveLab& lab, engine::RestTerms terms,
                                         engine::Progress& progress, Stop stop) {
    constexpr Seconds between_readings{10};
    is_current_ = false;
    terms.with_tables = true;
    for (bool has_reinstalled = false;;) {
        auto rest = co_await await_neighbors(lab, terms, progress, stop);
        auto changes = lost_since(state_, rest.last_look.state);
        // A lab that was not at rest had no one state to return to.
        if (!changes.empty() || !snapshot_.restless.empty() || stop.stop_requested())
            co_return changes;
        HealthyState now;
        co_await now.read(lab, std::move(rest), terms.unread);
        const auto compare = [&] { return changes_since(snapshot_, now.snapshot_); };
        changes = co_await process::on_thread(compare);
        std::map<std::string, net::Prefix> lost;
        if (!changes.empty() && !has_reinstalled)
            lost = lost_next_hops(snapshot_, now.snapshot_);
        if (!lost.empty()) {
            for (const auto& entry : lost)
                co_await reinstall_next_hops(lab, entry.first);
            has_reinstalled = true;
            terms.start = lab.now();
            continue;
        }
        if (changes.empty())
            *this = std::move(now);
        if (changes.empty() || lab.now() >= terms.deadline)
            co_return changes;
        // A timer that no router shows may yet bring the rest back.
        terms.start = lab.now();
        terms.not_before = std::min(terms.start + between_readings, terms.deadline);
    }
}

Task<Strings> HealthyState::await_forwarding(engine::LiveLab& lab, engine::RestTerms terms,
                                             engine::Progress& progress, Stop stop) {
    const auto rest = co_await await_neighbors(lab, terms, progress, stop);
    const auto kernels = co_await read_kernel_tables(lab, snapshot_);
    const auto is_as_before = [this](const auto& entry) {
        return entry.second.kernel_routing.tables == snapshot_.node(entry.first).kernel_routing.tables;
    };
    if (rest.restless.empty() && std::ranges::all_of(kernels.state.nodes, is_as_before))
        co_return Strings();
    constexpr Seconds grace{10}; // A new copy of the lab costs less than a long wait.
    terms.start = lab.now();
    terms.deadline = terms.start + grace;
    co_return co_await await_return(lab, terms, progress, stop);
}

Task<engine::Rest> HealthyState::await_neighbors(engine::LiveLab& lab, engine::RestTerms terms,
                                                 engine::Progress& progress, Stop stop) const {
    constexpr Seconds first_nudge{5}, between_nudges{20};
    auto nudge_at = terms.start + first_nudge;
    terms.awaits_loose_ends = false; // What was up is awaited, and nothing else.
    terms.on_look = [&](const net::LabState& now, bool /*has_moved*/) {
        const bool nudges = lab.now() >= nudge_at;
        if (nudges)
            nudge_at = lab.now() + between_nudges;
        return revive_sessions(lab, now, nudges);
    };
    co_return co_await engine::await_rest(lab, terms, progress, stop);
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

Task<engine::Reading> read_kernel_tables(engine::LiveLab& lab, const diff::Snapshot& snapshot) {
    net::Questions questions;
    for (const auto* nodes : {&snapshot.routers, &snapshot.hosts})
        for (const auto& [name, node] : *nodes)
            if (!node.kernel_routing.tables.empty())
                questions.push_back({name, net::KernelRoutingQuery()});
    engine::Reading reading;
    co_await lab.read(questions, reading);
    for (auto& [name, node] : reading.state.nodes)
        diff::normalize(node.kernel_routing, lab.topology(), *lab.topology().find(name));
    co_return reading;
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
