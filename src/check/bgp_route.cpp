#include "netdryrun/check/check.hpp"
#include "netdryrun/net/as_path.hpp"
#include "netdryrun/net/community.hpp"

namespace netdryrun::check {
namespace {

/// One thing that must be true of the best path.
struct Condition {
    std::string wanted;
    /// What the path has instead, if it does not meet the condition.
    std::function<std::optional<std::string>(const net::Path&)> mismatch;
};

std::optional<std::string> unless(bool met, std::string seen) {
    return met ? std::nullopt : std::optional(std::move(seen));
}

std::string communities_of(const net::Path& path) {
    return path.communities.empty() ? "no communities"
                                    : fmt::format("communities {}", fmt::join(path.communities, " "));
}

Condition community_condition(const std::string& community, bool present) {
    return {fmt::format("{}community {}", present ? "" : "no ", community), [=](const net::Path& path) {
                // An alias that the device prints instead of a number could be the very community.
                const bool all_known = std::ranges::all_of(
                    path.communities, [](auto& text) { return net::normalize_community(text).has_value(); });
                return unless(present ? path.communities.contains(community)
                                      : all_known && !path.communities.contains(community),
                              communities_of(path));
            }};
}

Condition number_condition(const std::string& name, std::uint64_t wanted,
                           std::optional<std::uint64_t> net::Path::*attribute) {
    return {fmt::format("{} {}", name, wanted), [=](const net::Path& path) {
                const auto seen = path.*attribute;
                return unless(seen == wanted, seen ? fmt::format("{} {}", name, *seen) : "no " + name);
            }};
}

Condition pattern_condition(const std::string& text) {
    return {fmt::format("AS path matching {}", text),
            [pattern = net::AsPathPattern(text)](const net::Path& path) {
                const auto matched = pattern.matches(path.as_path);
                return unless(matched == true,
                              fmt::format("AS path \"{}\"{}", path.as_path,
                                          matched ? "" : ", on which the pattern is too costly to decide"));
            }};
}

std::vector<Condition> read_conditions(input::Fields& fields) {
    std::vector<Condition> conditions;
    const auto with = fields.texts("communities", input::as_community);
    for (const auto& community : with)
        conditions.push_back(community_condition(community, true));
    for (const auto& community : fields.texts("without_communities", input::as_community)) {
        if (is_in(community, with))
            fields.reject("without_communities", "{} is also in 'communities'", community);
        conditions.push_back(community_condition(community, false));
    }
    if (const auto wanted = fields.text("as_path", input::as_as_path))
        conditions.push_back({fmt::format("AS path \"{}\"", *wanted), [=](const net::Path& path) {
                                  return unless(path.as_path == wanted,
                                                fmt::format("AS path \"{}\"", path.as_path));
                              }});
    if (const auto pattern = fields.verbatim("as_path_regex", [](const std::string& text) {
            if (text.empty())
                throw Error("an empty pattern matches every path; '^$' matches the node's own");
            [[maybe_unused]] const net::AsPathPattern valid(text);
            return text;
        }))
        conditions.push_back(pattern_condition(*pattern));
    if (const auto wanted = fields.number("local_pref"))
        conditions.push_back(number_condition("local preference", *wanted, &net::Path::local_pref));
    if (const auto wanted = fields.number("med"))
        conditions.push_back(number_condition("MED", *wanted, &net::Path::med));
    if (const auto wanted = fields.address("next_hop"))
        conditions.push_back({"next hop " + wanted->str(), [=](const net::Path& path) {
                                  return unless(is_in(*wanted, path.next_hops),
                                                path.next_hops.empty()
                                                    ? "no next hop"
                                                    : "next hop " + path.next_hops.front().str());
                              }});
    return conditions;
}

std::string origin_of(const net::Path& path) {
    return path.from.empty() ? "this node" : path.from;
}

Finding evaluate_absent(const net::Paths& paths) {
    if (paths.empty())
        return {true, "absent from the BGP table"};
    Strings origins;
    for (const auto& path : paths)
        origins.push_back(origin_of(path));
    return {false, "unexpectedly in the BGP table, from " + join_some(origins)};
}

Finding evaluate_best_path(const std::vector<Condition>& conditions, const net::Paths& paths) {
    const auto best = std::ranges::find_if(paths, &net::Path::best);
    if (best == paths.end())
        return {false, paths.empty() ? "not in the BGP table" : "in the BGP table, but no path is usable"};
    if (best->stale)
        return {false, "the best path is stale, left by graceful restart"};
    Strings mismatches;
    for (const auto& condition : conditions)
        if (const auto seen = condition.mismatch(*best))
            mismatches.push_back(fmt::format("{} (expected {})", *seen, condition.wanted));
    const auto subject = "best path from " + origin_of(*best);
    return {mismatches.empty(), mismatches.empty() ? subject : subject + " has " + join(mismatches, " and ")};
}

Expectation read_bgp_route(input::Fields& fields, const Subject& subject) {
    const auto &node = subject.node, &vrf = subject.vrf;
    fields.require({"prefix"});
    const auto prefix = fields.prefix("prefix").value_or(net::Prefix());
    const bool present = fields.flag("present").value_or(true);
    const auto conditions = read_conditions(fields);
    if (!present && !conditions.empty())
        fields.reject("present", "a path that must be absent has no attributes to check");

    Strings wanted;
    for (const auto& condition : conditions)
        wanted.push_back(condition.wanted);
    const net::PathQuery query{vrf, prefix, !conditions.empty()};
    const std::string presence = present ? "is present" : "is absent";
    return {.description = fmt::format("BGP route {}{} {}", prefix.str(), net::in_vrf(vrf),
                                       wanted.empty() ? presence : "has " + join(wanted)),
            .goal = BgpRouteGoal{query, present},
            .timing = present && conditions.empty() ? Timing::positive : Timing::hold,
            .questions = {{node, query}},
            .evaluate = [=](const net::LabState& state) {
                const auto& paths = state.of(node).about(vrf, prefix).paths;
                return present ? evaluate_best_path(conditions, paths) : evaluate_absent(paths);
            }};
}

} // namespace

const CheckType bgp_route{"bgp_route",
                          "A prefix has a best BGP path with the given attributes, or no path at all.", true,
                          read_bgp_route};

} // namespace netdryrun::check
