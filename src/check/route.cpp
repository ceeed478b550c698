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

Expectation read_route(input::Fields& fields, const std::string& node, const std::string& vrf) {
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
    if (!query.protocol.empty() && !is_in(query.protocol, platform::protocol_names()))
        expectation.warnings.push_back(
            {"unknown_protocol", "",
             fmt::format("no driver reports the protocol '{}', so no route can match{}",
                         one_line(query.protocol),
                         did_you_mean(query.protocol, platform::protocol_names()))});
    return expectation;
}

} // namespace

const CheckType route{"route", "A route is active in the routing table, or wholly absent from it.", true,
                      read_route};

} // namespace netdryrun::check
