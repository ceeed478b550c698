#include "netdryrun/check/check.hpp"

namespace netdryrun::check {
namespace {

bool is_at(const net::IgpNeighbor& neighbor, const net::NodeState& node) {
    const auto is_its = [&](const net::Address& address) { return net::owns(node.interfaces, address); };
    const auto id = net::Address::parse(neighbor.id);
    return node.router_names.contains(neighbor.id) || (id && is_its(*id)) ||
           std::ranges::any_of(neighbor.addresses, is_its);
}

class AdjacencyTest {
public:
    AdjacencyTest(Subject subject, AdjacencyGoal goal)
        : subject_(std::move(subject)), goal_(std::move(goal)) {}

    // A neighbor that was mistyped would be down for ever, so the lab must have a router of that name.
    net::Questions follow_up(const net::LabState& state) const {
        net::Questions questions;
        if (!needs_proof_of_neighbor(state))
            return questions;
        for (const auto& node : subject_.map->nodes_answering(net::RouterNamesQuery()))
            if (state.of(node).router_names.empty())
                questions.insert(questions.end(),
                                 {{node, net::RouterNamesQuery()}, {node, net::InterfacesQuery()}});
        return questions;
    }

    Finding evaluate(const net::LabState& state) const {
        const auto& own = state.of(subject_.node);
        if (!goal_.interface.empty() && !own.igp.has_interface)
            return {false,
                    fmt::format("there is no interface {}{}", goal_.interface, net::in_vrf(goal_.vrf))};
        Strings up, down;
        for (const auto* neighbor : matches(state))
            (neighbor->is_up ? up : down)
                .push_back(fmt::format("{}{} is {}", neighbor->id,
                                       neighbor->interface.empty() ? "" : " on " + neighbor->interface,
                                       neighbor->state));
        if (up.empty() && down.empty())
            return evaluate_none(state);
        if (goal_.is_up)
            return {down.empty(), join_some(down.empty() ? up : down)};
        return {up.empty(), up.empty() ? join_some(down) : "unexpectedly up: " + join_some(up)};
    }

private:
    std::vector<const net::IgpNeighbor*> matches(const net::LabState& state) const {
        const auto address = net::Address::parse(goal_.neighbor);
        std::vector<const net::IgpNeighbor*> found;
        for (const auto& neighbor : state.of(subject_.node).igp.neighbors)
            if ((goal_.interface.empty() || neighbor.interface == goal_.interface) &&
                (goal_.neighbor.empty() || neighbor.id == goal_.neighbor ||
                 is_in(address, neighbor.addresses)) &&
                (goal_.peer.empty() || is_at(neighbor, state.of(goal_.peer))))
                found.push_back(&neighbor);
        return found;
    }

    bool needs_proof_of_neighbor(const net::LabState& state) const {
        return !goal_.is_up && !goal_.neighbor.empty() && matches(state).empty();
    }

    Finding evaluate_none(const net::LabState& state) const {
        const auto& neighbors = state.of(subject_.node).igp.neighbors;
        if (!needs_proof_of_neighbor(state)) {
            Strings others;
            for (const auto& neighbor : neighbors)
                others.push_back(neighbor.id +
                                 (neighbor.interface.empty() ? "" : " on " + neighbor.interface));
            return {!goal_.is_up, others.empty() ? fmt::format("no {} neighbors", goal_.protocol)
                                                 : "no such neighbor; it has " + join_some(others)};
        }
        for (const auto& [name, node] : state.nodes) {
            if (name == subject_.node || !is_at({.id = goal_.neighbor}, node))
                continue;
            // The name may be one that the protocol never shows, such as a second loopback's address.
            for (const auto& neighbor : neighbors)
                if (neighbor.is_up && is_at(neighbor, node) && !is_link_address(node) &&
                    (goal_.interface.empty() || neighbor.interface == goal_.interface))
                    return {false, fmt::format("unexpectedly up: {} is {}, which is adjacent as {}",
                                               goal_.neighbor, name, neighbor.id)};
            return {true, fmt::format("{} is no neighbor", name)};
        }
        return {false, fmt::format("no other router of the lab goes by {}; name the interface or the peer",
                                   goal_.neighbor)};
    }

    // Then it names one of several links, or one of several BFD sessions.
    bool is_link_address(const net::NodeState& node) const {
        const auto address = net::Address::parse(goal_.neighbor);
        return address && std::ranges::any_of(node.interfaces, [&](const net::Interface& interface) {
                   return interface.has(*address) &&
                          (!interface.name.starts_with("lo") || goal_.protocol == "bfd") &&
                          (goal_.protocol != "ospf6");
               });
    }

    Subject subject_;
    AdjacencyGoal goal_;
};

std::string as_interface(const std::string& text) {
    if (!is_plain_name(text, "-_./") || text.size() > 64)
        throw Error("'{}' is not an interface's name", text);
    return text;
}

std::string as_igp_neighbor(const std::string& protocol, const std::string& text) {
    const auto address = net::Address::parse(text);
    if (text == "*")
        throw Error("'*' stands for configured BGP sessions; name an interface instead");
    if (protocol == "isis" && !address && is_plain_name(text, "-_."))
        return text;
    if (protocol.starts_with("ospf") && (!address || address->is_v6))
        throw Error("'{}' is not a router ID", text);
    return input::as_address(text);
}

Expectation read_adjacency(input::Fields& fields, const Subject& subject) {
    fields.require({"protocol"});
    AdjacencyGoal goal{subject.vrf, fields.choice("protocol", {"ospf", "ospf6", "isis", "bfd"}).value_or("")};
    goal.interface = fields.text("interface", as_interface).value_or("");
    goal.neighbor =
        fields.text("neighbor", [&](const std::string& text) { return as_igp_neighbor(goal.protocol, text); })
            .value_or("");
    goal.peer = read_peer(fields, subject);
    const auto state = fields.choice("state", {"up", "down"}).value_or("up");
    goal.is_up = state == "up";
    if (!fields.has("interface") && !fields.has("neighbor") && !fields.has("peer"))
        fields.reject("interface", "an adjacency check needs 'interface', 'neighbor' or 'peer'");

    net::Questions questions{{subject.node, net::AdjacencyQuery{goal.vrf, goal.protocol, goal.interface}}};
    if (!goal.peer.empty())
        questions.insert(questions.end(),
                         {{goal.peer, net::RouterNamesQuery()}, {goal.peer, net::InterfacesQuery()}});
    const auto far_end = goal.neighbor + goal.peer;
    const AdjacencyTest test(subject, goal);
    return {.description = fmt::format(
                "{} adjacency{}{}{} is {}", goal.protocol, far_end.empty() ? "" : " to " + far_end,
                goal.interface.empty() ? "" : " on " + goal.interface, net::in_vrf(goal.vrf), state),
            .goal = goal,
            .timing = goal.is_up ? Timing::positive : Timing::hold,
            .questions = questions,
            .follow_up = [=](const net::LabState& seen) { return test.follow_up(seen); },
            .evaluate = [=](const net::LabState& seen) { return test.evaluate(seen); }};
}

} // namespace

const CheckType adjacency{"adjacency", "An OSPF, OSPFv3, IS-IS or BFD neighbor is up, or is not.", true,
                          read_adjacency};

} // namespace netdryrun::check
