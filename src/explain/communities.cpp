#include "netdryrun/explain/communities.hpp"

namespace netdryrun::explain {
namespace {

using net::Setting;

bool overlap(const Communities& a, const Communities& b) {
    return std::ranges::any_of(a, [&](const std::string& each) { return b.contains(each); });
}

bool is_tagging(Setting setting) {
    return setting == Setting::communities || setting == Setting::large_communities;
}

// The routers with a line that sets one of them, once for each line.
Strings taggers(const Survey& survey, const Communities& communities) {
    Strings nodes;
    for (const auto& node : survey.routers())
        for (const auto& [name, map] : survey.config(node).policies.route_maps)
            for (const auto& [sequence, entry] : map)
                for (const auto& [setting, line] : entry.actions.lines())
                    if (is_tagging(setting) && overlap(communities_set_by(line), communities))
                        nodes.push_back(node);
    return nodes;
}

bool is_listed_anywhere(const Survey& survey, const Communities& communities) {
    for (const auto& node : survey.routers())
        for (const auto& [name, list] : survey.config(node).policies.lists)
            if (overlap(communities_named_by(survey.config(node).policies, name), communities))
                return true;
    return false;
}

// What a policy does, but for the prefixes in a route map's lists, which differ from neighbor to neighbor.
std::string outline_of(const net::Policies& policies, const net::PolicyName& name) {
    std::string outline;
    for (const auto& entry : or_empty(policies.lists, name))
        outline += fmt::format("{} {}\n", entry.permits, entry.line.value);
    if (name.kind != net::PolicyName::Kind::route_map)
        return outline;
    for (const auto& [sequence, entry] : or_empty(policies.route_maps, name.name)) {
        outline += fmt::format("{} {}\n", entry.permits, entry.calls);
        for (const auto& match : entry.matches)
            outline += match.list && match.list->is_about_communities() ? outline_of(policies, *match.list)
                                                                        : "match\n";
        for (const auto& [setting, line] : entry.actions.lines())
            outline += is_tagging(setting) ? line.text : "";
    }
    return outline;
}

// Positive if a check on the route's communities has failed, negative if one has passed.
int testimony_on_tags(const Inquiry& inquiry, const net::Prefix& prefix) {
    int testimony = 0;
    for (const auto& witness : inquiry.witnesses(prefix))
        if (param<Strings>(*witness.check, "communities") ||
            param<Strings>(*witness.check, "without_communities"))
            testimony = witness.has_passed && testimony <= 0 ? -1 : 1;
    return testimony;
}

const Change* tag_at_ingress(const Way& way) {
    const auto found = std::find_if(way.changes.rbegin(), way.changes.rend(), [&](const Change& change) {
        return change.node == way.ingress() && is_tagging(change.action.setting);
    });
    return found == way.changes.rend() ? nullptr : &*found;
}

Cause untagged_at_ingress(const Way& way, const Communities& communities) {
    const auto wanted = fmt::format("{}", fmt::join(communities, " or "));
    const auto& node = way.ingress();
    if (const auto* tag = tag_at_ingress(way))
        return blame(node, tag->action.line, "{} has '{}' in route map {}, and does not set {}", node,
                     tag->action.line->text, tag->action.route_map, wanted);
    if (const auto* entry = way.entry())
        return blame(node, entry->inbound.empty() ? entry->peering.far.line() : entry->inbound.back().use,
                     "{} does not set the community {} on routes from {}", node, wanted,
                     entry->peering.near.node);
    return blame(node, way.line, "{} does not set the community {} on its own routes", node, wanted);
}

int likeness_of_filter(const Survey& survey, const Way& way, const std::string& node, const Ruling& ruling) {
    for (const auto& leg : way.legs)
        for (const auto* screenings : {&leg.inbound, &leg.outbound})
            for (const auto& screening : *screenings)
                if (screening.node == node && screening.ruling.line == ruling.line)
                    return likeness_to_namesakes(survey, node, screening.policy);
    return 0;
}

} // namespace

int likeness_to_namesakes(const Survey& survey, const std::string& node, const net::PolicyName& name) {
    const auto own = outline_of(survey.config(node).policies, name);
    Strings others;
    for (const auto& other : survey.routers())
        if (other != node && survey.config(other).policies.defines(name))
            others.push_back(outline_of(survey.config(other).policies, name));
    if (is_in(own, others))
        return 1;
    // Where each router has its own version, none is the odd one. Two lists of prefixes are no sign of a
    // rule.
    const bool lists_prefixes = name.kind != net::PolicyName::Kind::route_map && !name.is_about_communities();
    return others.size() > (lists_prefixes ? 1U : 0U) &&
                   std::ranges::count(others, others.front()) == std::ssize(others)
               ? -1
               : 0;
}

const Change* who_tags(const Way& way, const Communities& communities) {
    const auto found = std::find_if(way.changes.rbegin(), way.changes.rend(), [&](const Change& change) {
        return is_tagging(change.action.setting) &&
               overlap(communities_set_by(*change.action.line), communities);
    });
    return found == way.changes.rend() ? nullptr : &*found;
}

std::optional<Cause> who_untags(const Way& way, const Communities& communities) {
    const auto* tag = who_tags(way, communities);
    for (auto index = way.legs.size(); index-- > 0;) {
        const auto& leg = way.legs[index];
        const auto& sender = leg.peering.near;
        if (overlap(leg.after.communities, communities) ||
            !(overlap(leg.before.communities, communities) || (tag && tag->leg == index)))
            continue;
        if (const auto* off = sender.family(net::family_of(way.prefix)).negation(Setting::sends_communities))
            return blame(sender.node, off, "{} sends no communities to {}", sender.node,
                         leg.peering.far.node);
        for (const auto& change : way.changes)
            if (change.leg == index && &change != tag &&
                (change.action.setting == Setting::deletes_communities ||
                 (is_tagging(change.action.setting) && !change.action.line->value.ends_with("additive"))))
                return blame_change(change).after("the route loses {} there", fmt::join(communities, " or "));
    }
    return std::nullopt;
}

Cause why_untagged(const Inquiry& inquiry, const Way& way, const Communities& communities) {
    if (const auto loss = who_untags(way, communities))
        return *loss;
    // A router further back may be the one that is meant to set it.
    const auto able = taggers(inquiry.survey, communities);
    for (const auto& leg : way.legs)
        if (const auto& node = leg.peering.near.node; is_in(node, able) && !is_in(way.ingress(), able))
            return blame(node, nullptr,
                         "{} has a route map that sets {}, and does not apply it to this route", node,
                         fmt::join(communities, " or "));
    const auto as_of = [&](const std::string& node) { return bgp_of(inquiry.survey, {node}).line.value; };
    for (const auto& leg : way.legs)
        if (const auto& node = leg.peering.near.node;
            !leg.peering.is_internal() && std::ranges::all_of(communities, [&](const std::string& each) {
                return each.starts_with(as_of(node) + ':');
            }))
            return dead_end("no router of AS {} sets {} on it", as_of(node), fmt::join(communities, " or "));
    return untagged_at_ingress(way, communities);
}

Cause filter_or_tagger(const Inquiry& inquiry, const Way& whole, const Cause& filter, const Ruling& ruling) {
    const auto& survey = inquiry.survey;
    const auto& policies = survey.config(filter.node).policies;
    auto way = whole.up_to(filter.node);
    Communities present, absent;
    if (ruling.matched && ruling.matched->is_about_communities())
        present = communities_named_by(policies, *ruling.matched);
    for (const auto& list : ruling.missed)
        if (list.is_about_communities())
            absent.merge(communities_named_by(policies, list));
    const auto* tag = who_tags(way, present);
    if (ruling.is_undefined || (!tag && absent.empty()) || (ruling.denies() && ruling.matched && !tag))
        return filter;
    if (const auto loss = who_untags(way, absent))
        return loss->after("{}", filter.text);
    // A filter on what comes in from another AS goes by that AS's tags, unless they are its own.
    if (!tag && way.ingress() == filter.node && way.entry() &&
        std::ranges::any_of(way.entry()->inbound,
                            [&](const Screening& each) { return each.ruling.line == ruling.line; })) {
        way = way.up_to(way.entry()->peering.near.node);
        if (const auto able = taggers(survey, absent);
            is_in(filter.node, able) && !is_in(way.ingress(), able))
            return filter;
    }
    const auto tagger =
        (tag ? blame_change(*tag) : untagged_at_ingress(way, absent)).after("{}", filter.text);
    if (tagger.node == filter.node)
        return filter;

    // What speaks against the tagger, less what speaks against the filter.
    tag = tag ? tag : tag_at_ingress(way);
    int suspicion =
        2 * testimony_on_tags(inquiry, way.prefix) + likeness_of_filter(survey, whole, filter.node, ruling);
    if (tag) {
        const auto own = communities_set_by(*tag->action.line);
        const bool is_known_elsewhere = taggers(survey, own).size() > 1 || is_listed_anywhere(survey, own);
        suspicion -= likeness_to_namesakes(survey, tag->node, {.name = tag->action.route_map});
        if (!absent.empty())
            suspicion += (is_known_elsewhere ? 0 : 1) - (taggers(survey, absent).empty() ? 1 : 0);
    } else if (!taggers(survey, absent).empty()) {
        ++suspicion;
    }
    if (suspicion == 0)
        return dead_end("{}; either that is wrong, or it is that {}", filter.text, tagger.text);
    return suspicion > 0 ? tagger : filter;
}

} // namespace netdryrun::explain
