#include "netdryrun/diff/difference.hpp"

#include <fmt/args.h>
#include <fmt/format.h>

namespace netdryrun::diff {
namespace {

// Equal for the members of a group.
auto group_key(const Difference& difference) {
    const auto& change = *difference.change;
    return std::tie(difference.note, difference.declared, change.aspect, change.vrf, change.table,
                    difference.prefix, change.names, change.attribute);
}

// Gives up, with more than `most_headlines`, if the values count and too many differ.
std::vector<Headline> folded(const std::vector<Group>& groups, bool values_count) {
    const auto is_less = [&](const Difference& one, const Difference& other) {
        const auto &a = *one.change, &b = *other.change;
        if (&a == &b || one.declared != other.declared)
            return !one.declared && other.declared;
        return values_count ? a < b
                            : std::tie(a.aspect, a.node, a.vrf, a.table, a.names, a.attribute) <
                                  std::tie(b.aspect, b.node, b.vrf, b.table, b.names, b.attribute);
    };
    const auto order = [&](const Group* a, const Group* b) {
        return std::ranges::lexicographical_compare(a->members, b->members, is_less);
    };
    std::map<const Group*, std::size_t, decltype(order)> places(order);
    std::vector<Headline> headlines;
    for (const auto& group : groups) {
        if (const auto [place, is_new] = places.try_emplace(&group, headlines.size()); is_new)
            headlines.push_back({group, static_cast<std::size_t>(&group - groups.data())});
        else
            ++headlines[place->second].more;
        if (values_count && headlines.size() > most_headlines)
            break;
    }
    return headlines;
}

std::string sentence_for(const Subject& subject, const Change& change, const std::string& prefix,
                         const std::string& nodes) {
    const auto goes = (is_one_of(change.attribute, {"up", "down"}) ? "goes " : "is ") + change.attribute;
    const auto vrf = net::in_vrf(change.vrf);
    fmt::dynamic_format_arg_store<fmt::format_context> parts;
    parts.push_back(fmt::arg("goes", goes));
    parts.push_back(fmt::arg("way", change.attribute));
    parts.push_back(fmt::arg("vrf", vrf));
    parts.push_back(fmt::arg("prefix", prefix));
    parts.push_back(fmt::arg("nodes", nodes));
    for (std::size_t i = 0; i < subject.fields.size(); ++i)
        parts.push_back(fmt::arg(subject.fields[i].key, change.names.at(i)));
    return fmt::vformat(subject.sentence, parts);
}

} // namespace

std::string Group::summary(std::size_t more) const {
    const auto& change = first();
    Strings nodes;
    for (const auto& member : members)
        nodes.push_back(member.change->node);
    const auto* kind =
        change.aspect == Aspect::traffic || change.aspect == Aspect::failure ? "node" : "router";
    const auto where = nodes.size() > 3 ? counted(nodes.size(), kind) + ": " + join_some(nodes) : join(nodes);
    const auto others = more == 0 ? "" : " and " + counted(more, "more prefix", "more prefixes");
    const auto prefix = members.front().subject() + others + net::in_vrf(change.vrf) +
                        (change.table.empty() ? "" : " in table " + change.table);
    const auto* reach = more == 0 ? "reaches" : "reach";
    switch (change.aspect) {
    case Aspect::appears:
        return fmt::format("{} now {} {}", prefix, reach, where);
    case Aspect::disappears:
        return fmt::format("{} no longer {} {}", prefix, reach, where);
    case Aspect::best_path:
        return fmt::format("the best path to {} changes its {} on {}", prefix, change.attribute, where);
    case Aspect::other_paths:
        return fmt::format("the unselected paths to {} change on {}", prefix, where);
    case Aspect::route:
        return fmt::format("the route to {} changes on {}", prefix, where);
    case Aspect::loop:
        return fmt::format("traffic to {} now loops between {}", prefix, where);
    default:
        return sentence_for(*subject_of(change.aspect), change, prefix, where);
    }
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
    // One failure takes many destinations with it.
    auto headlines = folded(groups, false);
    std::erase_if(headlines,
                  [](const Headline& headline) { return headline.first.first().aspect != Aspect::failure; });
    for (std::size_t place = 0; place < groups.size(); ++place)
        if (groups[place].first().aspect != Aspect::failure)
            headlines.push_back({groups[place], place});
    std::ranges::sort(headlines, {}, &Headline::place);
    return headlines;
}

} // namespace netdryrun::diff
