#include "netdryrun/check/check.hpp"
#include "netdryrun/platform/table.hpp"

namespace netdryrun::check {
namespace {

std::string describe_routes(const net::Routes& routes) {
    Strings parts;
    for (const auto& entry : routes) {
        const auto part =
            entry.active() ? entry.protocol : fmt::format("{} ({})", entry.protocol, entry.inactive_because);
        if (!is_in(part, parts))
            parts.push_back(part);
    }
    return join(parts);
}

Finding evaluate_route(const net::RouteQuery& query, const net::Routes& routes) {
    net::Routes matching, active;
    std::ranges::copy_if(routes, std::back_inserter(matching), [&](const net::Route& entry) {
        return net::protocol_matches(query.protocol, entry.protocol);
    });
    std::ranges::copy_if(matching, std::back_inserter(active), &net::Route::active);
    if (routes.empty())
        return {query.proves_absence, query.proves_absence ? "absent" : "not in the routing table"};
    if (matching.empty())
        return {query.proves_absence,
                fmt::format("{} via {}; seen via {}", query.proves_absence ? "absent" : "no route",
                            query.protocol, describe_routes(routes))};
    if (query.proves_absence)
        return {false, "unexpectedly present via " + describe_routes(matching)};
    if (active.empty())
        return {false, "not active; seen via " + describe_routes(routes)};
    return {true, "active via " + describe_routes(active)};
}

// Each of those wanted has a next hop of its own, and none is left. Addresses choose first, as they say more.
bool are_exactly(Strings wanted, std::vector<net::NextHop> hops) {
    std::partition(wanted.begin(), wanted.end(),
                   [](const std::string& name) { return net::Address::parse(name).has_value(); });
    for (const auto& name : wanted) {
        const auto hop = std::ranges::find_if(hops, [&](const net::NextHop& each) {
            return each.interface == name || each.str() == name ||
                   (each.address && each.address->str() == name);
        });
        if (hop == hops.end())
            return false;
        hops.erase(hop);
    }
    return hops.empty();
}

Finding evaluate_next_hops(const RouteGoal& goal, const net::Routes& routes) {
    auto finding = evaluate_route(goal.route, routes);
    if (!finding.passed)
        return finding;
    std::set<net::NextHop> hops;
    for (const auto& entry : routes)
        if (entry.active() && net::protocol_matches(goal.route.protocol, entry.protocol))
            hops.insert(entry.next_hops.begin(), entry.next_hops.end());
    Strings seen;
    std::ranges::transform(hops, std::back_inserter(seen), &net::NextHop::str);
    finding.detail += fmt::format(", with {}: {}", counted(seen.size(), "next hop"), join_some(seen, 8));

    const auto forwarding = std::ranges::count(hops, net::NextHop::Action::forward, &net::NextHop::action);
    if (std::cmp_less(forwarding, goal.min_next_hops))
        return {false, fmt::format("{}; expected at least {}", finding.detail, goal.min_next_hops)};
    if (!goal.next_hops.empty() && !are_exactly(goal.next_hops, {hops.begin(), hops.end()}))
        return {false, fmt::format("{}; expected {}", finding.detail, join(goal.next_hops))};
    return finding;
}

void expect_next_hops(input::Fields& fields, const std::string& node, Expectation& expectation) {
    auto& goal = std::get<RouteGoal>(expectation.goal);
    goal.next_hops = fields.texts("next_hops", input::as_neighbor);
    const auto fewest = fields.number("min_next_hops");
    if (fewest == 0U || (fewest && fields.has("next_hops")))
        fields.reject("min_next_hops",
                      "'min_next_hops' must be at least 1, and stands in place of 'next_hops'");
    goal.min_next_hops = fewest.value_or(0);
    if (goal.next_hops.empty() && !fewest)
        return;
    if (goal.route.proves_absence)
        fields.reject("present", "a route that must be absent has no next hops");
    expectation.description += fewest ? " with at least " + counted(*fewest, "next hop")
                                      : " through " + join(goal.next_hops, " and ");
    expectation.timing = fewest ? Timing::positive : Timing::enter_hold;
    expectation.questions = {{node, net::NextHopsQuery{goal.route}}};
    expectation.evaluate = [node, goal](const net::LabState& state) {
        return evaluate_next_hops(goal, state.of(node).about(goal.route.vrf, goal.route.prefix).routes);
    };
}

Expectation read_route(input::Fields& fields, const Subject& subject) {
    const auto &node = subject.node, &vrf = subject.vrf;
    fields.require({"prefix"});
    const auto as_protocol = [](const std::string& name) {
        if (name.empty())
            throw Error("it is empty");
        return lower(name);
    };
    const net::RouteQuery query{.vrf = vrf,
                                .prefix = fields.prefix("prefix").value_or(net::Prefix()),
                                .protocol = fields.text("protocol", as_protocol).value_or(""),
                                .proves_absence = !fields.flag("present").value_or(true)};
    Expectation expectation{
        .description = fmt::format("route {}{}{} is {}", query.prefix.str(),
                                   query.protocol.empty() ? "" : " via " + query.protocol, net::in_vrf(vrf),
                                   query.proves_absence ? "absent" : "present"),
        .goal = RouteGoal{query},
        .timing = query.proves_absence ? Timing::hold : Timing::positive,
        .questions = {{node, query}},
        .evaluate = [=](const net::LabState& state) {
            return evaluate_route(query, state.of(node).about(query.vrf, query.prefix).routes);
        }};
    expect_next_hops(fields, node, expectation);
    if (!query.protocol.empty() && !is_in(query.protocol, platform::protocol_names()))
        expectation.warnings.push_back(
            {"unknown_protocol", "",
             fmt::format("no driver reports the protocol '{}', so no route can match{}",
                         one_line(query.protocol),
                         did_you_mean(query.protocol, platform::protocol_names()))});
    return expectation;
}

} // namespace

const CheckType route{
    "route", "A route is active in the routing table, with the given next hops, or is wholly absent.", true,
    read_route};

} // namespace netdryrun::check
