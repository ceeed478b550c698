// Sessions whose two ends do not describe each other.
#include "netdryrun/explain/link.hpp"
#include "netdryrun/explain/session.hpp"

namespace netdryrun::explain {
namespace {

using net::Setting;

bool has_session_up(const Survey& survey, const std::string& node) {
    return std::ranges::any_of(survey.peerings(node), &Peering::is_up);
}

bool expects_other_as(const Peering& peering) {
    const auto expected = peering.near.value(Setting::remote_as);
    if (expected == "internal" || expected == "external")
        return (expected == "internal") != peering.is_internal();
    return to_number<std::uint64_t>(expected) && expected != peering.far.as();
}

// Whether more than the near end's one line counts on the far end's having that AS.
bool is_as_expected_elsewhere(const Inquiry& inquiry, const Peering& peering, const std::string& as) {
    const auto& survey = inquiry.survey;
    for (const auto& other : survey.peerings(peering.far.node))
        if (other.far.node != peering.near.node && other.far.value(Setting::remote_as) == as)
            return true;
    if (std::ranges::any_of(speakers(survey),
                            [&](const Speaker& each) { return bgp_of(survey, each).line.value == as; }))
        return false;
    const auto writers = [&](const std::string& number) {
        return survey.nodes_that_write([&](const std::string& line) { return contains(line, number); })
                   .size() +
               (inquiry.is_mentioned_by_a_check(number) ? 1 : 0);
    };
    return writers(as) > writers(peering.far.as());
}

// The sessions of `node` that nobody answers, and that could be meant for a router of this family.
std::vector<const Peering*> unanswered_sessions(const Survey& survey, const std::string& node,
                                                const net::Session& like) {
    std::vector<const Peering*> found;
    for (const auto& each : survey.peerings(node))
        if (each.near.session && !each.far.session && !survey.unreadable().contains(each.far.node) &&
            each.near.session->interface.empty() == like.interface.empty() &&
            (!like.interface.empty() ||
             contains(each.near.session->neighbor, ":") == contains(like.neighbor, ":")))
            found.push_back(&each);
    return found;
}

// `stray` is meant for the near end of `caller`, which does point at the stray's router.
Cause misaddressed(Inquiry& inquiry, const Peering& stray, const Peering& caller) {
    const auto& survey = inquiry.survey;
    const auto& [node, meant] = std::tie(stray.near.node, caller.near.node);
    const auto& address = stray.near.session->remote_address;
    if (address && stray.far.node.empty()) {
        if (router_with_id(survey, *address) == meant ||
            std::ranges::any_of(survey.routers(), [&, &node = node](const std::string& other) {
                return other != node && find_peering(survey, {other, stray.near.vrf}, address->str());
            }))
            return blame(meant, nullptr, "{} does not have the address {}, by which its neighbors know it",
                         meant, address->str());
        if (const auto link = survey.facing(node, *address))
            for (const auto& place : survey.neighbors(*link))
                if (auto fault = place.first == meant ? subnet_fault(inquiry, *link, place, address->is_v6)
                                                      : std::nullopt)
                    return *fault;
    }
    return blame(node, stray.near.line(), "{} has the neighbor {}, which is not {}", node,
                 stray.near.session->neighbor, meant);
}

} // namespace

std::optional<Cause> as_number_fault(const Inquiry& inquiry, const Peering& peering) {
    if (!expects_other_as(peering))
        return std::nullopt;
    const auto& [near, far] = peering;
    const auto expected = near.value(Setting::remote_as);
    const auto own_as_is_wrong = [](const End& end) {
        const auto* alias = end.find(Setting::local_as);
        return blame(end.node, alias ? alias : &end.bgp->line,
                     "{} gives its AS as {}, which is not what its neighbors expect", end.node, end.as());
    };
    const bool near_works = has_session_up(inquiry.survey, near.node),
               far_works = has_session_up(inquiry.survey, far.node);
    if (expects_other_as(peering.reversed()))
        return near_works == far_works
                   ? unattributed("each end of {} expects another AS than the other has", peering.str())
                   : own_as_is_wrong(near_works ? far : near);
    if ((far.find(Setting::local_as) && expected == far.bgp->line.value) ||
        (!far_works && is_as_expected_elsewhere(inquiry, peering, expected)))
        return own_as_is_wrong(far);
    return blame(near.node, near.find(Setting::remote_as), "{} expects {} to be {}{}, but it is in AS {}",
                 near.node, far.node, to_number<std::uint64_t>(expected) ? "in AS " : "", expected, far.as());
}

Cause why_session_has_one_end(Inquiry& inquiry, const Peering& peering) {
    const auto& survey = inquiry.survey;
    const auto& [near, far] = peering;
    const auto& session = *near.session;
    if (!far.node.empty() && !survey.is_router(far.node))
        return dead_end("its far end is {}, whose configuration cannot be read", far.node);

    // One of two routers that call each other in vain has the other's address wrong.
    if (const auto strays = unanswered_sessions(survey, far.node, session); !strays.empty()) {
        const auto* stray = strays.front();
        for (const auto* each : strays)
            stray = each->near.value(Setting::remote_as) == near.as() ? each : stray;
        const auto as = stray->near.value(Setting::remote_as);
        if (as == near.as() || !to_number<std::uint64_t>(as))
            return misaddressed(inquiry, *stray, peering);
    }
    for (const auto& called : survey.peerings(near.node))
        if (!called.near.session &&
            is_in(session.remote_as, std::array{std::uint64_t{0}, called.far.session->local_as}))
            return misaddressed(inquiry, peering, called.reversed());

    if (!far.node.empty())
        return blame(far.node, &bgp_of(survey, far).line, "{} has no neighbor for {}, which has one for it",
                     far.node, near.node);
    if (!survey.unreadable().empty())
        return dead_end("no node that can be read is {}", session.neighbor);
    if (const auto owner = session.remote_address ? router_with_id(survey, *session.remote_address) : "";
        !owner.empty())
        return blame(owner, nullptr, "{} does not have the address {}, by which its neighbors know it", owner,
                     session.neighbor);
    return blame(near.node, near.line(), "{} has the neighbor {}, and no node of the lab is there", near.node,
                 session.neighbor);
}

Cause why_no_such_neighbor(Inquiry& inquiry, const Speaker& speaker, const std::string& neighbor) {
    const auto& survey = inquiry.survey;
    const auto address = net::Address::parse(neighbor);
    const auto& bgp = bgp_of(survey, speaker);
    for (const auto& [name, group] : bgp.neighbors)
        for (const auto& range : group.listens_to)
            if (address && range.contains(*address))
                return dead_end("{} only listens for {}, which has not connected", speaker.node, neighbor);
    const auto places = address ? survey.owners(*address) : survey.neighbors({speaker.node, neighbor});
    for (const auto& peering : survey.peerings(speaker.node))
        if (!peering.near.session &&
            std::ranges::find(places, peering.far.node, &Place::first) != places.end())
            return why_session_is_down(inquiry, peering);
    return blame(speaker.node, &bgp.line, "{} has no neighbor {}", speaker.str(), neighbor);
}

} // namespace netdryrun::explain
