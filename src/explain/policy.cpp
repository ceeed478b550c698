#include "netdryrun/explain/policy.hpp"

#include "netdryrun/base/error.hpp"
#include "netdryrun/net/as_path.hpp"
#include "netdryrun/net/community.hpp"

namespace netdryrun::explain {
namespace {

using net::Setting;
using PolicyKind = net::PolicyName::Kind;
using Verdict = Ruling::Verdict;

std::optional<bool> pattern_matches(const std::string& pattern, const std::string& text) {
    try {
        return net::AsPathPattern(pattern).matches(text);
    } catch (const Error&) {
        return std::nullopt;
    }
}

bool is_large(const std::string& community) {
    return std::ranges::count(community, ':') == 2;
}

std::optional<bool> entry_matches(const net::PolicyName& list, const net::ListEntry& entry,
                                  const Announcement& route) {
    if (entry.range && route.prefix)
        return entry.range->matches(*route.prefix);
    if (entry.pattern && list.kind == PolicyKind::as_path_list)
        return pattern_matches(*entry.pattern, route.as_path);
    if (!list.is_about_communities() || !route.communities)
        return std::nullopt;
    Strings own;
    std::ranges::copy_if(*route.communities, std::back_inserter(own), [&](const std::string& community) {
        return is_large(community) == (list.kind == PolicyKind::large_community_list);
    });
    if (entry.pattern)
        return pattern_matches(*entry.pattern, join(own, " "));
    if (entry.communities.empty())
        return std::nullopt;
    return std::ranges::all_of(entry.communities,
                               [&](const auto& community) { return is_in(community, own); });
}

// How many leading bits of the route's prefix an entry has right.
int nearness(const net::ListEntry& entry, const Announcement& route) {
    if (!entry.range || !route.prefix)
        return 0;
    int length = std::min(entry.range->network.length(), route.prefix->length());
    while (length > 0 &&
           !net::Prefix(entry.range->network.address(), length).contains(route.prefix->address()))
        --length;
    return length;
}

Ruling undefined(const net::PolicyName& name, const net::ConfigLine& use) {
    return {.verdict = Verdict::denies,
            .reason = name.str() + " is not defined",
            .line = &use,
            .is_undefined = true};
}

Ruling apply_list(const net::Policies& policies, const net::PolicyName& name, const net::ConfigLine& use,
                  const Announcement& route) {
    if (!policies.defines(name))
        return undefined(name, use);
    const auto& entries = policies.lists.at(name);
    for (const auto& entry : entries) {
        const auto matches = entry_matches(name, entry, route);
        if (!matches)
            return {.verdict = Verdict::unknown, .line = &entry.line};
        if (*matches)
            return {.verdict = entry.permits ? Verdict::permits : Verdict::denies,
                    .reason = fmt::format("'{}' matches them", entry.line.text),
                    .line = &entry.line,
                    .matched = name};
    }
    const auto nearest = std::ranges::max_element(entries, {}, [&](const net::ListEntry& entry) {
        return std::pair(entry.permits, nearness(entry, route));
    });
    return {.verdict = Verdict::denies,
            .reason = name.str() + " has no entry for them",
            .line = &nearest->line,
            .missed = {name}};
}

void change_communities(const net::Policies& policies, Setting setting, const net::ConfigLine& line,
                        std::set<std::string>& communities) {
    if (setting == Setting::deletes_communities) {
        std::erase_if(communities, [&](const std::string& community) {
            const Announcement alone{.communities = std::set{community}};
            return apply_list(policies, {PolicyKind::community_list, line.value}, line, alone).verdict ==
                   Verdict::permits;
        });
        return;
    }
    if (!line.value.ends_with("additive"))
        std::erase_if(communities,
                      [&](auto& each) { return is_large(each) == (setting == Setting::large_communities); });
    communities.merge(communities_set_by(line));
}

class RouteMapRun {
public:
    RouteMapRun(const net::Policies& policies, Announcement& route) : policies_(policies), route_(route) {}

    Ruling run(const std::string& name, int depth = 0) {
        const auto& map = policies_.route_maps.at(name);
        std::optional<Ruling> last_match;
        std::vector<std::pair<const net::RouteMapEntry*, Ruling>> near_misses;
        for (auto place = map.begin(); place != map.end();) {
            const auto& [sequence, entry] = *place;
            auto [ruling, failures] = match(entry);
            if (failures > 0) {
                if (failures == 1)
                    near_misses.emplace_back(&entry, std::move(ruling));
                // After `continue`, an entry that does not match makes the router deny again.
                last_match.reset();
                ++place;
                continue;
            }
            if (ruling.verdict == Verdict::permits)
                ruling = entry.permits ? act(name, entry, std::move(ruling), depth)
                                       : deny(entry, std::move(ruling));
            // An entry that only permits, ahead of one that permits all, can have been meant to deny.
            if (const auto& last = map.rbegin()->second; ruling.verdict == Verdict::permits && last.permits &&
                                                         last.matches.empty() &&
                                                         entry.actions.lines().empty() && entry.calls.empty())
                ruling.line = &entry.line;
            last_match = std::move(ruling);
            if (last_match->verdict != Verdict::permits || !entry.continues_at)
                break;
            place = map.lower_bound(std::max(sequence + 1, *entry.continues_at));
        }
        auto result = last_match ? *last_match : fall_through(name, near_misses);
        for (const auto& [entry, miss] : near_misses)
            if (entry->permits == result.denies())
                std::ranges::copy(miss.missed, std::back_inserter(result.missed));
        result.actions = actions_;
        return result;
    }

private:
    // The ruling of a condition that fails, or else of one that cannot be decided, and how many fail.
    std::pair<Ruling, int> match(const net::RouteMapEntry& entry) const {
        Ruling result{.line = &entry.line};
        int failures = 0;
        for (const auto& condition : entry.matches) {
            auto ruling = condition.list ? apply_list(policies_, *condition.list, condition.line, route_)
                                         : Ruling{.verdict = Verdict::unknown, .line = &condition.line};
            failures += ruling.denies() ? 1 : 0;
            if (ruling.denies())
                ruling.missed = {*condition.list};
            if (ruling.denies() || result.verdict == Verdict::permits)
                result = std::move(ruling);
        }
        return {result, failures};
    }

