// From an address that cannot be reached to the route that is missing or wrong.
#include "netdryrun/explain/delivery.hpp"
#include "netdryrun/explain/missing_route.hpp"

namespace netdryrun::explain {
namespace {

net::Prefix subnet_of(const Survey& survey, const net::Address& address) {
    std::optional<net::Prefix> longest;
    for (const auto& node : survey.routers())
        for (const auto& place : survey.places(node))
            for (const auto& assignment : survey.addresses(place))
                if (assignment.network.contains(address) &&
                    (!longest || assignment.network.length() > longest->length()))
                    longest = assignment.network;
    return longest.value_or(net::Prefix(address, address.bits()));
}

// A check wants one, or a neighbor makes one up, or lets that through and not the prefix itself.
bool expects_default(Inquiry& inquiry, const Speaker& speaker, const net::Prefix& prefix) {
    const net::Prefix everything(prefix.address(), 0);
    const auto family = net::family_of(prefix);
    const auto is_denied = [&](const End& sender, const net::Prefix& each, const net::Path* path) {
        auto route = announcement_of(each, path ? *path : net::Path());
        return std::ranges::any_of(screen(inquiry.survey, sender, false, route),
                                   [](const Screening& screening) { return screening.ruling.denies(); });
    };
    return std::ranges::any_of(inquiry.witnesses(everything),
                               [&](const Witness& witness) {
                                   return witness.check->node == speaker.node && witness.prefix_wanted(true);
                               }) ||
           std::ranges::any_of(inquiry.survey.peerings(speaker.node), [&](const Peering& peering) {
               return peering.far.family(family).find(net::Setting::originates_default) ||
                      (is_denied(peering.far, prefix, inquiry.best_path(peering.far, prefix)) &&
                       !is_denied(peering.far, everything, nullptr));
           });
}

} // namespace

// Within an AS that is the address's own subnet. Beyond it, it is the widest prefix that another AS
// announces.
net::Prefix prefix_for(const Survey& survey, const std::string& node, const net::Address& address) {
    const auto subnet = subnet_of(survey, address);
    std::vector<net::Prefix> own, foreign;
    for (const auto& speaker : speakers(survey))
        for (const auto& origination :
             or_empty(bgp_of(survey, speaker).families, net::family_of(subnet)).originations)
            if (origination.prefix.length() > 0 && origination.prefix.length() <= subnet.length() &&
                origination.prefix.contains(address))
                (bgp_of(survey, speaker).line.value == bgp_of(survey, {node}).line.value ? own : foreign)
                    .push_back(origination.prefix);
    if (!own.empty()) // Then only a customer's part of that is wanted from outside.
        std::erase_if(foreign, [&](const net::Prefix& each) {
            return each.length() <= std::ranges::min(own, {}, &net::Prefix::length).length();
        });
    return foreign.empty() ? subnet : std::ranges::min(foreign, {}, &net::Prefix::length);
}

Cause why_no_route_to(Inquiry& inquiry, const Speaker& speaker, const net::Address& address) {
    const auto prefix = prefix_for(inquiry.survey, speaker.node, address);
    if (const net::Prefix everything(address, 0);
        expects_default(inquiry, speaker, prefix) && !inquiry.active_route(speaker, everything))
        return why_route_is_missing(inquiry, speaker, everything).after("it has no default route");
    return why_route_is_missing(inquiry, speaker, prefix);
}

std::optional<Cause> overriding_static_route(Inquiry& inquiry, const Strings& nodes,
                                             const net::Address& address) {
    std::vector<Cause> causes;
    for (const auto& node : nodes) {
        const auto* route = static_route_to(inquiry.survey, {node}, address);
        const auto meant = prefix_for(inquiry.survey, node, address);
        if (!route || route->prefix.length() < meant.length())
            continue;
        const auto* active = inquiry.active_route({node}, route->prefix);
        const auto is_learned = [](const net::Route& each) {
            return net::is_learned(each.protocol) || each.protocol == "connected";
        };
        if (active && active->protocol == "static" &&
            (std::ranges::any_of(inquiry.routes({node}, meant), is_learned) ||
             (discards(*active) && route->prefix.length() >= subnet_of(inquiry.survey, address).length())))
            causes.push_back(
                blame(node, &route->line, "{} has the static route '{}'", node, route->line.text));
    }
    return causes.empty() ? std::nullopt : std::optional(agreed(causes));
}

} // namespace netdryrun::explain
