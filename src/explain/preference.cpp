// Why BGP prefers one path to another.
#include "netdryrun/explain/preference.hpp"

#include "netdryrun/explain/missing_route.hpp"

namespace netdryrun::explain {
namespace {

using net::Setting;

// The paths differ in one attribute. Whoever has changed it on one way only has caused that.
Cause blame_either(const Inquiry& inquiry, const Way& winner, const Way& loser, Setting setting) {
    const auto *raised = winner.last_change(setting), *lowered = loser.last_change(setting);
    if (setting == Setting::prepends)
        raised = nullptr;
    if (raised && lowered && raised->node != lowered->node && setting == Setting::local_pref) {
        const auto is_expected = [&](const Change& change) {
            return inquiry.is_mentioned_by_a_check("local preference " + change.action.line->value);
        };
        const auto is_below_usual = [](const Change& change) {
            return to_number<std::uint64_t>(change.action.line->value) < usual_local_pref;
        };
        if (is_expected(*raised) || (is_below_usual(*lowered) && is_below_usual(*raised)))
            raised = nullptr;
        else if (is_expected(*lowered))
            lowered = nullptr;
    }
    std::vector<Cause> causes;
    for (const auto* change : {raised, lowered})
        if (change)
            causes.push_back(blame_change(*change));
    return causes.empty() ? dead_end("no route map on either way has changed that") : agreed(causes);
}

// A route map that would have set the paths apart, and that nothing names.
std::optional<Cause> forgotten_preference(const Survey& survey, const std::vector<const Way*>& ways) {
    std::vector<Cause> causes;
    for (const auto* way : ways) {
        for (const auto& node :
             way->entry() ? Strings{way->entry()->peering.near.node, way->ingress()} : Strings()) {
            const auto& policies = survey.config(node).policies;
            for (const auto& name : unused_policies(policies))
                for (const auto& [sequence, entry] : or_empty(policies.route_maps, name.name))
                    for (const auto setting :
                         {Setting::local_pref, Setting::prepends, Setting::med, Setting::weight})
                        if (const auto* line = entry.actions.find(setting))
                            causes.push_back(blame(node, line,
                                                   "{} has '{}' in route map {}, and uses that nowhere", node,
                                                   line->text, name.name));
        }
    }
    return causes.empty() ? std::nullopt : std::optional(agreed(causes));
}

std::optional<Cause> why_not_shared(const Survey& survey, const Speaker& speaker, const net::Prefix& prefix,
                                    const net::Path& best, const net::Path& loser) {
    const auto& bgp = bgp_of(survey, speaker);
    if (const auto* most =
            or_empty(bgp.families, net::family_of(prefix)).settings.find(Setting::maximum_paths))
        return blame(speaker.node, most, "{} limits the paths that it uses by '{}'", speaker.node,
                     most->text);
    if (best.as_path != loser.as_path && !bgp.settings.find(Setting::multipath_relax) &&
        !best.as_path.empty() && words(best.as_path)[0] != words(loser.as_path)[0])
        return blame(speaker.node, &bgp.line,
                     "{} does not share traffic between paths through different ASes", speaker.node);
    return std::nullopt;
}

} // namespace

Cause why_path_loses(Inquiry& inquiry, const Speaker& speaker, const net::Prefix& prefix,
                     const net::Path& loser, bool is_to_share) {
    const auto* best = inquiry.best_path(speaker, prefix);
    if (!best || !loser.usable)
        return dead_end("{} cannot use the path from {}", speaker.node, loser.from);
    const auto winning = way_of(inquiry, speaker, prefix, *best),
               losing = way_of(inquiry, speaker, prefix, loser);
    const auto weight = [](const net::Path& path) {
        return to_number<std::uint64_t>(or_empty(path.other_attributes, "weight")).value_or(0);
    };
    const std::tuple<Setting, const char*, std::uint64_t, std::uint64_t> steps[]{
        {Setting::weight, "weight", weight(*best), weight(loser)},
        {Setting::local_pref, "local preference", best->local_pref.value_or(usual_local_pref),
         loser.local_pref.value_or(usual_local_pref)},
        {Setting::prepends, "AS path length", words(best->as_path).size(), words(loser.as_path).size()},
        {Setting::med, "MED", best->med.value_or(0), loser.med.value_or(0)}};
    const auto step = fmt::format("{} prefers the path to {} from {} to that from {}", speaker.node,
                                  prefix.str(), best->from.empty() ? "itself" : best->from, loser.from);
    if (const auto forgotten = forgotten_preference(inquiry.survey, {&winning, &losing}))
        return forgotten->after("{}", step);
    for (const auto& [setting, name, own, other] : steps)
        if (own != other)
            return blame_either(inquiry, winning, losing, setting)
                .after("{}, by {} {} against {}", step, name, own, other);
    const auto unshared =
        is_to_share ? why_not_shared(inquiry.survey, speaker, prefix, *best, loser) : std::nullopt;
    return unshared.value_or(dead_end("no policy sets the two apart")).after("{}", step);
}

Cause why_not_taken(Inquiry& inquiry, const Peering& peering, const net::Prefix& prefix, bool is_to_share) {
    if (const auto* path = inquiry.accepted_path(peering, prefix); path && path->usable)
        return path->best || path->multipath
                   ? dead_end("{} uses the path from {}", peering.far.node, peering.near.node)
                   : why_path_loses(inquiry, peering.far, prefix, *path, is_to_share);
    if (const auto obstacle = session_obstacle(inquiry, peering, net::family_of(prefix)))
        return obstacle->cause;
    const auto* best = inquiry.best_path(peering.near, prefix);
    if (!best)
        return why_bgp_path_is_missing(inquiry, peering.near, prefix);
    // The neighbor may itself be taking a detour, which the far end refuses or is part of.
    const auto obstacle = obstacle_on(inquiry, peering, prefix);
    std::vector<Cause> causes;
    for (const auto& entry : obstacle.is_as_loop || !obstacle.cause.is_established()
                                 ? entries_for(inquiry, peering.near, prefix)
                                 : std::vector<Peering>())
        if (entry.far.node == peering.near.node && entry.near.node != peering.far.node &&
            !inquiry.accepted_path(entry, prefix))
            causes.push_back(root_of(inquiry, entry, prefix, obstacle_on(inquiry, entry, prefix)));
    return causes.empty() ? root_of(inquiry, peering, prefix, obstacle) : agreed(causes);
}

std::vector<Peering> entries_for(Inquiry& inquiry, const Speaker& speaker, const net::Prefix& prefix) {
    const auto& survey = inquiry.survey;
    const auto& as = bgp_of(survey, speaker).line.value;
    std::vector<Peering> entries;
    for (const auto& member : speakers(survey))
        for (const auto& back :
             bgp_of(survey, member).line.value == as ? survey.peerings(member.node) : std::vector<Peering>())
            if (!back.is_internal() && bgp_of(survey, back.far).line.value != as &&
                is_meant_for(survey, back, net::family_of(prefix)))
                entries.push_back(back.reversed());
    inquiry.ask_together(entries, [&](const Peering& entry) { inquiry.paths(entry.near, prefix); });
    std::erase_if(entries, [&](const Peering& entry) {
        const auto* best = inquiry.best_path(entry.near, prefix);
        return !best || is_in(as, words(best->as_path));
    });
    return entries;
}

} // namespace netdryrun::explain
