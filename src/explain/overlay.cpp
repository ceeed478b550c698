#include "netdryrun/explain/overlay.hpp"

#include "netdryrun/explain/evpn.hpp"

namespace netdryrun::explain {
namespace {

Cause why_not_bridged(Inquiry& inquiry, const Place& place) {
    const auto& survey = inquiry.survey;
    const auto* port = survey.topology().far_end(place.first, place.second);
    if (!port || !survey.is_router(port->node) || !survey.addresses({port->node, port->interface}).empty())
        return dead_end("{} is on no link or tunnel that leads there", name_of(place));
    inquiry.cite_kernel(port->node);
    const auto& bridge = or_empty(survey.of(port->node).ports, port->interface).joined_to;
    return blame(
        port->node,
        survey.command_with(port->node, {port->interface, bridge.empty() ? port->interface : bridge}),
        "{} is in no bridge that has a VXLAN device", port->str());
}

// The VNIs that two leaves are meant to share for a subnet, by the best of the signs that there are.
std::vector<Choice> vnis_meant(const Inquiry& inquiry, const Place& host, const Place& near,
                               const Place& far) {
    const auto& survey = inquiry.survey;
    std::vector<Choice> meant;
    bool has_tenants = false;
    for (const auto& witness : inquiry.witnesses()) {
        const auto* ping = witness.goal<check::PingGoal>();
        const auto* goal = witness.goal<check::EvpnGoal>();
        has_tenants |= ping && !ping->succeeds;
        for (const auto& [own, other] : {std::tie(near, far), std::tie(far, near)})
            if (const auto& source = tunnel_at(survey, other).source;
                goal && !witness.has_passed && witness.check->node == own.first &&
                goal->vni == tunnel_at(survey, own).vni && goal->remote_vteps && source &&
                goal->remote_vteps->contains(*source))
                meant.push_back({"", std::to_string(goal->vni)});
    }
    // A leaf has the other's VNI, and no port in it.
    for (const auto& [own, other] : {std::tie(near, far), std::tie(far, near)})
        if (const auto spare = tunnel_of(survey, own.first, tunnel_at(survey, other).vni);
            spare && meant.empty() && survey.neighbors(*spare).empty())
            meant.push_back({"", std::to_string(tunnel_at(survey, other).vni)});
    if (!meant.empty() || has_tenants || survey.addresses(host).empty())
        return meant;
    for (const auto& node : survey.topology().nodes)
        if (const auto place = survey.facing(node.name, survey.addresses(host).front().address))
            if (const auto tunnel = tunnel_behind(survey, *place); tunnel && tunnel != near && tunnel != far)
                meant.push_back({"", std::to_string(tunnel_at(survey, *tunnel).vni)});
    for (const auto& tunnel : meant.empty() ? std::vector{near, far} : std::vector<Place>())
        if (const auto vni = std::to_string(tunnel_at(survey, tunnel).vni);
            near.second.ends_with(vni) && far.second.ends_with(vni))
            meant.push_back({"", vni});
    return meant;
}

Cause why_vnis_differ(Inquiry& inquiry, const Place& from, const Place& near, const Place& to,
                      const Place& far) {
    const auto choice = [&](const Place& tunnel) {
        return tunnel_choice(inquiry.survey, tunnel, tunnel_at(inquiry.survey, tunnel).vni);
    };
    inquiry.ask_together(Strings{near.first, far.first},
                         [&](const std::string& node) { inquiry.cite_kernel(node); });
    return disagreement(
        fmt::format("the VNI for {} and {}", std::min(from.first, to.first), std::max(from.first, to.first)),
        choice(near), choice(far), vnis_meant(inquiry, from, near, far));
}

std::optional<Cause> tunnel_fault(Inquiry& inquiry, const Place& near, const Place& far,
                                  std::vector<Delivery::Step>& steps) {
    constexpr std::uint64_t vxlan_overhead = 50;
    const auto& survey = inquiry.survey;
    const auto &own = tunnel_at(survey, near), &other = tunnel_at(survey, far);
    const auto runs_evpn = [&](const Place& leaf) {
        return bgp_of(survey, {leaf.first}).families.contains("evpn");
    };
    if (!other.source)
        return dead_end("{} has no source address", name_of(far));
    if (runs_evpn(near) || runs_evpn(far))
        if (const auto* vni = inquiry.vni(near.first, own.vni);
            !vni || !vni->remote_vteps.contains(*other.source) || leaf_fault(inquiry, near.first, own.vni) ||
            leaf_fault(inquiry, far.first, own.vni))
            return why_vtep_is_unknown(inquiry, near.first, far.first, own.vni);
    if (own.port != other.port) {
        std::vector<Choice> rest{{"", "4789"}};
        return disagreement(fmt::format("the UDP port of VNI {}", own.vni),
                            tunnel_choice(survey, near, own.port), tunnel_choice(survey, far, other.port),
                            rest);
    }
    const auto underlay =
        follow_packet(inquiry, {near.first}, {.target = *other.source, .source = own.source});
    if (underlay.loss)
        return underlay.loss->after("the tunnel from {} to {} is broken", near.first, far.first);
    for (const auto& step : underlay.steps)
        steps.push_back({step.from, step.to, vxlan_overhead});
    return filter_fault(inquiry, underlay.nodes(), {"udp", own.source, other.source, own.port});
}

} // namespace

std::optional<Cause> cross_overlay(Inquiry& inquiry, const Place& from, const Place& to,
                                   std::vector<Delivery::Step>& steps) {
    const auto& survey = inquiry.survey;
    if (auto fault = link_fault(inquiry, to))
        return fault;
    const auto near = tunnel_behind(survey, from), far = tunnel_behind(survey, to);
    if (!near || !far)
        return why_not_bridged(inquiry, near ? to : from);
    if (tunnel_at(survey, *near).vni != tunnel_at(survey, *far).vni)
        return why_vnis_differ(inquiry, from, *near, to, *far);
    steps.push_back({from, *near});
    auto fault = inquiry.once(fmt::format("the tunnel from {} to {}", name_of(*near), name_of(*far)),
                              [&] { return tunnel_fault(inquiry, *near, *far, steps).value_or(Cause()); });
    steps.push_back({to, to});
    return fault.is_established() || !fault.trail.empty() ? std::optional(fault) : std::nullopt;
}

} // namespace netdryrun::explain
