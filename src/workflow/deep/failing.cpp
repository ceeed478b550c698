#include "netdryrun/workflow/deep/failing.hpp"

#include "netdryrun/workflow/scenario/aftermath.hpp"
#include "netdryrun/workflow/scenario/fault.hpp"
#include "netdryrun/workflow/traffic.hpp"

namespace netdryrun::workflow {
namespace {

// Nothing for a session whose packets cannot be imitated.
std::optional<net::Flow> flow_of(const std::string& node, const net::Session& session) {
    if (session.vrf != net::default_vrf || !session.local_address || !session.remote_address ||
        session.remote_address->is_link_local())
        return std::nullopt;
    return net::Flow{node, *session.local_address, *session.remote_address};
}

/// What counts is the state that the lab ends in. So a session whose ends no longer reach each other is ended
/// now, as its hold timer would in minutes, and one whose ends do is not left to its retry timer.
class FailureWatch {
public:
    FailureWatch(TestBed& bed, const std::vector<topology::Endpoint>& cuts, diff::TrafficPlan plan)
        : bed_(bed), healthy_(bed.healthy.state()), cuts_(cuts), plan_(std::move(plan)),
          fault_(make_link_failure(bed.lab, cuts)) {
        std::set flows(plan_.flows.begin(), plan_.flows.end());
        for (const auto& [node, own] : healthy_.nodes) {
            for (const auto& session : own.sessions) {
                if (const auto flow = session.established() ? flow_of(node, session) : std::nullopt) {
                    undecided_.emplace(SessionEnd(node, &session), *flow);
                    flows.insert(*flow);
                }
            }
        }
        plan_.flows.assign(flows.begin(), flows.end());
    }

    Task<> observe(diff::Snapshot& snapshot) {
        co_await fault_->apply(healthy_);
        const auto severed = sessions_over_cut(bed_.lab.topology(), cuts_, healthy_);
        co_await settle_sessions(severed);
        SentTraffic sent;
        for (bool is_final = false; !is_final && !bed_.stop.stop_requested();) {
            const auto now = co_await await_quiet();
            sent = co_await send_traffic(bed_.lab, plan_);
            const auto lagging = lagging_sessions(now, sent.traffic);
            co_await settle_sessions(lagging);
            is_final = lagging.empty();
        }
        for (const auto& [node, reason] : sent.silent)
            if (std::ranges::any_of(snapshot.traffic,
                                    [&, &node = node](auto& entry) { return entry.first.node == node; }))
                throw Error("{} could not send traffic: {}", node, reason);
        snapshot.traffic = std::move(sent.traffic);
        bed_.evidence = std::move(sent.evidence);
        co_await read_kernels(snapshot);
        co_await fault_->undo();
    }

private:
    Task<net::LabState> await_quiet() {
        auto terms = bed_.terms();
        terms.awaits_loose_ends = false;
        terms.on_look = [this](const net::LabState& now, bool /*has_moved*/) { return yet_to_notice(now); };
        auto rest = co_await engine::await_rest(bed_.lab, terms, bed_.progress, bed_.stop);
        if (!rest.restless.empty())
            throw Error("the lab did not come to rest: {}", join_some(rest.restless));
        co_return std::move(rest.last_look.state);
    }

    Task<Strings> yet_to_notice(const net::LabState& now) const {
        co_return neighbors_over_cut(bed_.lab.topology(), cuts_, healthy_, now);
    }

    std::vector<SessionEnd> lagging_sessions(const net::LabState& now, const net::Traffic& traffic) const {
        std::vector<SessionEnd> lagging;
        for (const auto& [end, flow] : undecided_)
            if (const auto* session = now.find(end.first, *end.second);
                session && traffic.contains(flow) &&
                session->established() != traffic.at(flow).is_delivered())
                lagging.push_back(end);
        return lagging;
    }

    Task<> settle_sessions(const std::vector<SessionEnd>& ends) {
        const auto settle = [this](const SessionEnd& end) {
            undecided_.erase(end);
            return reset_session(bed_.lab, end.first, *end.second);
        };
        co_await process::for_each(ends, settle);
    }

    Task<> read_kernels(diff::Snapshot& snapshot) {
        auto reading = co_await read_kernel_tables(bed_.lab, snapshot);
        require_readable(reading.state);
        for (auto& [name, node] : reading.state.nodes)
            (snapshot.routers.contains(name) ? snapshot.routers : snapshot.hosts).at(name).kernel_routing =
                std::move(node.kernel_routing);
        std::ranges::move(reading.evidence, std::back_inserter(bed_.evidence));
    }

    TestBed& bed_;
    const net::LabState& healthy_;
    const std::vector<topology::Endpoint>& cuts_;
    diff::TrafficPlan plan_;
    std::unique_ptr<Fault> fault_;
    std::map<SessionEnd, net::Flow> undecided_;
};

} // namespace

Task<> observe_failure(TestBed& bed, const std::vector<topology::Endpoint>& cuts, diff::TrafficPlan plan,
                       diff::Snapshot& snapshot) {
    FailureWatch watch(bed, cuts, std::move(plan));
    co_await watch.observe(snapshot);
}

} // namespace netdryrun::workflow
