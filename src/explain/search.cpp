#include "netdryrun/explain/search.hpp"

#include "netdryrun/explain/session.hpp"

namespace netdryrun::explain {

bool is_meant_for(const Survey& survey, const Peering& peering, const std::string& family) {
    const auto has = [&](const End& end) { return end.session && end.session->families.contains(family); };
    if (!survey.is_router(peering.far.node) || (!has(peering.near) && !has(peering.far)))
        return false;
    // A session for IPv6 often has IPv4 activated by default, at one end or at both.
    const auto is_native = [&](const Peering& each) {
        const auto& neighbor = (each.near.session ? each.near : each.far).session->neighbor;
        return contains(neighbor, ":") == family.starts_with("ipv6");
    };
    return is_native(peering) || (peering.is_up() && has(peering.near) && has(peering.far)) ||
           std::ranges::none_of(survey.peerings(peering.near.node), [&](const Peering& other) {
               return other.far.node == peering.far.node && is_native(other);
           });
}

std::optional<Obstacle> session_obstacle(Inquiry& inquiry, const Peering& peering,
                                         const std::string& family) {
    if (!peering.is_up())
        return Obstacle{.cause = why_session_is_down(inquiry, peering)};
    const auto inactive = family_fault(peering, family);
    return inactive ? std::optional(Obstacle{.cause = *inactive}) : std::nullopt;
}

std::optional<Obstacle> modelled_obstacle(Inquiry& inquiry, const Peering& peering, const Peering* learned,
                                          Announcement& route) {
    auto obstacle = session_obstacle(inquiry, peering, route.family);
    if (!peering.has_both_ends()) {
        route.communities.reset();
        return obstacle;
    }
    // What would stop the route anyway comes before what is wrong with the session.
    for (auto& crossing :
         {send(inquiry.survey, peering, learned, route), receive(inquiry.survey, peering, route)})
        if (crossing.obstacle &&
            (!obstacle || (obstacle->kind == Obstacle::Kind::fault && !obstacle->cause.is_intended &&
                           crossing.obstacle->kind == Obstacle::Kind::rule)))
            obstacle = crossing.obstacle;
    // The entry that was meant to permit it may have been meant to tag it too.
    if (obstacle)
        route.communities.reset();
    return obstacle;
}

std::optional<Remainder> remainder_after(Inquiry& inquiry, const Peering& peering, const Announcement& route,
                                         const Speaker& target,
                                         const std::function<bool(const Speaker&)>& is_closed) {
    struct Arrival {
        Peering learned;
        Announcement route;
    };
    std::multimap<Remainder, Arrival> queue{{Remainder(), {peering.reversed(), route}}};
    std::set<std::tuple<Speaker, bool, bool>> seen;
    while (!queue.empty()) {
        const auto first = queue.extract(queue.begin());
        const auto& [learned, carried] = first.mapped();
        const auto& here = learned.near.speaker();
        if (here.node == target.node && (here == target || !learned.near.session))
            return first.key();
        if (!seen.emplace(here, learned.is_internal(),
                          learned.near.family(route.family).find(net::Setting::reflector_client) != nullptr)
                 .second)
            continue;
        for (const auto& next : inquiry.survey.peerings(here.node)) {
            if (next.near.vrf != here.vrf || next.far.node == learned.far.node ||
                !is_meant_for(inquiry.survey, next, route.family) || is_closed(next.far))
                continue;
            auto onward = carried;
            auto remainder = first.key();
            const auto obstacle = modelled_obstacle(inquiry, next, &learned, onward);
            if (obstacle && obstacle->cause.is_intended)
                continue;
            if (obstacle)
                ++(obstacle->kind == Obstacle::Kind::fault ? remainder.faults : remainder.by_design);
            ++remainder.hops;
            queue.emplace(remainder, Arrival{next.reversed(), std::move(onward)});
        }
    }
    return std::nullopt;
}

std::vector<Standstill> likeliest(std::vector<Standstill> stops) {
    const auto rank = [](const Standstill& stop) {
        return std::tuple(stop.obstacle.cause.is_intended, stop.remainder.by_design, stop.obstacle.kind,
                          stop.remainder.faults, stop.remainder.hops);
    };
    if (stops.empty())
        return stops;
    // Where a scenario has cut the only way, what keeps the route from absurd detours is beside the point.
    const auto has_way_round = std::ranges::any_of(stops, [](const Standstill& stop) {
        return !stop.obstacle.cause.is_intended && stop.remainder.by_design == 0;
    });
    if (!has_way_round &&
        std::ranges::any_of(stops, [](const Standstill& stop) { return stop.obstacle.cause.is_intended; }))
        std::erase_if(stops, [](const Standstill& stop) { return !stop.obstacle.cause.is_intended; });
    const auto best = rank(*std::ranges::min_element(stops, {}, rank));
    std::erase_if(stops, [&](const Standstill& stop) { return rank(stop) != best; });
    return stops;
}

} // namespace netdryrun::explain