    static Ruling deny(const net::RouteMapEntry& entry, Ruling match) {
        const auto by = match.matched ? fmt::format(", by '{}'", match.line->text) : "";
        return {.verdict = Verdict::denies,
                .reason = fmt::format("'{}' matches them{}", entry.line.text, by),
                .line = &entry.line,
                .matched = match.matched};
    }

    Ruling act(const std::string& name, const net::RouteMapEntry& entry, Ruling match, int depth) {
        constexpr int deepest_call = 10;
        for (const auto& [setting, line] : entry.actions.lines()) {
            actions_.push_back({setting, &line, name});
            if (setting == Setting::prepends && !line.value.starts_with("last-as"))
                route_.as_path = net::normalize_as_path(line.value + ' ' + route_.as_path);
            if (route_.communities &&
                is_in(setting, std::array{Setting::communities, Setting::large_communities,
                                          Setting::deletes_communities}))
                change_communities(policies_, setting, line, *route_.communities);
        }
        if (!policies_.route_maps.contains(entry.calls))
            return match;
        if (depth == deepest_call || ++calls_ > most_calls)
            return {.verdict = Verdict::unknown, .line = &entry.line};
        auto called = run(entry.calls, depth + 1);
        return called.verdict == Verdict::permits && !called.matched && called.missed.empty() ? match
                                                                                              : called;
    }

    Ruling fall_through(const std::string& name,
                        const std::vector<std::pair<const net::RouteMapEntry*, Ruling>>& near_misses) const {
        Ruling result{.verdict = Verdict::denies,
                      .reason = fmt::format("no entry of route map {} permits them", name),
                      .line = &policies_.route_maps.at(name).rbegin()->second.line};
        Strings reasons;
        for (const auto& [entry, miss] : near_misses) {
            if (!entry->permits || is_for_other_family(miss))
                continue;
            if (reasons.empty() || miss.is_undefined)
                result.line = miss.line;
            result.is_undefined |= miss.is_undefined;
            reasons.push_back(miss.reason);
        }
        if (!reasons.empty())
            result.reason += fmt::format(" ({})", join_some(reasons));
        return result;
    }

    bool is_for_other_family(const Ruling& miss) const {
        return route_.prefix &&
               miss.missed.front().kind ==
                   (route_.prefix->is_v6() ? PolicyKind::prefix_list : PolicyKind::ipv6_prefix_list);
    }

    static constexpr int most_calls = 1000;
    const net::Policies& policies_;
    Announcement& route_;
    std::vector<Ruling::Action> actions_;
    int calls_ = 0;
};

Ruling apply_filter(const net::Filter& filter, const net::ConfigLine& use, Announcement& route) {
    const auto trace = filter.run(route);
    Ruling ruling{.verdict = trace.doubt     ? Verdict::unknown
                             : trace.permits ? Verdict::permits
                                             : Verdict::denies,
                  .reason = trace.reason,
                  .line = trace.line ? trace.line : &use,
                  .doubt = trace.doubt};
    for (const auto& [setting, line] : trace.actions)
        ruling.actions.push_back({setting, line});
    return ruling;
}

} // namespace

Ruling apply_policy(const net::Policies& policies, const net::PolicyName& name, const net::ConfigLine& use,
                    Announcement& route) {
    if (name.kind == PolicyKind::filter)
        return apply_filter(policies.filters.at(name.name), use, route);
    if (name.kind != PolicyKind::route_map)
        return apply_list(policies, name, use, route);
    return policies.defines(name) ? RouteMapRun(policies, route).run(name.name) : undefined(name, use);
}

std::set<std::string> communities_set_by(const net::ConfigLine& line) {
    std::set<std::string> communities;
    for (const auto word : words(line.value))
        if (const auto community = net::normalize_community(word))
            communities.insert(*community);
    return communities;
}

std::set<std::string> communities_named_by(const net::Policies& policies, const net::PolicyName& list) {
    std::set<std::string> communities;
    for (const auto& entry : or_empty(policies.lists, list))
        communities.insert(entry.communities.begin(), entry.communities.end());
    return communities;
}

std::vector<net::PolicyName> unused_policies(const net::Policies& policies) {
    auto names = policies.names();
    std::erase_if(names, [&](const net::PolicyName& name) {
        return name.kind > PolicyKind::ipv6_prefix_list ||
               std::ranges::find(policies.uses, name, &net::Policies::Use::name) != policies.uses.end();
    });
    return names;
}

const net::ConfigLine& first_line(const net::Policies& policies, const net::PolicyName& name) {
    return name.kind == PolicyKind::route_map ? policies.route_maps.at(name.name).begin()->second.line
                                              : policies.lists.at(name).front().line;
}

} // namespace netdryrun::explain
