#include "netdryrun/check/check.hpp"

namespace netdryrun::check {
namespace {

std::string describe_vteps(const std::set<net::Address>& vteps) {
    Strings names;
    std::ranges::transform(vteps, std::back_inserter(names), &net::Address::str);
    return names.empty() ? "no remote VTEPs" : "remote VTEPs " + join_some(names, 6);
}

Finding evaluate_vni(const EvpnGoal& goal, const net::NodeState& node) {
    if (!node.vnis.contains(goal.vni))
        return {false, fmt::format("EVPN knows no VNI {}", goal.vni)};
    const auto& vni = node.vnis.at(goal.vni);
    if (!vni.down_because.empty())
        return {false, "the VNI is not up: " + vni.down_because};
    const auto& wanted = goal.remote_vteps.value_or(vni.remote_vteps);
    Strings differences;
    for (const auto& vtep : wanted)
        if (!vni.remote_vteps.contains(vtep))
            differences.push_back(vtep.str() + " is missing");
    for (const auto& vtep : vni.remote_vteps)
        if (!wanted.contains(vtep))
            differences.push_back(vtep.str() + " is unexpected");
    return {differences.empty(), fmt::format("up, with {}{}{}", describe_vteps(vni.remote_vteps),
                                             differences.empty() ? "" : "; ", join_some(differences))};
}

Expectation read_evpn(input::Fields& fields, const Subject& subject) {
    constexpr std::uint64_t largest_vni = 0xffffff;
    fields.require({"vni"});
    const auto vni = fields.number("vni", largest_vni);
    if (vni == 0U)
        fields.reject("vni", "'vni' must be from 1 to {}", largest_vni);
    if (fields.has("vrf"))
        fields.reject("vrf", "a VNI is the same in every VRF; drop 'vrf'");
    EvpnGoal goal{vni.value_or(0), {}};
    if (const auto vteps = fields.exact_texts("remote_vteps", input::as_address)) {
        goal.remote_vteps.emplace();
        for (const auto& text : *vteps)
            goal.remote_vteps->insert(net::Address::parse(text).value());
    }
    return {.description =
                fmt::format("VNI {} {}", goal.vni,
                            goal.remote_vteps ? "has " + describe_vteps(*goal.remote_vteps) : "is up"),
            .goal = goal,
            .timing = !goal.remote_vteps           ? Timing::positive
                      : goal.remote_vteps->empty() ? Timing::hold
                                                   : Timing::enter_hold,
            .questions = {{subject.node, net::VniQuery{goal.vni}}},
            .evaluate = [goal, node = subject.node](const net::LabState& state) {
                return evaluate_vni(goal, state.of(node));
            }};
}

} // namespace

const CheckType evpn{"evpn", "A VNI is up, with exactly the given remote VTEPs.", true, read_evpn};

} // namespace netdryrun::check
