#include "netdryrun/explain/unwanted_route.hpp"

#include "netdryrun/explain/communities.hpp"
#include "netdryrun/explain/igp.hpp"
#include "netdryrun/explain/origin.hpp"
#include "netdryrun/net/community.hpp"

namespace netdryrun::explain {
namespace {

using net::Setting;

// One end of a session on the way, where the route could have been stopped.
struct Gate {
    const Way::Leg* leg;
    bool is_inbound;

    const End& end() const { return is_inbound ? leg->peering.far : leg->peering.near; }
    const End& other() const { return is_inbound ? leg->peering.near : leg->peering.far; }
    const std::vector<Screening>& screenings() const { return is_inbound ? leg->inbound : leg->outbound; }
    std::string direction() const {
        return (is_inbound ? "from " : "to ") +
               (other().node.empty() ? end().session->neighbor : other().node);
    }
    Announcement route(const net::Prefix& prefix) const {
        return announcement_of(prefix, is_inbound ? leg->after : leg->before);
    }
};

bool matches_all(const net::ListEntry& entry) {
    return entry.pattern == ".*" || (entry.range && entry.range->shortest == 0 &&
                                     entry.range->longest == entry.range->network.address().bits());
}

bool is_selective(const net::Policies& policies, const net::PolicyName& name) {
    if (name.kind == net::PolicyName::Kind::filter)
        return policies.filters.at(name.name).is_selective;
    if (name.kind != net::PolicyName::Kind::route_map)
        return !std::ranges::all_of(or_empty(policies.lists, name),
                                    [](auto& entry) { return entry.permits && matches_all(entry); });
    return std::ranges::any_of(or_empty(policies.route_maps, name.name), [&](const auto& numbered) {
        const auto& entry = numbered.second;
        return !entry.permits || !entry.calls.empty() || std::ranges::any_of(entry.matches, [&](auto& match) {
            return !match.list || is_selective(policies, *match.list);
        });
    });
}

// The checks on the same prefix show how far it is meant to come, and where it is already unwelcome.
std::vector<Gate> gates_in_question(const Inquiry& inquiry, const Way& way, bool& is_origin_meant) {
    const auto testifies = [&](const End& end, bool present) {
        return std::ranges::any_of(inquiry.witnesses(way.prefix), [&](const Witness& witness) {
            return witness.check->node == end.node && witness.prefix_wanted(present) &&
                   witness.has_passed == present;
        });
    };
    is_origin_meant = std::ranges::any_of(inquiry.witnesses(way.prefix), [](const Witness& witness) {
        return witness.has_passed && witness.prefix_wanted(true);
    });
    std::vector<Gate> gates;
    for (const auto& leg : way.legs) {
        if (testifies(leg.peering.near, true))
            gates.clear();
        gates.push_back({&leg, false});
        if (!leg.is_only_sent)
            gates.push_back({&leg, true});
        if (testifies(leg.peering.far, false))
            break;
    }
    return gates;
}

// A policy that would stop the route, and that nothing on the router names.
std::optional<Cause> forgotten_policy(const Survey& survey, const Gate& gate, const net::Prefix& prefix) {
    const auto& node = gate.end().node;
    const auto& policies = survey.config(node).policies;
    for (const auto& name :
         gate.leg->peering.is_internal() ? std::vector<net::PolicyName>() : unused_policies(policies)) {
        const auto is_unused_there = [&](const std::string& other) {
            return other != node && is_in(name, unused_policies(survey.config(other).policies));
        };
        auto route = gate.route(prefix);
        const auto ruling = apply_policy(policies, name, first_line(policies, name), route);
        const bool is_for_family = name.kind != (prefix.is_v6() ? net::PolicyName::Kind::prefix_list
                                                                : net::PolicyName::Kind::ipv6_prefix_list);
        if ((ruling.denies() || ruling.matched || !ruling.actions.empty()) && is_for_family &&
            std::ranges::none_of(survey.routers(), is_unused_there))
            return blame(node, &first_line(policies, name),
                         "{} defines {}, which bears on the route, and uses it nowhere", node, name.str());
    }
    return std::nullopt;
}

// Another session between the same two ASes has a policy that would stop the route.
std::optional<Cause> unlike_its_twin(const Survey& survey, const Gate& gate, const net::Prefix& prefix) {
    const auto& end = gate.end();
    for (const auto& node : gate.leg->peering.is_internal() ? Strings() : survey.routers()) {
        for (const auto& twin : survey.peerings(node)) {
            auto route = gate.route(prefix);
            if (!twin.is_up() || twin.near.session == end.session || twin.near.as() != end.as() ||
                twin.far.as() != gate.other().as() || !twin.near.session->family(route.family).negotiated)
                continue;
            for (const auto& screening : screen(survey, twin.near, gate.is_inbound, route))
                if (screening.ruling.denies())
                    return blame(end.node,
                                 gate.screenings().empty() ? end.line()
                                                           : gate.screenings().back().ruling.line,
                                 "{} permits routes {} that {} denies on its own session with that AS",
                                 end.node, gate.direction(), node);
        }
    }
    return std::nullopt;
}

Cause too_lenient(const Inquiry& inquiry, const Way& way, const Gate& gate, const Screening& screening) {
    const auto& [node, policy, use, ruling] = screening;
    const auto filter = blame(node, ruling.line, "{} permits routes {} by '{}'", node, gate.direction(),
                              ruling.line ? ruling.line->text : use->text);
    return filter_or_tagger(inquiry, way, filter, ruling);
}

// The filters on the way that stop some routes. One that is unlike its namesakes is the likeliest to be
// wrong. Next comes a route server's, which all its clients rely on: on the way in, unless some are meant to
// get the route.
std::vector<Cause> lenient_filters(const Inquiry& inquiry, const Way& way, const std::vector<Gate>& gates,
                                   bool is_origin_meant) {
    const auto& survey = inquiry.survey;
    std::map<std::pair<int, bool>, std::vector<Cause>> by_likeness;
    for (const auto& gate : gates) {
        const bool is_relied_on =
            gate.is_inbound != is_origin_meant &&
            gate.end().family(net::family_of(way.prefix)).find(Setting::route_server_client);
        for (const auto& screening : gate.screenings()) {
            if (!is_selective(survey.config(screening.node).policies, screening.policy))
                continue;
            const auto cause = too_lenient(inquiry, way, gate, screening);
            auto lists = screening.ruling.missed;
            lists.push_back(screening.ruling.matched.value_or(screening.policy));
            int likeness = likeness_to_namesakes(survey, screening.node, screening.policy);
            for (const auto& list : lists)
                likeness = std::min(likeness, likeness_to_namesakes(survey, screening.node, list));
            by_likeness[{cause.node == screening.node ? likeness : 0, !is_relied_on}].push_back(cause);
        }
    }
    return by_likeness.empty() ? std::vector<Cause>() : by_likeness.begin()->second;
}

std::optional<Cause> open_aggregate(const Gate& gate, const net::Prefix& prefix) {
    for (const auto& origination : or_empty(gate.end().bgp->families, net::family_of(prefix)).originations)
        if (origination.kind == net::Origination::Kind::aggregate && !gate.is_inbound &&
            !gate.leg->peering.is_internal() && origination.prefix.length() < prefix.length() &&
            origination.prefix.contains(prefix.address()))
            return blame(gate.end().node, &origination.line, "{} sends the parts of its aggregate {} too",
                         gate.end().node, origination.prefix.str());
    return std::nullopt;
}

Cause find_leak(const Inquiry& inquiry, const Way& way) {
    const auto& survey = inquiry.survey;
    if (const auto loss = who_untags(way, {net::normalize_community("no-export").value_or("")}))
        return *loss;
    bool is_origin_meant = false;
    const auto gates = gates_in_question(inquiry, way, is_origin_meant);
    std::vector<Cause> causes;
    for (const auto test : {forgotten_policy, unlike_its_twin}) {
        for (const auto& gate : gates)
            if (const auto cause = test(survey, gate, way.prefix))
                causes.push_back(*cause);
        if (!causes.empty())
            return agreed(causes);
    }
    causes = lenient_filters(inquiry, way, gates, is_origin_meant);
    for (const auto& gate : gates)
        if (const auto cause = open_aggregate(gate, way.prefix))
            causes.push_back(*cause);
    if (!causes.empty())
        return agreed(causes);

    const auto borders = std::ranges::count_if(
        gates, [](const Gate& gate) { return !gate.is_inbound && !gate.leg->peering.is_internal(); });
    if (way.is_complete && !is_origin_meant && (borders <= 1 || way.is_redistributed))
        return blame(way.origin.node, way.line, "{} originates {}, and no filter is in the way",
                     way.origin.node,
                     way.line ? fmt::format("routes by '{}'", way.line->text) : way.prefix.str());
    return dead_end("no router on that way has a filter for it");
}

} // namespace

Cause why_path_leaks(const Inquiry& inquiry, const Way& way) {
    return find_leak(inquiry, way).after("{}", way.describe(inquiry.survey));
}

Cause why_route_is_present(Inquiry& inquiry, const Speaker& speaker, const net::Prefix& prefix,
                           const std::string& protocol) {
    const auto& survey = inquiry.survey;
    if (const auto& paths = inquiry.paths(speaker, prefix);
        !paths.empty() && (protocol.empty() || protocol.starts_with("bgp"))) {
        const auto* best = inquiry.best_path(speaker, prefix);
        return why_path_leaks(inquiry, way_of(inquiry, speaker, prefix, best ? *best : paths.front()));
    }
    std::vector<Cause> causes{dead_end("its origin cannot be followed")};
    for (const auto& route : inquiry.routes(speaker, prefix)) {
        const auto sources = net::is_learned(route.protocol) ? igp_sources(survey, route.protocol, prefix)
                                                             : Strings{speaker.node};
        for (const auto& node : net::protocol_matches(protocol, route.protocol) ? sources : Strings()) {
            const auto& igp = or_empty(survey.config(node).igps, route.protocol);
            const auto* line = igp.settings.find(Setting::originates_default);
            for (const auto& holding : holdings(survey, prefix)) {
                const auto* redistribution = redistribution_of(igp.originations, holding.protocol());
                if (holding.node == node)
                    line = redistribution ? &redistribution->line : holding.line;
            }
            causes.push_back(
                blame(node, line, "{} originates {} as a {} route", node, prefix.str(), route.protocol));
        }
    }
    return agreed(causes);
}

} // namespace netdryrun::explain
