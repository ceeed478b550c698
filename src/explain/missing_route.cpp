// Follows a prefix from the routers that have it to one that does not.
#include "netdryrun/explain/missing_route.hpp"

#include "netdryrun/explain/igp.hpp"
#include "netdryrun/explain/link.hpp"
#include "netdryrun/explain/origin.hpp"

namespace netdryrun::explain {
namespace {

using net::Setting;

bool offers_default(const Peering& peering, const net::Prefix& prefix) {
    return prefix.length() == 0 &&
           peering.near.family(net::family_of(prefix)).find(Setting::originates_default);
}

std::vector<Speaker> holders_of(Inquiry& inquiry, const net::Prefix& prefix) {
    auto holders = speakers(inquiry.survey);
    inquiry.ask_together(holders, [&](const Speaker& speaker) { inquiry.paths(speaker, prefix); });
    std::erase_if(holders, [&](const Speaker& speaker) { return !inquiry.best_path(speaker, prefix); });
    return holders;
}

// No default route leads towards the speaker. Its neighbor may be meant to make one up, or to have one from
// a neighbor of its own AS.
Cause why_no_default_is_offered(Inquiry& inquiry, const Speaker& speaker, const net::Prefix& prefix) {
    const auto& survey = inquiry.survey;
    const auto family = net::family_of(prefix);
    std::vector<Cause> causes{why_not_announced(inquiry, "BGP", prefix)};
    if (causes.front().is_established())
        return causes.front();
    const auto add_upstreams_of = [&](const std::string& as) {
        Strings found;
        for (const auto& member : speakers(survey)) {
            for (const auto& back : survey.peerings(member.node)) {
                Announcement route{family, prefix, "", std::nullopt};
                if (!back.is_up() || back.is_internal() || back.near.as() != as ||
                    back.far.node == speaker.node || !is_meant_for(survey, back, family) ||
                    receive(survey, back.reversed(), route).obstacle)
                    continue;
                causes.push_back(blame(back.far.node, back.far.line(),
                                       "{} originates no default route for {}", back.far.node,
                                       back.near.node));
                found.push_back(back.far.as());
            }
        }
        return found;
    };
    for (const auto& as : add_upstreams_of(bgp_of(survey, speaker).line.value)) {
        const auto makes_one_up = [&](const Speaker& member) {
            return bgp_of(survey, member).line.value == as &&
                   std::ranges::any_of(survey.peerings(member.node),
                                       [&](const Peering& each) { return offers_default(each, prefix); });
        };
        if (std::ranges::none_of(speakers(survey), makes_one_up))
            add_upstreams_of(as);
    }
    return agreed(causes);
}

// For a route that the router has learned, and does not use.
std::optional<Cause> why_not_installed(Inquiry& inquiry, const Speaker& speaker, const net::Prefix& prefix,
                                       const std::string& protocol) {
    const auto& config = inquiry.survey.config(speaker.node);
    const auto family = net::family_of(prefix);
    if (const auto* active = inquiry.active_route(speaker, prefix);
        active && !net::protocol_matches(protocol, active->protocol)) {
        for (const auto& holding : holdings(inquiry.survey, prefix))
            if (holding.node == speaker.node && holding.protocol() == active->protocol)
                return blame(speaker.node, holding.line, "{} prefers its own {} route to {}", speaker.node,
                             active->protocol, prefix.str());
        return dead_end("{} prefers its {} route", speaker.node, active->protocol);
    }
    const auto* table_map =
        protocol == "bgp"
            ? or_empty(bgp_of(inquiry.survey, speaker).families, family).settings.find(Setting::route_filter)
            : nullptr;
    for (const auto* use : {table_map, &or_empty(config.install_filters, {family, protocol}),
                            &or_empty(config.install_filters, {family, "any"})}) {
        if (!use || use->value.empty())
            continue;
        const bool is_filter = config.policies.filters.contains(use->value);
        const auto* best = is_filter && protocol == "bgp" ? inquiry.best_path(speaker, prefix) : nullptr;
        auto route = best ? announcement_of(prefix, *best) : Announcement{family, prefix, "", std::nullopt};
        using enum net::PolicyName::Kind;
        if (const auto ruling =
                apply_policy(config.policies, {is_filter ? filter : route_map, use->value}, *use, route);
            ruling.denies())
            return blame(speaker.node, ruling.line, "{} keeps {} routes out of its table: {}", speaker.node,
                         protocol, ruling.reason);
    }
    return std::nullopt;
}

Cause why_own_route_is_missing(Inquiry& inquiry, const Speaker& speaker, const net::Prefix& prefix,
                               const std::string& protocol) {
    for (const auto& holding : holdings(inquiry.survey, prefix)) {
        if (holding.node != speaker.node || holding.protocol() != protocol)
            continue;
        const auto down =
            holding.interface.empty() ? std::nullopt : link_fault(inquiry, {holding.node, holding.interface});
        return down.value_or(dead_end("{} has it configured, but not active", speaker.node));
    }
    return blame(speaker.node, nullptr, "{} has no {} route to {} configured", speaker.node, protocol,
                 prefix.str());
}

// OSPF announces a loopback's address and not its subnet, so that is left to BGP.
bool is_left_to_bgp(Inquiry& inquiry, const Speaker& speaker, const net::Prefix& prefix) {
    const auto on_loopback = [](const Holding& holding) { return holding.interface == "lo"; };
    return !inquiry.paths(speaker, prefix).empty() ||
           (prefix.length() < prefix.address().bits() &&
            std::ranges::any_of(holdings(inquiry.survey, prefix), on_loopback) &&
            !igp_sources(inquiry.survey, "ospf", prefix).empty() && !holders_of(inquiry, prefix).empty());
}

Cause find_missing_route(Inquiry& inquiry, const Speaker& speaker, const net::Prefix& prefix,
                         const std::string& protocol) {
    const auto& survey = inquiry.survey;
    if (const auto* active = inquiry.active_route(speaker, prefix);
        active && net::protocol_matches(protocol, active->protocol))
        return dead_end("{} has a route to {} now", speaker.str(), prefix.str());
    for (const auto& route : inquiry.routes(speaker, prefix))
        if (net::protocol_matches(protocol, route.protocol) && net::is_learned(route.protocol) &&
            (route.protocol != "bgp" || inquiry.best_path(speaker, prefix)))
            if (const auto cause = why_not_installed(inquiry, speaker, prefix, route.protocol))
                return *cause;
    if (is_one_of(protocol, {"static", "connected"}))
        return why_own_route_is_missing(inquiry, speaker, prefix, protocol);
    const bool runs_bgp = protocol.empty() && survey.config(speaker.node).bgp.contains(speaker.vrf);
    if (protocol.starts_with("bgp") || (runs_bgp && is_left_to_bgp(inquiry, speaker, prefix)))
        return why_bgp_path_is_missing(inquiry, speaker, prefix);

    auto igps = speaker.vrf == net::default_vrf ? igps_of(survey, speaker.node, prefix.is_v6()) : Strings();
    if (!protocol.empty() && !is_in(protocol, igps))
        return is_one_of(protocol, {"ospf", "ospf6", "isis"}) && speaker.vrf == net::default_vrf
                   ? blame(speaker.node, nullptr, "{} does not run {}", speaker.node, protocol)
                   : dead_end("{} routes cannot be followed", protocol);
    std::erase_if(igps, [&](const std::string& each) { return !protocol.empty() && each != protocol; });
    for (const auto& igp : igps)
        if (!igp_sources(survey, igp, prefix).empty())
            return why_igp_route_is_missing(inquiry, igp, speaker.node, prefix);

    // A router's loopback or link is for the IGP that it shares with this one, unless BGP has it and stops
    // it.
    auto in_bgp = runs_bgp ? why_bgp_path_is_missing(inquiry, speaker, prefix) : Cause();
    const auto holders = holdings(survey, prefix);
    for (const auto& igp : igps) {
        const auto runs_it = [&](const Holding& holding) {
            return survey.config(holding.node).igps.contains(igp);
        };
        const auto is_infrastructure = [&](const Holding& holding) {
            return runs_it(holding) && !holding.interface.empty() &&
                   prefix.length() == prefix.address().bits() &&
                   (router_with_id(survey, prefix.address()) == holding.node ||
                    find_peering(survey, speaker, prefix.address().str()));
        };
        if (!runs_bgp || std::ranges::any_of(holders, is_infrastructure) ||
            (!in_bgp.is_established() && std::ranges::any_of(holders, runs_it)))
            return why_not_announced(inquiry, igp, prefix);
    }
    return runs_bgp ? in_bgp
                    : blame(speaker.node, nullptr,
                            "{} has no route to {}, and no routing protocol to learn one by", speaker.str(),
                            prefix.str());
}

} // namespace

Cause why_route_is_missing(Inquiry& inquiry, const Speaker& speaker, const net::Prefix& prefix,
                           const std::string& protocol) {
    if (!inquiry.survey.is_router(speaker.node))
        return dead_end("{}'s configuration cannot be read", speaker.node);
    return inquiry.once(fmt::format("{}'s {}route to {}", speaker.str(),
                                    protocol.empty() ? "" : protocol + ' ', prefix.str()),
                        [&] { return find_missing_route(inquiry, speaker, prefix, protocol); });
}

std::vector<Standstill> standstills(Inquiry& inquiry, const Speaker& speaker, const net::Prefix& prefix,
                                    const Peering* last) {
    const auto& survey = inquiry.survey;
    const auto family = net::family_of(prefix);
    const auto holders = holders_of(inquiry, prefix);
    const auto holds = [&](const Speaker& each) { return std::ranges::binary_search(holders, each); };
    if (last && (holds(last->near) || offers_default(*last, prefix)))
        return {{*last, obstacle_on(inquiry, *last, prefix)}};
    const auto& target = last ? last->near.speaker() : speaker;

    const auto is_closed = [&](const Speaker& each) { return holds(each) || (last && each == speaker); };
    std::vector<Standstill> found;
    for (const auto& node : survey.routers()) {
        for (const auto& peering : survey.peerings(node)) {
            if (!(holds(peering.near) || offers_default(peering, prefix)) || is_closed(peering.far) ||
                !is_meant_for(survey, peering, family))
                continue;
            const auto* best = inquiry.best_path(peering.near, prefix);
            const auto* learned = best ? find_peering(survey, peering.near, best->from) : nullptr;
            auto route = announcement_of(prefix, best ? *best : net::Path());
            const auto modelled = modelled_obstacle(inquiry, peering, learned, route);
            auto remainder = remainder_after(inquiry, peering, route, target, is_closed);
            if (!remainder)
                continue;
            // BGP itself may stop it here too, behind the first obstacle.
            const bool would_loop = best && is_in(peering.far.as(), words(best->as_path)) &&
                                    !peering.far.family(family).find(Setting::allows_own_as) &&
                                    !peering.near.family(family).find(Setting::overrides_as);
            if (modelled && (peering.is_up() ? would_loop && !modelled->is_as_loop
                                             : modelled->kind != Obstacle::Kind::fault))
                ++remainder->by_design;
            found.push_back({peering, obstacle_on(inquiry, peering, prefix), *remainder});
        }
    }
    return likeliest(std::move(found));
}

Cause why_bgp_path_is_missing(Inquiry& inquiry, const Speaker& speaker, const net::Prefix& prefix) {
    if (!inquiry.survey.is_router(speaker.node))
        return dead_end("{}'s configuration cannot be read", speaker.node);
    if (!inquiry.survey.config(speaker.node).bgp.contains(speaker.vrf))
        return blame(speaker.node, nullptr, "{} does not run BGP", speaker.str());
    return inquiry.once(fmt::format("{}'s BGP path to {}", speaker.str(), prefix.str()), [&] {
        if (const auto* best = inquiry.best_path(speaker, prefix))
            return dead_end("{} has a BGP path to {}{}", speaker.str(), prefix.str(),
                            best->from.empty() ? ", its own" : " now");
        const auto found = standstills(inquiry, speaker, prefix);
        const auto is_far_fetched = [](const Standstill& each) {
            return each.remainder.by_design > 0 || each.obstacle.is_as_loop;
        };
        if (prefix.length() == 0 && std::ranges::all_of(found, is_far_fetched))
            return why_no_default_is_offered(inquiry, speaker, prefix);
        std::vector<Cause> causes;
        for (const auto& [peering, obstacle, remainder] : found)
            causes.push_back(root_of(inquiry, peering, prefix, obstacle));
        if (!causes.empty())
            return agreed(causes);
        const auto holders = holders_of(inquiry, prefix);
        return holders.empty()
                   ? why_not_announced(inquiry, "BGP", prefix)
                   : dead_end("{} has {}, but no session that can be followed leads from there to {}",
                              holders.front().str(), prefix.str(), speaker.str());
    });
}

const net::StaticRoute* static_route_to(const Survey& survey, const Speaker& speaker,
                                        const net::Address& address) {
    const net::StaticRoute* longest = nullptr;
    for (const auto& route : survey.config(speaker.node).static_routes)
        if (route.vrf == speaker.vrf && route.prefix.contains(address) &&
            (!longest || route.prefix.length() > longest->prefix.length()))
            longest = &route;
    return longest;
}

} // namespace netdryrun::explain
