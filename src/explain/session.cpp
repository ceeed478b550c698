#include "netdryrun/explain/session.hpp"

#include "netdryrun/explain/delivery.hpp"
#include "netdryrun/explain/link.hpp"

namespace netdryrun::explain {
namespace {

using net::Setting;

// Each of these looks at the near end alone.

std::optional<Cause> shutdown_fault(Inquiry& /*inquiry*/, const Peering& peering) {
    const auto& end = peering.near;
    if (const auto* all = end.bgp->settings.find(Setting::shutdown))
        return blame(end.node, all, "{} has shut down all its sessions", end.node);
    if (end.session->shut_down)
        return blame(end.node, end.find(Setting::shutdown), "{} has shut down {}", end.node, peering.str());
    return std::nullopt;
}

std::optional<Cause> prefix_limit_fault(Inquiry& /*inquiry*/, const Peering& peering) {
    const auto& end = peering.near;
    for (const auto& [family, settings] : end.config->families)
        if (const auto* limit = settings.find(Setting::prefix_limit);
            limit && end.session->held_by_prefix_limit)
            return blame(end.node, limit,
                         "{} ended the session, as {} sent more {} prefixes than its limit of {}", end.node,
                         end.session->neighbor, family, limit->value);
    return std::nullopt;
}

std::optional<Place> own_link(const Survey& survey, const End& end) {
    if (!end.session->interface.empty())
        return Place{end.node, end.session->interface};
    return end.session->remote_address ? survey.facing(end.node, *end.session->remote_address) : std::nullopt;
}

std::optional<Cause> own_link_fault(Inquiry& inquiry, const Peering& peering) {
    const auto place = own_link(inquiry.survey, peering.near);
    return place ? link_fault(inquiry, *place) : std::nullopt;
}

// These compare the two ends.

std::optional<Cause> password_fault(Inquiry& inquiry, const Peering& peering) {
    const auto choice = [](const End& end) {
        return Choice{end.node, end.value(Setting::password),
                      end.find(Setting::password) ? end.find(Setting::password) : end.line()};
    };
    if (choice(peering.near).value == choice(peering.far).value)
        return std::nullopt;
    // Only sessions that work show what is meant.
    std::vector<Choice> rest;
    for (const auto& node : inquiry.survey.routers())
        for (const auto& other : inquiry.survey.peerings(node))
            if (other.is_up() && other.is_internal() == peering.is_internal())
                rest.push_back(choice(other.near));
    if (rest.empty())
        rest.emplace_back();
    return password_disagreement("the password of " + peering.str(), choice(peering.near),
                                 choice(peering.far), rest);
}

std::optional<Cause> identity_fault(Inquiry& inquiry, const Peering& peering) {
    const auto choice = [](const End& end) {
        return Choice{end.node, end.bgp->settings.value(Setting::router_id),
                      end.bgp->settings.find(Setting::router_id)};
    };
    if (choice(peering.near).value.empty() || choice(peering.near).value != choice(peering.far).value)
        return std::nullopt;
    return shared_router_id(inquiry.survey, choice(peering.near), choice(peering.far));
}

std::optional<Cause> hop_limit_fault(Inquiry& inquiry, const Peering& peering) {
    const auto& [near, far] = peering;
    if (const auto* guard = near.find(Setting::ttl_security);
        guard && !far.find(Setting::ttl_security) && !far.find(Setting::multihop) && !peering.is_internal())
        return blame(near.node, guard, "{} demands TTL security of {}, which does not use it", near.node,
                     far.node);
    if (peering.is_internal() || own_link(inquiry.survey, near) ||
        near.session->remote_address.value_or(net::Address()).is_link_local() ||
        near.find(Setting::multihop) || near.find(Setting::ttl_security) ||
        near.find(Setting::skips_connected_check) || near.bgp->settings.find(Setting::skips_connected_check))
        return std::nullopt;
    // Its own address may be what is wrong.
    if (const auto link = own_link(inquiry.survey, far))
        for (const auto& place : inquiry.survey.neighbors(*link))
            if (auto fault = place.first == near.node
                                 ? subnet_fault(inquiry, place, *link, near.session->remote_address->is_v6)
                                 : std::nullopt)
                return fault;
    return blame(near.node, near.line(),
                 "{} does not allow multihop for its eBGP neighbor {}, which is on none of its links",
                 near.node, near.session->neighbor);
}

std::optional<Cause> reachability_fault(Inquiry& inquiry, const Peering& peering) {
    const auto& target = peering.near.session->remote_address;
    if (!target || target->is_link_local())
        return std::nullopt;
    const auto delivery = follow_packet(inquiry, peering.near, {.target = *target});
    if (delivery.loss)
        return delivery.loss->after("{} cannot reach {}", peering.near.node, target->str());
    constexpr std::uint64_t bgp_port = 179;
    return filter_fault(inquiry, delivery.nodes(), {"tcp", std::nullopt, target, bgp_port});
}

// A router takes a connection only from the address that it knows its neighbor by.
bool connects_from_wrong_address(Inquiry& inquiry, const Peering& peering) {
    const auto &target = peering.near.session->remote_address,
               &expected = peering.far.session->remote_address;
    if (!target || !expected || target->is_link_local())
        return false;
    const auto source = peering.near.value(Setting::source);
    if (!source.empty())
        return net::Address::parse(source) != expected &&
               !is_in(Place{peering.near.node, source}, inquiry.survey.owners(*expected));
    return std::ranges::none_of(inquiry.forwarding(peering.near.node, {peering.near.vrf, *target}).hops,
                                [&](const auto& hop) { return hop.source == expected; });
}

std::optional<Cause> source_fault(Inquiry& inquiry, const Peering& peering) {
    const auto& [near, far] = peering;
    if (!connects_from_wrong_address(inquiry, peering))
        return std::nullopt;
    const auto expected = far.session->neighbor;
    const auto* source = near.find(Setting::source);
    const bool is_source_of_others =
        source && std::ranges::any_of(inquiry.survey.peerings(near.node), [&](const Peering& other) {
            return other.is_up() && other.near.value(Setting::source) == source->value;
        });
    if (is_source_of_others &&
        !is_in(Place{near.node, "lo"}, inquiry.survey.owners(*far.session->remote_address)))
        return blame(far.node, far.line(),
                     "{} knows {} as {}, which is not the address that it connects from", far.node, near.node,
                     expected);
    const auto text = fmt::format("{} does not connect from {}, the address by which {} knows it", near.node,
                                  expected, far.node);
    if (!source && !far.find(Setting::source) && connects_from_wrong_address(inquiry, peering.reversed()))
        return unattributed("neither end of {} connects from the address by which the other knows it",
                            peering.str());
    return blame(near.node, source ? source : near.line(), "{}", text);
}

std::optional<Cause> initiative_fault(Inquiry& /*inquiry*/, const Peering& peering) {
    if (peering.near.find(Setting::passive) && peering.far.find(Setting::passive))
        return unattributed("both ends of {} are passive", peering.str());
    return std::nullopt;
}

std::optional<Cause> no_family_fault(Inquiry& inquiry, const Peering& peering) {
    const auto& [near, far] = peering;
    if (near.session->families.empty())
        return blame(near.node, near.line(), "{} has activated no address family for {}", near.node,
                     far.node);
    if (far.session->families.empty() || std::ranges::any_of(near.session->families, [&](auto& entry) {
            return peering.far.session->families.contains(entry.first);
        }))
        return std::nullopt;
    const auto choice = [](const End& end) {
        Strings names;
        for (const auto& [name, family] : end.session->families)
            names.push_back(name);
        return Choice{end.node, join(names, " and "), end.line()};
    };
    std::vector<Choice> rest;
    for (const auto& node : inquiry.survey.routers())
        for (const auto& other : inquiry.survey.peerings(node))
            if (other.is_up() && other.near.session->remote_address && near.session->remote_address &&
                other.near.session->remote_address->is_v6 == near.session->remote_address->is_v6)
                rest.push_back(choice(other.near));
    return disagreement("the address family of " + peering.str(), choice(near), choice(far), rest);
}

std::optional<Cause> role_fault(Inquiry& /*inquiry*/, const Peering& peering) {
    if (!contains(lower(peering.near.session->last_error), "role"))
        return std::nullopt;
    if (const auto* role = peering.near.find(Setting::role); role && !peering.far.find(Setting::role))
        return blame(peering.near.node, role, "{} demands a role of {}, which has none", peering.near.node,
                     peering.far.node);
    return peering.far.find(Setting::role) && peering.near.find(Setting::role)
               ? std::optional(
                     unattributed("the roles at the two ends of {} do not fit together", peering.str()))
               : std::nullopt;
}

std::optional<Cause> hold_time_fault(Inquiry& inquiry, const Peering& peering) {
    const auto& [near, far] = peering;
    const auto* least = near.bgp->settings.find(Setting::least_hold_time);
    if (!least || !contains(lower(near.session->last_error + far.session->last_error), "hold time"))
        return std::nullopt;
    const auto* offered = far.find(Setting::hold_time) ? far.find(Setting::hold_time)
                                                       : far.bgp->settings.find(Setting::hold_time);
    if (!offered)
        return blame(near.node, least, "{} demands a longer hold time than {} has by default", near.node,
                     far.node);
    if (to_number<int>(offered->value) >= to_number<int>(least->value))
        return std::nullopt;
    return unattributed("{} has {}, and {} has {}", near.node, inquiry.survey.quote(near.node, *least),
                        far.node, inquiry.survey.quote(far.node, *offered));
}

std::optional<Cause> as_fault(Inquiry& inquiry, const Peering& peering) {
    return as_number_fault(inquiry, peering);
}

// A router that listens to a range has no session for a neighbor until that is up.
std::optional<net::Session> session_listened_for(const Survey& survey, const Peering& peering) {
    for (const auto& [name, group] : bgp_of(survey, peering.far).neighbors)
        for (const auto& range : group.listens_to)
            for (const auto& place : survey.places(peering.near.node))
                for (const auto& own : survey.addresses(place))
                    if (range.contains(own.address) &&
                        own.address.is_v6 == peering.near.session->remote_address.value_or(own.address).is_v6)
                        return net::Session{.neighbor = own.address.str(), .remote_address = own.address};
    return std::nullopt;
}

Cause why_far_end_has_none(Inquiry& inquiry, Peering peering) {
    const auto session = session_listened_for(inquiry.survey, peering);
    if (!session)
        return why_session_has_one_end(inquiry, peering);
    auto& far = peering.far;
    far.session = &*session;
    far.bgp = &bgp_of(inquiry.survey, far);
    far.config = std::make_shared<net::NeighborConfig>(far.bgp->neighbor_of(*session));
    for (const auto test : {as_fault, password_fault, hop_limit_fault, reachability_fault})
        for (const auto& side : {peering, peering.reversed()})
            if (const auto fault = test(inquiry, side))
                return *fault;
    return dead_end("{} only listens for {}, where it is {}", far.node, peering.near.node,
                    peering.near.session->describe_state());
}

Cause find_session_fault(Inquiry& inquiry, const Peering& peering) {
    const std::array sides{peering, peering.reversed()};
    inquiry.ask_together(sides, [&](const Peering& side) { inquiry.cite(side.near); });
    for (const auto test : {own_link_fault, shutdown_fault, prefix_limit_fault})
        for (const auto& side : sides)
            if (const auto fault = side.near.session ? test(inquiry, side) : std::nullopt)
                return *fault;
    if (!peering.has_both_ends())
        return why_far_end_has_none(inquiry, peering.near.session ? peering : peering.reversed());
    for (const auto test :
         {as_fault, password_fault, no_family_fault, role_fault, hold_time_fault, hop_limit_fault,
          reachability_fault, identity_fault, initiative_fault, source_fault})
        for (const auto& side : sides)
            if (const auto fault = test(inquiry, side))
                return *fault;
    return dead_end("the two ends agree and can reach each other; at {} it is {}", peering.far.node,
                    peering.far.session->describe_state());
}

bool is_wanted_down(const Inquiry& inquiry, const End& end) {
    return end.session && std::ranges::any_of(inquiry.witnesses(), [&](const Witness& witness) {
               const auto* goal = witness.goal<check::SessionGoal>();
               return goal && goal->state != "established" && witness.check->node == end.node &&
                      end.session->is_named(goal->session.neighbor);
           });
}

} // namespace

Cause why_session_is_down(Inquiry& inquiry, const Peering& peering) {
    const auto& end = peering.near.session ? peering.near : peering.far;
    const auto name = net::session_name(end.node, *end.session);
    return inquiry.once("the session of " + name, [&] {
        auto cause = find_session_fault(inquiry, peering).after("{} is down", peering.str());
        cause.is_intended |= is_wanted_down(inquiry, peering.near) || is_wanted_down(inquiry, peering.far);
        return cause;
    });
}

} // namespace netdryrun::explain
