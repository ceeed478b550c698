#include "netdryrun/check/check.hpp"

#include <random>

namespace netdryrun::check {
namespace {

/// One sample: find the target's nodes, listen there, connect, and stop listening.
class ConnectSteps {
public:
    ConnectSteps(Subject subject, ConnectGoal goal) : subject_(std::move(subject)), goal_(std::move(goal)) {}

    // IPv6 has a flow label for that.
    net::Questions spread_flows() const {
        net::Questions questions;
        for (const auto& router :
             flows() > 1 && !goal_.service.address.is_v6 ? subject_.map->linux_routers() : Strings())
            questions.push_back({router, net::SpreadQuery()});
        return questions;
    }

    net::Questions next(const net::LabState& state) const {
        net::Questions questions;
        const auto owners = subject_.map->owners_of(goal_.service.address, state, questions);
        if (!owners || (owners->empty() && needs_listener()))
            return questions;
        const auto& listener = owners->empty() ? std::nullopt : state.of(owners->front()).listener;
        const auto token = listener ? listener->token : fmt::format("{:08x}", std::random_device()());
        if ((listener || owners->empty()) && !state.of(subject_.node).connection)
            return {{subject_.node, net::ConnectQuery{goal_.vrf, goal_.service, token, flows()}}};
        for (const auto& owner : *owners) {
            if (!listener)
                questions.push_back({owner, net::ListenQuery{goal_.service, token}});
            else if (!state.of(owner).has_heard)
                questions.push_back({owner, net::HeardQuery{goal_.service, token}});
        }
        return questions;
    }

    Finding evaluate(const net::LabState& state) const {
        const auto& connection = state.of(subject_.node).connection;
        if (!connection)
            return {false, fmt::format("no node has the address {}, so nothing can listen there",
                                       goal_.service.address.str())};
        std::string listeners;
        Strings on_one_path;
        bool has_arrived = false;
        for (const auto& [name, node] : state.nodes) {
            has_arrived |= node.has_heard == true;
            if (node.ignores_ports)
                on_one_path.push_back(name);
            if (node.listener)
                listeners = fmt::format("; {} listened on {}",
                                        node.listener->is_ours ? "netdryrun" : "a program", name);
        }
        if (has_arrived && !connection->is_made)
            return {false, "the datagram arrived, but the answer did not come back" + listeners};

        const auto success = goal_.service.protocol == "tcp" ? "connected" : "answered";
        Finding finding{connection->is_made == goal_.succeeds,
                        (connection->is_made ? success : connection->failure) + listeners};
        if (state.of(subject_.node).listener)
            finding.warning = own_target_warning(goal_.service.address);
        else if (finding.passed && !connection->was_tried)
            finding.warning = {
                "filter_not_reached", "",
                fmt::format("no route leads to {}, so no filter was tested", goal_.service.address.str())};
        else if (finding.passed && !on_one_path.empty())
            finding.warning = {
                "one_path_tried", "",
                fmt::format("only one of several equal-cost paths may have been tried: give {} the sysctl "
                            "net.ipv4.fib_multipath_hash_policy: 1",
                            join_some(on_one_path))};
        return finding;
    }

private:
    // A port is blocked only if it is on every equal-cost path. One that is open may have a server behind it
    // that takes no crowd.
    std::size_t flows() const { return goal_.succeeds ? 1 : 16; }

    // An address that is nobody's may be translated, but only a TCP handshake can show what is behind it.
    bool needs_listener() const { return !goal_.succeeds || goal_.service.protocol != "tcp"; }

    Subject subject_;
    ConnectGoal goal_;
};

Expectation read_connect(input::Fields& fields, const Subject& subject) {
    fields.require({"target", "port"});
    const auto target = read_routable_target(fields);
    const auto port = fields.number("port", UINT16_MAX);
    if (port == 0U)
        fields.reject("port", "'port' must be from 1 to {}", UINT16_MAX);
    const net::Service service{fields.choice("protocol", {"tcp", "udp"}).value_or("tcp"), target,
                               static_cast<std::uint16_t>(port.value_or(0))};
    const auto expect = fields.choice("expect", {"success", "failure"}).value_or("success");
    const ConnectGoal goal{subject.vrf, service, expect == "success"};
    const ConnectSteps steps(subject, goal);
    return {.description = fmt::format("connect to {} {} port {}{} expects {}", target.str(),
                                       service.protocol, service.port, net::in_vrf(subject.vrf), expect),
            .goal = goal,
            .timing = goal.succeeds ? Timing::positive : Timing::hold,
            .questions = steps.spread_flows(),
            .follow_up = [=](const net::LabState& state) { return steps.next(state); },
            .may_ask = {{subject.node, net::ConnectQuery()}},
            .evaluate = [=](const net::LabState& state) { return steps.evaluate(state); }};
}

} // namespace

const CheckType connect{
    "connect",
    "Packet filters let a TCP or UDP port be reached, or do not. netdryrun listens if nothing does.", false,
    read_connect};

} // namespace netdryrun::check
