// Why a path does not get across one session, and who is behind that.
#include "netdryrun/explain/communities.hpp"
#include "netdryrun/explain/delivery.hpp"
#include "netdryrun/explain/igp.hpp"
#include "netdryrun/explain/link.hpp"
#include "netdryrun/explain/missing_route.hpp"

namespace netdryrun::explain {
namespace {

using net::Setting;

Cause why_next_hop_is_unreachable(Inquiry& inquiry, const Speaker& speaker, const net::Prefix& prefix,
                                  const net::Path& path) {
    const auto& survey = inquiry.survey;
    if (path.next_hops.empty())
        return dead_end("{} cannot use it", speaker.node);
    const auto& hop = path.next_hops.front();
    const auto way = way_of(inquiry, speaker, prefix, path);
    const auto step = fmt::format("{} cannot reach its next hop {}", speaker.node, hop.str());
    if (const auto* change = way.last_change(Setting::next_hop);
        change && net::Address::parse(change->action.line->value) == hop)
        return blame_change(*change).after("{}", step);

    // The next hop is still that of the neighbor in another AS, on a link that only the border router knows.
    const auto* entry = way.entry();
    const auto link = entry && entry != &way.legs.back() ? survey.facing(way.ingress(), hop) : std::nullopt;
    const auto announces_link = [&](const std::string& igp) {
        return runs_on(igp_settings(survey, igp, *link), igp, hop.is_v6);
    };
    if (link && !survey.owns(link->first, hop) &&
        std::ranges::none_of(igps_of(survey, link->first, hop.is_v6), announces_link))
        return blame(link->first, entry[1].peering.near.line(),
                     "{} does not set itself as the next hop of routes from {}, and does not announce the "
                     "link to it either",
                     link->first, entry->peering.near.node)
            .after("{}", step);
    return why_no_route_to(inquiry, speaker, hop).after("{}", step);
}

// The routers do not do as the model says. Only what it cannot decide, or does not cover, is then named.
Obstacle unexplained(Inquiry& inquiry, const Peering& peering, const net::Prefix& prefix, bool is_sent,
                     const Crossing& crossing) {
    const auto& [sender, receiver] = peering;
    for (const auto& [node, policy, use, ruling] : crossing.screenings)
        if (ruling.verdict == Ruling::Verdict::unknown)
            return {Obstacle::Kind::filter,
                    blame(node, ruling.doubt ? ruling.doubt : ruling.line, "{} stops routes {} by its {}",
                          node, is_sent ? "from " + sender.node : "to " + receiver.node, policy.str())};
    if (const auto* limit = sender.family(net::family_of(prefix)).find(Setting::sent_prefix_limit);
        limit && !is_sent)
        return {Obstacle::Kind::filter, blame(sender.node, limit, "{} sends {} no more than {} prefixes",
                                              sender.node, receiver.node, limit->value)};
    const auto* best = inquiry.best_path(sender, prefix);
    if (is_sent && best && peering.is_internal()) {
        const auto id_of = [&](const Speaker& speaker) {
            const auto& settings = bgp_of(inquiry.survey, speaker).settings;
            return Choice{speaker.node, settings.value(Setting::router_id),
                          settings.find(Setting::router_id)};
        };
        const auto first = id_of({way_of(inquiry, sender, prefix, *best).ingress(), sender.vrf});
        if (!first.value.empty() && first.value == id_of(receiver).value && first.node != receiver.node)
            return {.cause = shared_router_id(inquiry.survey, first, id_of(receiver))};
    }
    if (const auto* strict = receiver.find(Setting::enforces_first_as);
        strict && is_sent && sender.family(net::family_of(prefix)).find(Setting::route_server_client))
        return {.cause =
                    blame(receiver.node, strict, "{} wants the AS of the route server {} first in every path",
                          receiver.node, sender.node)};
    return {Obstacle::Kind::filter,
            is_sent ? dead_end("{} sends it, and {} drops it although its policies permit it", sender.node,
                               receiver.node)
                    : dead_end("{} does not send it, although its policies permit that", sender.node)};
}

// As in leaf2 with AS 65102.
bool has_as_after_its_name(const Survey& survey, const std::string& node) {
    const auto digits = node.substr(node.find_last_not_of("0123456789") + 1);
    return !digits.empty() && bgp_of(survey, {node}).line.value.ends_with(digits);
}

Cause why_path_has_own_as(const Survey& survey, const Way& way, const Obstacle& obstacle) {
    const auto& last = way.legs.back().peering;
    const auto& as = last.far.bgp->line.value;
    for (const auto& change : way.changes)
        if (change.action.setting == Setting::prepends && is_in(as, words(change.action.line->value)) &&
            bgp_of(survey, {change.node}).line.value != as)
            return blame_change(change).after("{}", obstacle.cause.text);
    for (const auto& leg : way.legs)
        if (leg.peering.near.as() == as && !leg.peering.is_internal())
            return why_as_is_shared(survey, last, leg.peering.near.node, net::family_of(way.prefix))
                .after("{}", obstacle.cause.text);
    return obstacle.cause;
}

} // namespace

Cause why_as_is_shared(const Survey& survey, const Peering& last, const std::string& other,
                       const std::string& family) {
    const auto& [sender, receiver] = last;
    // The other site shows how the two are meant to get each other's routes.
    for (const auto& peering : survey.peerings(other)) {
        if (peering.near.family(family).find(Setting::allows_own_as))
            return blame(receiver.node, receiver.line(),
                         "{} does not allow its own AS in routes from {}, as {} does", receiver.node,
                         sender.node, other);
        if (peering.far.family(family).find(Setting::overrides_as))
            return blame(sender.node, sender.line(), "{} does not override the AS of {}, as {} does for {}",
                         sender.node, receiver.node, peering.far.node, other);
    }
    if (has_as_after_its_name(survey, other) == has_as_after_its_name(survey, receiver.node))
        return unattributed("{} and {} are both in AS {}", std::min(other, receiver.node),
                            std::max(other, receiver.node), receiver.as());
    const auto& [owner, odd] = has_as_after_its_name(survey, other) ? std::tie(other, receiver.node)
                                                                    : std::tie(receiver.node, other);
    return blame(odd, &bgp_of(survey, {odd}).line, "{} has {}'s AS number {}", odd, owner, receiver.as());
}

Obstacle obstacle_on(Inquiry& inquiry, const Peering& peering, const net::Prefix& prefix) {
    const auto& survey = inquiry.survey;
    if (const auto obstacle = session_obstacle(inquiry, peering, net::family_of(prefix)))
        return *obstacle;
    if (const auto* path = inquiry.accepted_path(peering, prefix))
        return {.cause = path->usable ? dead_end("{} has accepted it", peering.far.node)
                                      : why_next_hop_is_unreachable(inquiry, peering.far, prefix, *path)};

    const auto* best = inquiry.best_path(peering.near, prefix);
    auto route = announcement_of(prefix, best ? *best : net::Path());
    const auto sent =
        send(survey, peering, best ? find_peering(survey, peering.near, best->from) : nullptr, route);
    const auto received = receive(survey, peering, route);
    // A router lists all in a group of alike neighbors as recipients, even those that BGP's rules leave out.
    const bool is_sent = !best || (inquiry.sends(peering, prefix) &&
                                   !(sent.obstacle && sent.obstacle->kind == Obstacle::Kind::rule));
    const auto& crossing = is_sent ? received : sent;
    return crossing.obstacle ? *crossing.obstacle : unexplained(inquiry, peering, prefix, is_sent, crossing);
}

Cause root_of(Inquiry& inquiry, const Peering& peering, const net::Prefix& prefix, const Obstacle& obstacle) {
    const auto* best = inquiry.best_path(peering.near, prefix);
    if (!best)
        return obstacle.cause;
    auto way = way_of(inquiry, peering.near, prefix, *best);
    const auto step = way.legs.empty() ? way.describe(inquiry.survey)
                                       : fmt::format("{} from {} gets as far as {}", prefix.str(),
                                                     way.origin.str(), peering.near.node);
    if (!peering.is_up())
        return obstacle.cause.after("{}", step);
    way.extend(inquiry.survey, peering, *best);
    auto cause = obstacle.cause;
    if (obstacle.is_as_loop)
        cause = why_path_has_own_as(inquiry.survey, way, obstacle);
    else if (const auto* tag = who_tags(way, {obstacle.community}))
        cause = blame_change(*tag).after("{}", obstacle.cause.text);
    else if (obstacle.ruling.denies())
        cause = filter_or_tagger(inquiry, way, obstacle.cause, obstacle.ruling);
    return cause.after("{}", step);
}

} // namespace netdryrun::explain
