#include "netdryrun/diff/difference.hpp"

#include <fmt/format.h>

namespace netdryrun::diff {
namespace {

// Equal for the members of a group.
auto group_key(const Difference& difference) {
    const auto& change = *difference.change;
    return std::tie(difference.declared, change.aspect, change.vrf, difference.prefix, change.neighbor,
                    change.attribute);
}

// Gives up, with more than `most_headlines`, if the values count and too many differ.
std::vector<Headline> folded(const std::vector<Group>& groups, bool values_count) {
    const auto is_less = [&](const Difference& one, const Difference& other) {
        const auto &a = *one.change, &b = *other.change;
        if (&a == &b || one.declared != other.declared)
            return !one.declared && other.declared;
        return values_count ? a < b
                            : std::tie(a.aspect, a.node, a.vrf, a.neighbor, a.attribute) <
                                  std::tie(b.aspect, b.node, b.vrf, b.neighbor, b.attribute);
    };
    const auto order = [&](const Group* a, const Group* b) {
        return std::ranges::lexicographical_compare(a->members, b->members, is_less);
    };
    std::map<const Group*, std::size_t, decltype(order)> places(order);
    std::vector<Headline> headlines;
    for (const auto& group : groups) {
        if (const auto [place, is_new] = places.try_emplace(&group, headlines.size()); is_new)
            headlines.push_back({group});
        else
            ++headlines[place->second].more;
        if (values_count && headlines.size() > most_headlines)
            break;
    }
    return headlines;
}

} // namespace

std::string_view name_of(Aspect aspect) {
    constexpr std::array names{"session", "appears", "disappears", "best_path", "other_paths", "route"};
    return names.at(static_cast<std::size_t>(aspect));
}

std::string Group::summary(std::size_t more) const {
    const auto& first = *members.front().change;
    Strings nodes;
    for (const auto& member : members)
        nodes.push_back(member.change->node);
    const auto where =
        nodes.size() > 3 ? counted(nodes.size(), "router") + ": " + join_some(nodes) : join(nodes);
    const auto others = more == 0 ? "" : " and " + counted(more, "more prefix", "more prefixes");
    const auto subject = members.front().subject() + others + net::in_vrf(first.vrf);
    const auto* reach = more == 0 ? "reaches" : "reach";
    switch (first.aspect) {
    case Aspect::session:
        return fmt::format("the session to {} {} {} on {}", subject,
                           is_one_of(first.attribute, {"up", "down"}) ? "goes" : "is", first.attribute,
                           where);
    case Aspect::appears:
        return fmt::format("{} now {} {}", subject, reach, where);
    case Aspect::disappears:
        return fmt::format("{} no longer {} {}", subject, reach, where);
    case Aspect::best_path:
        return fmt::format("the best path to {} changes its {} on {}", subject, first.attribute, where);
    case Aspect::other_paths:
        return fmt::format("the unselected paths to {} change on {}", subject, where);
    case Aspect::route:
        break;
    }
    return fmt::format("the route to {} changes on {}", subject, where);
}

std::vector<Group> grouped(std::vector<Difference> differences) {
    std::ranges::stable_sort(differences, {}, group_key);
    std::vector<Group> groups;
    for (auto start = differences.begin(); start != differences.end();) {
        const auto end = std::find_if(start, differences.end(), [&](const Difference& each) {
            return group_key(each) != group_key(*start);
        });
        groups.push_back({{start, end}, start->declared});
        start = end;
    }
    return groups;
}

std::vector<Headline> headlines_of(const std::vector<Group>& groups) {
    if (groups.size() > most_headlines) {
        auto exact = folded(groups, true);
        return exact.size() <= most_headlines ? exact : folded(groups, false);
    }
    std::vector<Headline> headlines;
    headlines.reserve(groups.size());
    for (const auto& group : groups)
        headlines.push_back({group});
    return headlines;
}

} // namespace netdryrun::diff
