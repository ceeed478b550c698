#include "netdryrun/explain/origin.hpp"

#include "netdryrun/explain/igp.hpp"
#include "netdryrun/explain/link.hpp"
#include "netdryrun/explain/missing_route.hpp"
#include "netdryrun/explain/policy.hpp"

namespace netdryrun::explain {
namespace {

using OriginKind = net::Origination::Kind;

const net::Originations& bgp_originations(const Survey& survey, const Speaker& speaker,
                                          const net::Prefix& prefix) {
    return or_empty(bgp_of(survey, speaker).families, net::family_of(prefix)).originations;
}

Cause why_aggregate_is_empty(Inquiry& inquiry, const Speaker& speaker, const net::Origination& aggregate) {
    const auto& prefix = aggregate.prefix;
    for (const auto& other : speakers(inquiry.survey))
        for (const auto& part : bgp_originations(inquiry.survey, other, prefix))
            if (part.kind == OriginKind::network && part.prefix.length() > prefix.length() &&
                prefix.contains(part.prefix.address()))
                return why_bgp_path_is_missing(inquiry, speaker, part.prefix)
                    .after("{} has no part of its aggregate, such as {}", speaker.node, part.prefix.str());
    return blame(speaker.node, &aggregate.line, "{} has no more specific route in BGP for its aggregate {}",
                 speaker.node, prefix.str());
}

// For a line that names the prefix, or that redistributes the protocol which carries it.
std::optional<Cause> why_line_is_idle(Inquiry& inquiry, const Speaker& speaker,
                                      const net::Origination& origination, const net::Prefix& prefix) {
    const auto& survey = inquiry.survey;
    const bool is_redistribution = origination.kind == OriginKind::redistribution;
    if (is_redistribution ? igp_sources(survey, origination.line.value, prefix).empty() ||
                                !survey.config(speaker.node).igps.contains(origination.line.value)
                          : origination.prefix != prefix)
        return std::nullopt;
    if (origination.kind == OriginKind::aggregate)
        return why_aggregate_is_empty(inquiry, speaker, origination);
    if (inquiry.active_route(speaker, prefix))
        return origination_fault(survey, speaker.node, origination, prefix);
    for (const auto& protocol : igps_of(survey, speaker.node, prefix.is_v6()))
        if (!igp_sources(survey, protocol, prefix).empty())
            return why_route_is_missing(inquiry, speaker, prefix, protocol)
                .after("{} announces it only while it has a route to it", speaker.node);
    for (const auto& holding : holdings(survey, prefix))
        if (auto fault = holding.node == speaker.node && !holding.interface.empty()
                             ? link_fault(inquiry, {holding.node, holding.interface})
                             : std::nullopt)
            return fault;
    return blame(speaker.node, &origination.line,
                 "{} has no route of its own to exactly {}, and so does not announce it", speaker.node,
                 prefix.str());
}

// Most likely a slip for the prefix: the same address with another length.
const net::ConfigLine* near_miss(const net::Originations& originations, const net::Prefix& prefix) {
    for (const auto& origination : originations)
        if (origination.kind == OriginKind::network && origination.prefix.address() == prefix.address())
            return &origination.line;
    return nullptr;
}

Cause why_holder_is_silent(Inquiry& inquiry, const std::string& protocol, const Holding& holding,
                           const net::Prefix& prefix) {
    const auto& survey = inquiry.survey;
    const auto& node = holding.node;
    if (const auto fault =
            holding.interface.empty() ? std::nullopt : link_fault(inquiry, {node, holding.interface}))
        return *fault;
    const auto& originations = protocol == "BGP" ? bgp_originations(survey, {node}, prefix)
                                                 : or_empty(survey.config(node).igps, protocol).originations;
    if (const auto* redistribution = redistribution_of(originations, holding.protocol())) {
        if (const auto fault = origination_fault(survey, node, *redistribution, prefix))
            return *fault;
        if (!inquiry.active_route({node}, prefix))
            return blame(node, holding.line, "{}'s own route to {} is not active", node, prefix.str());
        return blame(node, &redistribution->line, "{} redistributes {} routes into {}, but not this one",
                     node, holding.protocol(), protocol);
    }
    const auto* slip = near_miss(originations, prefix);
    return blame(node, slip ? slip : holding.line, "{} has {} {}, and nothing there puts it into {}", node,
                 prefix.str(), holding.interface.empty() ? "as a static route" : "on " + holding.interface,
                 protocol);
}

Cause why_nobody_has(const Survey& survey, const net::Prefix& prefix) {
    if (!survey.unreadable().empty())
        return dead_end("no router that can be read has it; {} cannot", survey.unreadable().begin()->first);
    if (const auto node = router_with_id(survey, prefix.address());
        !node.empty() && prefix.length() == prefix.address().bits())
        return blame(node, nullptr, "{} has no interface with {}, which is its router ID", node,
                     prefix.str());
    std::vector<Cause> causes{
        dead_end("no router has it on an interface, as a static route or in a network statement")};
    for (const auto& node : prefix.length() > 0 ? survey.routers() : Strings())
        for (const auto& place : survey.places(node))
            for (const auto& [address, network] : survey.addresses(place))
                if (prefix.contains(address) &&
                    std::abs(network.length() - prefix.length()) < prefix.address().bits() / 4)
                    causes.push_back(blame(node, survey.address_line(place, address), "{} has {}, not {}",
                                           name_of(place), network.str(), prefix.str()));
    return agreed(causes);
}

} // namespace

std::vector<Holding> holdings(const Survey& survey, const net::Prefix& prefix) {
    std::vector<Holding> found;
    for (const auto& node : survey.routers()) {
        for (const auto& place : survey.places(node))
            for (const auto& [address, network] : survey.addresses(place))
                if (network == prefix ||
                    (place.second == "lo" && net::Prefix(address, address.bits()) == prefix))
                    found.push_back({node, place.second, survey.address_line(place, address)});
        for (const auto& route : survey.config(node).static_routes)
            if (route.prefix == prefix)
                found.push_back({node, "", &route.line});
    }
    return found;
}

const net::Origination* redistribution_of(const net::Originations& originations,
                                          const std::string& protocol) {
    const auto found = std::ranges::find_if(originations, [&](const net::Origination& origination) {
        return origination.kind == OriginKind::redistribution && origination.line.value == protocol;
    });
    return found == originations.end() ? nullptr : &*found;
}

std::optional<Cause> origination_fault(const Survey& survey, const std::string& node,
                                       const net::Origination& origination, const net::Prefix& prefix) {
    if (origination.route_map.empty())
        return std::nullopt;
    Announcement route{net::family_of(prefix), prefix};
    const auto ruling =
        apply_policy(survey.config(node).policies, {.name = origination.route_map}, origination.line, route);
    if (!ruling.denies())
        return std::nullopt;
    return blame(node, ruling.line, "{} denies routes in '{}': {}", node, origination.line.text,
                 ruling.reason);
}

const net::Origination* origination_of(Inquiry& inquiry, const Speaker& speaker, const net::Prefix& prefix) {
    const auto& originations = bgp_originations(inquiry.survey, speaker, prefix);
    for (const auto& origination : originations)
        if (origination.kind != OriginKind::redistribution && origination.prefix == prefix)
            return &origination;
    const auto* route = inquiry.active_route(speaker, prefix);
    return route ? redistribution_of(originations, route->protocol) : nullptr;
}

Cause why_not_announced(Inquiry& inquiry, const std::string& protocol, const net::Prefix& prefix) {
    const auto& survey = inquiry.survey;
    std::vector<Cause> causes;
    for (const auto& speaker : protocol == "BGP" ? speakers(survey) : std::vector<Speaker>())
        for (const auto& origination : bgp_originations(survey, speaker, prefix))
            if (const auto cause = why_line_is_idle(inquiry, speaker, origination, prefix))
                causes.push_back(*cause);
    const auto all = holdings(survey, prefix);
    // A static route towards a neighbor that has the prefix itself is no claim to it.
    for (const auto* kind : {"connected", "static"}) {
        const bool is_settled = !causes.empty();
        for (const auto& holding : all) {
            const auto& config = survey.config(holding.node);
            if (!is_settled && holding.protocol() == kind &&
                (protocol == "BGP" ? !config.bgp.empty() : config.igps.contains(protocol)))
                causes.push_back(why_holder_is_silent(inquiry, protocol, holding, prefix));
        }
    }
    if (causes.empty())
        causes.push_back(all.empty()
                             ? why_nobody_has(survey, prefix)
                             : dead_end("{} has it, but does not run {}", all.front().node, protocol));
    return agreed(causes).after("no router has it in {}", protocol);
}

} // namespace netdryrun::explain
