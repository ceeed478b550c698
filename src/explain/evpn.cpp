#include "netdryrun/explain/evpn.hpp"

#include "netdryrun/explain/delivery.hpp"
#include "netdryrun/explain/missing_route.hpp"

namespace netdryrun::explain {
namespace {

using net::Setting;

constexpr const char* evpn = "evpn";

std::optional<Cause> route_target_fault(const Survey& survey, const std::string& from, const std::string& to,
                                        std::uint64_t vni) {
    const auto choice = [&](const std::string& node, Setting setting) {
        const auto* line = or_empty(bgp_of(survey, {node}).vnis, vni).find(setting);
        // An automatic target is the AS and the VNI, and is imported whatever the AS.
        return Choice{node, line ? line->value : "automatic", line};
    };
    const auto sent = choice(from, Setting::export_targets), taken = choice(to, Setting::import_targets);
    if (sent.value == taken.value || (!taken.line && sent.value.ends_with(fmt::format(":{}", vni))))
        return std::nullopt;
    std::vector<Choice> rest{choice(from, Setting::import_targets), choice(to, Setting::export_targets)};
    for (const auto& place : tunnels(survey))
        if (place.first != from && place.first != to && tunnel_at(survey, place).vni == vni)
            rest.push_back(choice(place.first, Setting::import_targets));
    if (rest.size() == 2)
        rest.push_back({"", "automatic"});
    if (!sent.line && !taken.line)
        return std::nullopt;
    return disagreement(fmt::format("the route target of VNI {}", vni), sent, taken, rest);
}

// Follows a leaf's routes over the sessions that are seen to carry EVPN routes, to where the model stops
// them.
std::optional<Cause> evpn_standstill(Inquiry& inquiry, const std::string& from, const std::string& to) {
    const auto& survey = inquiry.survey;
    struct Arrival {
        std::string node;
        std::optional<Peering> learned;
        Announcement route;
    };
    std::vector<Arrival> arrivals{{from, std::nullopt, {evpn}}};
    std::vector<std::pair<Standstill, Announcement>> stopped;
    const auto has_arrived = [&](const Speaker& speaker) {
        return std::ranges::find(arrivals, speaker.node, &Arrival::node) != arrivals.end();
    };
    for (std::size_t i = 0; i < arrivals.size(); ++i) {
        for (const auto& peering : survey.peerings(arrivals[i].node)) {
            if (has_arrived(peering.far) || !is_meant_for(survey, peering, evpn))
                continue;
            auto route = arrivals[i].route;
            const auto obstacle = modelled_obstacle(
                inquiry, peering, arrivals[i].learned ? &*arrivals[i].learned : nullptr, route);
            if (obstacle)
                stopped.push_back({{peering, *obstacle}, route});
            else
                arrivals.push_back({peering.far.node, peering.reversed(), route});
        }
    }
    std::vector<Standstill> found;
    for (auto& [standstill, route] : stopped)
        if (const auto remainder =
                has_arrived(standstill.peering.far)
                    ? std::nullopt
                    : remainder_after(inquiry, standstill.peering, route, {to}, has_arrived))
            found.push_back({standstill.peering, standstill.obstacle, *remainder});
    std::vector<Cause> causes;
    for (const auto& [peering, obstacle, remainder] : likeliest(found))
        causes.push_back(obstacle.is_as_loop
                             ? why_as_is_shared(survey, peering, from, evpn).after("{}", obstacle.cause.text)
                             : obstacle.cause);
    if (!causes.empty() || has_arrived({to}))
        return causes.empty() ? std::nullopt : std::optional(agreed(causes));
    return dead_end("no session that carries EVPN leads from {} to {}", from, to);
}

// When nothing else is in the way, what is left is a policy that the model cannot decide.
std::optional<Cause> undecided_filter(const Survey& survey) {
    std::vector<Cause> causes;
    for (const auto& node : survey.routers()) {
        for (const auto& peering : survey.peerings(node)) {
            for (const bool is_inbound : {false, true}) {
                Announcement route{evpn};
                for (const auto& screening : peering.is_up() ? screen(survey, peering.near, is_inbound, route)
                                                             : std::vector<Screening>())
                    if (screening.ruling.verdict == Ruling::Verdict::unknown)
                        causes.push_back(blame(node, screening.ruling.line,
                                               "{} filters EVPN routes by its {}", node,
                                               screening.policy.str()));
            }
        }
    }
    return causes.empty() ? std::nullopt : std::optional(agreed(causes));
}

} // namespace

std::optional<Cause> leaf_fault(Inquiry& inquiry, const std::string& node, std::uint64_t vni) {
    const auto& survey = inquiry.survey;
    const auto place = tunnel_of(survey, node, vni);
    inquiry.cite_kernel(node);
    if (!place && inquiry.vni(node, vni))
        return dead_end("{} does not list the details of its VXLAN devices", node);
    if (!place) {
        const net::ConfigLine* line = nullptr;
        for (const auto& other : tunnels(survey))
            if (other.first == node && contains(other.second, std::to_string(vni)))
                line = tunnel_choice(survey, other, tunnel_at(survey, other).vni).line;
        return blame(node, line, "{} has no VXLAN device with VNI {}", node, vni);
    }
    const auto& bridge = or_empty(survey.of(node).ports, place->second).joined_to;
    if (bridge.empty())
        return blame(node, tunnel_choice(survey, *place, vni).line, "{} is in no bridge", name_of(*place));
    for (const auto& device : {*place, Place{node, bridge}})
        if (auto fault = link_fault(inquiry, device))
            return fault;
    if (const auto& source = tunnel_at(survey, *place).source; source && !survey.owns(node, *source))
        return blame(node, tunnel_command(survey, *place, source->str()),
                     "{} has the source {}, which is not an address of {}", name_of(*place), source->str(),
                     node);
    const auto& bgp = bgp_of(survey, {node});
    if (!or_empty(bgp.families, evpn).settings.find(Setting::advertises_vnis))
        return blame(node, &bgp.line, "{} does not advertise its VNIs", node);
    return std::nullopt;
}

Cause why_vtep_is_unknown(Inquiry& inquiry, const std::string& node, const std::string& remote,
                          std::uint64_t vni) {
    const auto& survey = inquiry.survey;
    auto cause = leaf_fault(inquiry, node, vni);
    cause = cause ? cause : leaf_fault(inquiry, remote, vni);
    cause = cause ? cause : evpn_standstill(inquiry, remote, node);
    cause = cause ? cause : route_target_fault(survey, remote, node, vni);
    if (const auto place = tunnel_of(survey, remote, vni); !cause && tunnel_at(survey, *place).source)
        cause = follow_packet(inquiry, {node}, {.target = *tunnel_at(survey, *place).source}).loss;
    cause = cause ? cause : undecided_filter(survey);
    return cause.value_or(dead_end("nothing is seen to stop its routes"))
        .after("{} does not know {} in VNI {}", node, remote, vni);
}

Cause why_vni_differs(Inquiry& inquiry, const std::string& node, const check::EvpnGoal& goal) {
    const auto& survey = inquiry.survey;
    if (const auto fault = leaf_fault(inquiry, node, goal.vni))
        return *fault;
    const auto* vni = inquiry.vni(node, goal.vni);
    if (!vni || !goal.remote_vteps)
        return dead_end("{} has the VXLAN device, in a bridge, and advertises it", node);
    for (const auto& address : *goal.remote_vteps) {
        if (vni->remote_vteps.contains(address))
            continue;
        const auto remote = survey.owners(address).empty() ? router_with_id(survey, address)
                                                           : survey.owners(address).front().first;
        if (!survey.is_router(remote))
            return dead_end("no router that can be read has {}", address.str());
        if (const auto place = tunnel_of(survey, remote, goal.vni);
            place && tunnel_at(survey, *place).source != address) {
            const auto source = tunnel_at(survey, *place).source.value_or(net::Address()).str();
            return blame(remote, tunnel_command(survey, *place, source), "{} has the source {}, not {}",
                         name_of(*place), source, address.str());
        }
        return why_vtep_is_unknown(inquiry, node, remote, goal.vni);
    }
    for (const auto& place : tunnels(survey))
        if (const auto& tunnel = tunnel_at(survey, place); tunnel.source && tunnel.vni == goal.vni &&
                                                           vni->remote_vteps.contains(*tunnel.source) &&
                                                           !goal.remote_vteps->contains(*tunnel.source))
            return blame(place.first, tunnel_choice(survey, place, tunnel.vni).line,
                         "{} has a VXLAN device with VNI {}", place.first, tunnel.vni);
    return dead_end("it has every VTEP that is wanted");
}

std::optional<Cause> evpn_shortfall(Inquiry& inquiry, const Peering& peering) {
    const auto& survey = inquiry.survey;
    Announcement route{evpn};
    if (const auto obstacle = modelled_obstacle(inquiry, peering, nullptr, route))
        return obstacle->cause;
    std::vector<Cause> causes;
    for (const auto& place : tunnels(survey)) {
        if (place.first == peering.far.node)
            continue;
        auto cause = leaf_fault(inquiry, place.first, tunnel_at(survey, place).vni);
        if (!cause && place.first != peering.near.node)
            cause = evpn_standstill(inquiry, place.first, peering.near.node);
        if (cause)
            causes.push_back(*cause);
    }
    return causes.empty() ? std::nullopt : std::optional(agreed(causes));
}

} // namespace netdryrun::explain
