#include "netdryrun/diff/difference.hpp"

#include <fmt/format.h>

namespace netdryrun::diff {

std::string_view name_of(Aspect aspect) {
    constexpr std::array names{"session", "appears", "disappears", "best_path", "other_paths", "route"};
    return names.at(static_cast<std::size_t>(aspect));
}

std::string Group::summary() const {
    const auto& first = members.front();
    Strings nodes;
    for (const auto& member : members)
        nodes.push_back(member.node);
    const auto where =
        nodes.size() > 3 ? counted(nodes.size(), "router") + ": " + join_some(nodes) : join(nodes);
    const auto subject = first.subject + net::in_vrf(first.vrf);
    switch (first.aspect) {
    case Aspect::session:
        return fmt::format("the session to {} {} {} on {}", subject,
                           is_one_of(first.attribute, {"up", "down"}) ? "goes" : "is", first.attribute,
                           where);
    case Aspect::appears:
        return fmt::format("{} now reaches {}", subject, where);
    case Aspect::disappears:
        return fmt::format("{} no longer reaches {}", subject, where);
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
    std::map<std::tuple<bool, Aspect, std::string, std::optional<net::Prefix>, std::string, std::string>,
             Group>
        by_change;
    for (auto& each : differences) {
        auto& group = by_change[{each.declared, each.aspect, each.vrf, net::Prefix::parse(each.subject),
                                 each.subject, each.attribute}];
        group.declared = each.declared;
        group.members.push_back(std::move(each));
    }
    std::vector<Group> groups;
    for (auto& [change, group] : by_change)
        groups.push_back(std::move(group));
    return groups;
}

} // namespace netdryrun::diff
