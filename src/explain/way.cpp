#include "netdryrun/explain/way.hpp"

#include "netdryrun/explain/origin.hpp"

#include <boost/range/adaptor/reversed.hpp>

namespace netdryrun::explain {
namespace {

void note_origin(Inquiry& inquiry, Way& way) {
    way.is_complete = true;
    const auto* origination = origination_of(inquiry, way.origin, way.prefix);
    if (!origination)
        return;
    way.line = &origination->line;
    way.is_redistributed = origination->kind == net::Origination::Kind::redistribution;
    Announcement route{net::family_of(way.prefix), way.prefix};
    if (!origination->route_map.empty())
        for (const auto& action : apply_policy(inquiry.survey.config(way.origin.node).policies,
                                               {.name = origination->route_map}, *way.line, route)
                                      .actions)
            way.changes.push_back({way.origin.node, action});
}

} // namespace

void Way::extend(const Survey& survey, const Peering& peering, const net::Path& path) {
    auto route = announcement_of(prefix, path);
    Leg leg{peering, path, path, send(survey, peering, nullptr, route).screenings};
    if (peering.far.session)
        leg.inbound = receive(survey, peering, route).screenings;
    leg.after.as_path = route.as_path;
    leg.after.communities = route.communities.value_or(std::set<std::string>());
    for (const auto* screenings : {&leg.outbound, &leg.inbound})
        for (const auto& screening : *screenings)
            for (const auto& action : screening.ruling.actions)
                changes.push_back({screening.node, action, legs.size()});
    if (const auto* weight = peering.far.family(route.family).find(net::Setting::weight))
        changes.push_back({peering.far.node, {net::Setting::weight, weight}, legs.size()});
    legs.push_back(std::move(leg));
}

Way Way::up_to(const std::string& node) const {
    auto part = *this;
    while (!part.legs.empty() && part.legs.back().peering.far.node != node)
        part.legs.pop_back();
    std::erase_if(part.changes, [&](const Change& change) {
        return part.legs.empty() ? change.node != origin.node : change.leg >= part.legs.size();
    });
    return part;
}

const Way::Leg* Way::entry() const {
    const auto found =
        std::find_if(legs.rbegin(), legs.rend(), [](const Leg& leg) { return !leg.peering.is_internal(); });
    return found == legs.rend() ? nullptr : &*found;
}

const Change* Way::last_change(net::Setting setting) const {
    for (const auto& change : boost::adaptors::reverse(changes)) {
        const bool is_before_entry =
            entry() && (&legs.at(change.leg) < entry() || change.node == entry()->peering.near.node);
        const bool is_spent = setting == net::Setting::weight
                                  ? !legs.empty() && change.node != legs.back().peering.far.node
                                  : setting == net::Setting::local_pref && is_before_entry;
        if (change.action.setting == setting && !is_spent)
            return &change;
    }
    return nullptr;
}

std::string Way::describe(const Survey& survey) const {
    auto text = is_complete ? fmt::format("{} originates {}", origin.str(), prefix.str())
                            : fmt::format("{} can be followed back to {}", prefix.str(), origin.str());
    if (line)
        text += " by " + survey.quote(origin.node, *line);
    Strings between;
    for (std::size_t i = 1; i < legs.size(); ++i)
        between.push_back(legs[i].peering.near.node);
    return between.empty() ? text : fmt::format("{}, and it comes by way of {}", text, join(between));
}

Way way_of(Inquiry& inquiry, const Speaker& speaker, const net::Prefix& prefix, const net::Path& path) {
    constexpr std::size_t longest = 64;
    Way way{.prefix = prefix, .origin = speaker};
    std::vector<Way::Leg> backwards;
    bool is_made_up = false;
    for (auto here = path; backwards.size() < longest;) {
        if (here.from.empty()) {
            note_origin(inquiry, way);
            break;
        }
        const auto* back = find_peering(inquiry.survey, way.origin, here.from);
        if (!back || !back->has_both_ends())
            break;
        const auto* default_line =
            prefix.length() == 0
                ? back->far.family(net::family_of(prefix)).find(net::Setting::originates_default)
                : nullptr;
        const auto* before = inquiry.best_path(back->far, prefix);
        if (!before && !default_line)
            break;
        way.origin = back->far.speaker();
        backwards.push_back({back->reversed(), default_line ? net::Path() : *before, here});
        here = backwards.back().before;
        if (default_line) {
            way.line = default_line;
            way.is_complete = is_made_up = true;
            break;
        }
    }
    for (const auto& leg : boost::adaptors::reverse(backwards)) {
        way.extend(inquiry.survey, leg.peering, leg.before);
        way.legs.back().after = leg.after;
    }
    if (is_made_up) // Such a default route passes no export policy.
        way.legs.front().outbound.clear();
    return way;
}

Cause blame_change(const Change& change) {
    const auto& [setting, line, route_map] = change.action;
    return blame(change.node, line, "{} has '{}'{}", change.node, line->text,
                 route_map.empty() ? "" : " in route map " + route_map);
}

} // namespace netdryrun::explain
