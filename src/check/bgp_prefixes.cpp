// bgp_prefixes and bgp_advertised, which differ in their direction.
#include "netdryrun/check/check.hpp"

namespace netdryrun::check {
namespace {

using Ranges = PrefixesGoal::Ranges;
constexpr auto default_family = "ipv4-unicast";

template <class Items>
std::string list_some(const Items& items) {
    Strings texts;
    for (const auto& item : items)
        texts.push_back(item.str());
    return join_some(texts);
}

Ranges as_ranges(const Strings& texts) {
    Ranges ranges;
    std::ranges::transform(texts, std::back_inserter(ranges), net::PrefixRange::parse);
    return ranges;
}

bool has_ranges(const PrefixesGoal& goal) {
    return goal.only || !goal.never.empty() || !goal.includes.empty();
}

// Gives the bounds in words.
std::string read_bounds(input::Fields& fields, PrefixesGoal& goal) {
    goal.min = fields.number("min");
    goal.max = fields.number("max");
    const auto exact = fields.number("exact");
    if ((fields.has("min") || fields.has("max")) && fields.has("exact"))
        fields.reject("exact", "'exact' cannot be combined with 'min' or 'max'");
    if (goal.min && goal.max && goal.min > goal.max)
        fields.reject("min", "'min' ({}) is greater than 'max' ({})", *goal.min, *goal.max);
    if (exact) {
        goal.min = goal.max = exact;
        return fmt::format("== {}", *exact);
    }
    Strings bounds;
    if (goal.min)
        bounds.push_back(fmt::format(">= {}", *goal.min));
    if (goal.max)
        bounds.push_back(fmt::format("<= {}", *goal.max));
    return join(bounds, " and ");
}

// A range of the other family would match nothing, so the ranges choose the family or must agree with it.
void read_family_and_ranges(input::Fields& fields, PrefixesGoal& goal) {
    goal.family = fields.choice("afi", {default_family, "ipv6-unicast", "evpn"}).value_or("");
    const auto as_range = [&](const std::string& text) {
        const auto range = net::PrefixRange::parse(text);
        const std::string family = range.network.is_v6() ? "ipv6-unicast" : default_family;
        if (!goal.family.empty() && goal.family != family)
            throw Error("'{}' is no {} prefix; a check is about one address family", text, goal.family);
        goal.family = family;
        return range.str();
    };
    if (const auto only = fields.exact_texts("only", as_range))
        goal.only = as_ranges(*only);
    goal.never = as_ranges(fields.texts("never", as_range));
    goal.includes = as_ranges(fields.texts("includes", as_range));
    if (goal.family == "evpn" && goal.only && goal.only->empty())
        fields.reject("only", "EVPN routes can only be counted; write 'exact: 0'");
    if (goal.family.empty())
        goal.family = default_family;
}

std::string describe_goal(const PrefixesGoal& goal, const std::string& bounds) {
    Strings parts;
    if (!bounds.empty())
        parts.push_back(bounds);
    if (goal.only)
        parts.push_back(goal.only->empty() ? "are none" : "are only " + list_some(*goal.only));
    if (!goal.never.empty())
        parts.push_back("are never " + list_some(goal.never));
    if (!goal.includes.empty())
        parts.push_back("include " + list_some(goal.includes));
    return fmt::format("{}prefixes {} {}{} {}", goal.family == default_family ? "" : goal.family + " ",
                       goal.direction == net::Direction::accepted ? "from" : "advertised to",
                       goal.session.neighbor, net::in_vrf(goal.session.vrf), join(parts, " and "));
}

Timing timing_of(const PrefixesGoal& goal) {
    const bool forbids = goal.only || !goal.never.empty();
    const bool awaits = !goal.includes.empty() || goal.min > 0U;
    if (forbids && !awaits)
        return Timing::hold;
    return forbids || goal.max ? Timing::enter_hold : Timing::positive;
}

bool needs_list(const PrefixesGoal& goal) {
    return has_ranges(goal) || goal.direction == net::Direction::advertised;
}

Finding evaluate_prefixes(const PrefixesGoal& goal, const std::string& bounds,
                          const net::Sessions& sessions) {
    if (const auto problem = not_one_session(sessions, goal.session.neighbor))
        return {false, *problem};
    const auto& session = sessions.front();
    if (!session.established())
        return {false, "the session is not established: it is " + session.describe_state()};
    const auto& family = or_empty(session.families, goal.family);
    if (!family.negotiated && needs_list(goal))
        return {false, "the session does not carry " + goal.family};

    const auto count = !needs_list(goal)       ? family.prefixes
                       : goal.family == "evpn" ? family.sent
                                               : family.listed.size();
    const bool is_within_bounds = count >= goal.min.value_or(0) && count <= goal.max.value_or(count);
    const auto forbidden = goal.forbidden(family.listed);
    const auto missing = goal.missing(family.listed);
    Finding result{is_within_bounds && forbidden.empty() && missing.empty(),
                   counted(count, "prefix", "prefixes") +
                       (goal.direction == net::Direction::accepted ? " accepted" : " advertised")};
    if (!is_within_bounds)
        result.detail += ", expected " + bounds;
    if (!forbidden.empty())
        result.detail += "; not allowed: " + list_some(forbidden);
    if (!missing.empty())
        result.detail += "; missing: " + list_some(missing);
    if (!family.negotiated)
        result.warning = {"family_not_carried", "",
                          fmt::format("the session to {} does not carry {}, so its count is always 0",
                                      goal.session.neighbor, goal.family)};
    return result;
}

template <net::Direction direction>
Expectation read_prefixes_check(input::Fields& fields, const Subject& subject) {
    const auto choice = read_session_choice(fields, subject);
    PrefixesGoal common{.direction = direction};
    const auto bounds = read_bounds(fields, common);
    read_family_and_ranges(fields, common);
    const auto is_given = [&](const char* key) { return fields.has(key); };
    if (std::ranges::none_of(std::array{"min", "max", "exact", "only", "never", "includes"}, is_given))
        fields.reject("min", "a {} check needs 'min', 'max' or 'exact', or 'only', 'never' or 'includes'",
                      direction == net::Direction::accepted ? "bgp_prefixes" : "bgp_advertised");

    return expect_of(choice, [=, node = subject.node](const net::SessionQuery& session) {
        auto goal = common;
        goal.session = session;
        Expectation expectation{
            .description = describe_goal(goal, bounds),
            .goal = goal,
            .timing = timing_of(goal),
            .questions = {{node, needs_list(goal)
                                     ? net::Query(net::PrefixListQuery{session, goal.family, direction})
                                     : net::PrefixCountQuery{session, goal.family}}},
            .evaluate = [=](const net::LabState& state) {
                return evaluate_prefixes(goal, bounds, state.of(node).sessions);
            }};
        if (goal.min == 0U && !goal.max && !has_ranges(goal))
            expectation.warnings.push_back(
                {"min_zero", "", "'min: 0' alone accepts any count; it only shows that the session is up"});
        return expectation;
    });
}

} // namespace

std::vector<net::Prefix> PrefixesGoal::forbidden(const std::set<net::Prefix>& prefixes) const {
    const net::PrefixList allowed(only.value_or(Ranges())), denied(never);
    std::vector<net::Prefix> found;
    std::ranges::copy_if(prefixes, std::back_inserter(found), [&](const net::Prefix& prefix) {
        return (only && !allowed.matches(prefix)) || denied.matches(prefix);
    });
    return found;
}

Ranges PrefixesGoal::missing(const std::set<net::Prefix>& prefixes) const {
    Ranges found;
    std::ranges::copy_if(includes, std::back_inserter(found),
                         [&](const net::PrefixRange& range) { return !range.matches_any(prefixes); });
    return found;
}

const CheckType bgp_prefixes{"bgp_prefixes", "How many prefixes are accepted from a neighbor, and which.",
                             true, read_prefixes_check<net::Direction::accepted>};

const CheckType bgp_advertised{"bgp_advertised", "How many prefixes are sent to a neighbor, and which.", true,
                               read_prefixes_check<net::Direction::advertised>};

} // namespace netdryrun::check
