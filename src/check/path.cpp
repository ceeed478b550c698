#include "netdryrun/check/check.hpp"
#include "netdryrun/check/trace.hpp"

namespace netdryrun::check {
namespace {

std::string describe_branch(const Strings& nodes) {
    return join(nodes, " > ");
}

Finding evaluate_trace(const ForwardingGoal& goal, const Trace& trace) {
    if (!trace.questions.empty())
        return {false, "the path was not followed to its end"};
    if (trace.fault)
        return {false, fmt::format("{}: {}", describe_branch(trace.fault->branch), trace.fault->what)};
    for (const auto& node : goal.via)
        if (const auto branch = trace.branch_that(false, node); !branch.empty())
            return {false, fmt::format("{} does not pass {}", describe_branch(branch), node)};
    for (const auto& node : goal.avoid)
        if (const auto branch = trace.branch_that(true, node); !branch.empty())
            return {false, fmt::format("{} passes {}", describe_branch(branch), node)};
    for (const auto& node : goal.avoid)
        if (trace.switches.contains(node))
            return {false, node + " bridges it on the way"};
    if (!goal.avoid.empty() && !trace.unknown_segment.empty())
        return {false, fmt::format("it arrives, but the nodes that bridge it {} are not known",
                                   trace.unknown_segment)};

    constexpr std::size_t most_shown = 4;
    const auto branches = trace.branches(most_shown + 1);
    Strings shown;
    for (const auto& branch : branches)
        shown.push_back(shown.size() < most_shown ? describe_branch(branch) : "and more");
    Finding finding{true, join(shown)};
    if (branches.front().size() == 1)
        finding.warning = own_target_warning(goal.target);
    return finding;
}

Expectation read_path(input::Fields& fields, const Subject& subject) {
    fields.require({"target"});
    const auto as_node = [&](const std::string& name) { return subject.map->as_node(name); };
    const ForwardingGoal goal{subject.vrf, read_routable_target(fields), fields.texts("via", as_node),
                              fields.texts("avoid", as_node)};
    for (const auto& node : goal.avoid)
        if (is_in(node, goal.via) || node == subject.node)
            fields.reject("avoid", "{} cannot be avoided: it is {}", node,
                          node == subject.node ? "where the path starts" : "also in 'via'");

    net::Questions of_via;
    for (const auto& node : goal.via)
        of_via.push_back({node, net::ForwardingQuery()});

    const net::Packet packet{goal.vrf, goal.target, {}, ""};
    const auto trace = [=](const net::LabState& state) {
        return Trace(*subject.map, state, subject.node, packet);
    };
    return {.description =
                fmt::format("path to {}{}{}{}", goal.target.str(), net::in_vrf(goal.vrf),
                            goal.via.empty() ? "" : " via " + join(goal.via, " and "),
                            goal.avoid.empty() ? " arrives" : " avoids " + join(goal.avoid, " and ")),
            .goal = goal,
            // A route that comes later can add a branch.
            .timing = goal.via.empty() && goal.avoid.empty() ? Timing::positive : Timing::enter_hold,
            .questions = {{subject.node, net::ForwardingQuery{packet}}},
            .follow_up = [=](const net::LabState& state) { return trace(state).questions; },
            .may_ask = of_via,
            .evaluate = [=](const net::LabState& state) { return evaluate_trace(goal, trace(state)); }};
}

} // namespace

const CheckType path{
    "path", "On every equal-cost branch a packet reaches the target, through some nodes and not others.",
    false, read_path};

} // namespace netdryrun::check
