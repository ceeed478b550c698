#include "netdryrun/check/check.hpp"

namespace netdryrun::check {
namespace {

struct Range {
    std::optional<std::uint64_t> min, max;

    bool holds(std::uint64_t count) const { return count >= min.value_or(0) && count <= max.value_or(count); }
};

std::pair<Range, std::string> read_range(input::Fields& fields) {
    const Range range{fields.number("min"), fields.number("max")};
    const auto exact = fields.number("exact");
    const bool has_bound = fields.has("min") || fields.has("max");
    if (!has_bound && !fields.has("exact"))
        fields.reject("min", "a bgp_prefixes check needs 'min', 'max' or 'exact'");
    if (has_bound && fields.has("exact"))
        fields.reject("exact", "'exact' cannot be combined with 'min' or 'max'");
    if (range.min && range.max && range.min > range.max)
        fields.reject("min", "'min' ({}) is greater than 'max' ({})", *range.min, *range.max);
    if (exact)
        return {{exact, exact}, fmt::format("== {}", *exact)};
    Strings bounds;
    if (range.min)
        bounds.push_back(fmt::format(">= {}", *range.min));
    if (range.max)
        bounds.push_back(fmt::format("<= {}", *range.max));
    return {range, join(bounds, " and ")};
}

Expectation read_bgp_prefixes(input::Fields& fields, const std::string& node, const std::string& vrf) {
    constexpr auto default_family = "ipv4-unicast";
    fields.require({"neighbor"});
    const auto neighbor = fields.text("neighbor", input::as_neighbor).value_or("");
    const auto bounds = read_range(fields);
    const auto range = bounds.first;
    const auto family =
        fields.choice("afi", {default_family, "ipv6-unicast", "evpn"}).value_or(default_family);

    auto evaluate = [=, wanted = bounds.second](const net::LabState& state) -> Finding {
        const auto& sessions = state.of(node).sessions;
        if (const auto problem = not_one_session(sessions, neighbor))
            return {false, *problem};
        const auto& session = sessions.front();
        if (!session.established())
            return {false, "the session is not established: it is " + session.describe_state()};
        const auto accepted = session.family(family).prefixes;
        Finding result{range.holds(accepted), counted(accepted, "prefix", "prefixes") + " accepted"};
        if (!result.passed)
            result.detail += ", expected " + wanted;
        if (!session.family(family).negotiated)
            result.warning = {"family_not_carried", "",
                              fmt::format("the session to {} does not carry {}, so its count is always 0",
                                          neighbor, family)};
        return result;
    };
    Expectation expectation{
        .description = fmt::format("{}prefixes from {}{} {}", family == default_family ? "" : family + " ",
                                   neighbor, net::in_vrf(vrf), bounds.second),
        .goal = PrefixesGoal{{vrf, neighbor}, family, net::Direction::accepted, range.min, range.max},
        .timing = range.max ? Timing::enter_hold : Timing::positive,
        .questions = {{node, net::PrefixCountQuery{{vrf, neighbor}, family}}},
        .evaluate = evaluate};
    if (range.min == 0U && !range.max)
        expectation.warnings.push_back(
            {"min_zero", "", "'min: 0' alone accepts any count; it only shows that the session is up"});
    return expectation;
}

} // namespace

std::vector<net::Prefix> PrefixesGoal::forbidden(const std::set<net::Prefix>& prefixes) const {
    std::vector<net::Prefix> found;
    for (const auto& prefix : prefixes) {
        const auto matches = [&](const net::PrefixRange& range) { return range.matches(prefix); };
        if ((only && std::ranges::none_of(*only, matches)) || std::ranges::any_of(never, matches))
            found.push_back(prefix);
    }
    return found;
}

PrefixesGoal::Ranges PrefixesGoal::missing(const std::set<net::Prefix>& prefixes) const {
    Ranges found;
    for (const auto& range : includes)
        if (!prefixes.contains(range.network) || !range.matches(range.network))
            if (std::ranges::none_of(prefixes, [&](auto& prefix) { return range.matches(prefix); }))
                found.push_back(range);
    return found;
}

const CheckType bgp_prefixes{"bgp_prefixes",
                             "The number of prefixes accepted from a neighbor is within a range.", true,
                             read_bgp_prefixes};

} // namespace netdryrun::check
