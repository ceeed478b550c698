#include "netdryrun/workflow/capture.hpp"

#include "netdryrun/engine/rest.hpp"
#include "netdryrun/process/thread.hpp"

namespace netdryrun::workflow {
namespace {

// A host that its `exec` lines make a switch.
bool passes_frames_on(const topology::Node& node) {
    return std::ranges::any_of(node.exec, [](const auto& line) {
        return contains(line.text, " master ") || contains(line.text, "brctl");
    });
}

// The nodes that some router has a session or an adjacency with.
std::set<std::string> speakers_in(const net::LabState& state, const topology::Topology& topology) {
    std::set<std::string> speakers;
    for (const auto& [node, router] : state.nodes) {
        for (const auto& adjacency : router.igp.adjacencies)
            if (const auto* far = topology.far_end(node, adjacency.interface);
                far && !passes_frames_on(*topology.find(far->node)))
                speakers.insert(far->node);
        for (const auto& session : router.sessions)
            if (session.established())
                speakers.insert(engine::peer_of(state, topology, node, session).value_or(""));
    }
    return speakers;
}

Task<> pin_ties_on(engine::LiveLab& lab, const std::string& node, Stop stop) {
    const auto* control = lab.control_of(node);
    const platform::Script::Procedure pin = [&](platform::Script& script) {
        control->pin_ties(lab.facts_of(node), script);
    };
    if (control)
        co_await lab.perform(node, pin, stop);
}

} // namespace

Task<> pin_ties(engine::LiveLab& lab, Stop stop) {
    const auto pin = [&](const auto& entry) { return pin_ties_on(lab, entry.first, stop); };
    co_await process::for_each(lab.platforms(), pin);
}

diff::Snapshot snapshot_of(engine::Rest rest, const engine::LiveLab& lab, const Strings& excluded) {
    auto& state = rest.last_look.state;
    diff::Snapshot snapshot{.unread = {excluded.begin(), excluded.end()},
                            .restless = std::move(rest.restless)};
    snapshot.add_evidence(rest.last_look.evidence);

    const auto speakers = speakers_in(state, lab.topology());
    for (const auto& node : lab.topology().nodes) {
        const auto* own = or_empty(lab.platforms(), node.name);
        if (!own || !own->answers(net::TablesQuery())) {
            if (own ? own->routes() || speakers.contains(node.name) : !node.is_bridge())
                snapshot.gaps.push_back({node.name, "", "the tables of its platform cannot be read"});
        } else if (state.unreadable.contains(node.name)) {
            snapshot.gaps.push_back({node.name, "", state.unreadable.at(node.name)});
        } else if (const auto& excess = state.of(node.name).too_large; !excess.empty()) {
            snapshot.gaps.push_back({node.name, "", excess});
        } else if (!is_in(node.name, excluded)) {
            auto& router = snapshot.routers[node.name] = std::move(state.nodes[node.name]);
            diff::normalize(router, lab.topology(), node);
            for (const auto& family : router.unread_tables)
                snapshot.gaps.push_back({node.name, family, "only IPv4 and IPv6 unicast are read"});
            for (const auto& [detail, reason] : router.unread_details)
                snapshot.gaps.push_back({node.name, detail, reason});
        }
    }
    for (const auto& gap : snapshot.gaps)
        if (gap.family.empty())
            snapshot.unread.insert(gap.node);
    return snapshot;
}

Task<diff::Snapshot> capture_at_rest(engine::LiveLab& lab, Strings excluded, Seconds timeout,
                                     engine::Progress& progress, Stop stop) {
    const auto start = lab.now(), soak = lab.timers().soak;
    engine::RestTerms terms{.start = start,
                            .deadline = start + timeout,
                            .settle = lab.timers().settle,
                            .is_eager = true,
                            .unread = excluded,
                            .with_tables = soak == Seconds(0)};
    progress.enter("waiting for the lab to come to rest");
    auto rest = co_await engine::await_rest(lab, terms, progress, stop);
    auto waited = lab.now() - start;

    if (!terms.with_tables) {
        progress.enter(fmt::format("soaking for {:g} s", soak.count()));
        // A lab that never came to rest has had its time.
        terms.not_before = lab.now() + (rest.restless.empty() ? soak : Seconds(0));
        terms.deadline = rest.restless.empty() ? terms.not_before + timeout : terms.deadline;
        terms.is_soak = terms.with_tables = true;
        rest = co_await engine::await_rest(lab, terms, progress, stop);
        waited = std::max(waited, lab.rest_history().last_unrest() - start);
    }
    const auto take = [&] { return snapshot_of(std::move(rest), lab, excluded); };
    auto snapshot = co_await process::on_thread(take);
    snapshot.waited = waited;
    co_return snapshot;
}

} // namespace netdryrun::workflow
