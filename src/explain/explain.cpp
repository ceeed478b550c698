// Starts each type of check on its trail.
#include "netdryrun/explain/explain.hpp"

#include "netdryrun/explain/count.hpp"
#include "netdryrun/explain/evpn.hpp"
#include "netdryrun/explain/igp.hpp"
#include "netdryrun/explain/missing_route.hpp"
#include "netdryrun/explain/preference.hpp"
#include "netdryrun/explain/session.hpp"
#include "netdryrun/explain/unwanted_route.hpp"

#include <boost/range/adaptor/reversed.hpp>

namespace netdryrun::explain {
namespace {

class Symptom {
public:
    Symptom(Inquiry& inquiry, const check::Check& check)
        : inquiry_(inquiry), survey_(inquiry.survey), check_(check), node_(check.node) {}

    Cause operator()(const check::SessionGoal& goal) const {
        const auto* peering = find_peering(survey_, {node_, goal.session.vrf}, goal.session.neighbor);
        if (!peering)
            return why_no_such_neighbor(inquiry_, {node_, goal.session.vrf}, goal.session.neighbor);
        if (!peering->near.session->established())
            return why_session_is_down(inquiry_, *peering);
        inquiry_.cite(peering->near);
        return dead_end("{} is up{}", peering->str(),
                        goal.state == "established"
                            ? " now"
                            : ", as both ends have configured it and neither has shut it down");
    }

    Cause operator()(const check::PrefixesGoal& goal) const {
        return why_prefixes_differ(inquiry_, node_, goal);
    }

    Cause operator()(const check::RouteGoal& goal) const {
        const auto& route = goal.route;
        const Speaker speaker{node_, route.vrf};
        if (route.proves_absence)
            return why_route_is_present(inquiry_, speaker, route.prefix, route.protocol);
        const auto* active = inquiry_.active_route(speaker, route.prefix);
        if (active && net::protocol_matches(route.protocol, active->protocol) &&
            (!goal.next_hops.empty() || goal.min_next_hops > 0))
            return why_next_hops_differ(inquiry_, node_, goal);
        return why_route_is_missing(inquiry_, speaker, route.prefix, route.protocol);
    }

    Cause operator()(const check::BgpRouteGoal& goal) const {
        return goal.present
                   ? why_attributes_differ(inquiry_, check_, goal)
                   : why_route_is_present(inquiry_, {node_, goal.paths.vrf}, goal.paths.prefix, "bgp");
    }

    Cause operator()(const check::PingGoal& goal) const {
        const auto& ping = goal.ping;
        if (!goal.succeeds)
            return why_it_arrives(ping.vrf, {"icmp", ping.source, ping.target});
        if (!ping.zone.empty())
            return link_fault(inquiry_, {node_, ping.zone})
                .value_or(dead_end("{}:{} is up", node_, ping.zone));
        return why_no_answer(inquiry_, {node_, ping.vrf}, {"icmp", ping.source, ping.target}, ping.size);
    }

    Cause operator()(const check::ConnectGoal& goal) const {
        const auto& [protocol, address, port] = goal.service;
        return goal.succeeds ? why_no_answer(inquiry_, {node_, goal.vrf},
                                             {protocol, std::nullopt, address, port}, std::nullopt)
                             : why_it_arrives(goal.vrf, {protocol, std::nullopt, address});
    }

    Cause operator()(const check::AdjacencyGoal& goal) const {
        if (!goal.is_up || goal.vrf != net::default_vrf) {
            inquiry_.neighbors({node_, goal.vrf}, goal.protocol);
            return dead_end("{}", goal.is_up ? "an IGP in a VRF cannot be followed"
                                             : "both ends are configured for it, and agree");
        }
        std::vector<Cause> causes{dead_end("no link of {} leads to such a neighbor that is down", node_)};
        for (const auto& [name, port] : survey_.of(node_).ports) {
            const Place near{node_, name};
            for (const auto& far : goal.interface.empty() || goal.interface == name ? survey_.neighbors(near)
                                                                                    : std::vector<Place>())
                if (survey_.is_router(far.first) && is_named(goal, far) &&
                    !(is_adjacent(inquiry_, goal.protocol, near) &&
                      is_adjacent(inquiry_, goal.protocol, far)))
                    causes.push_back(goal.protocol == "bfd"
                                         ? why_bfd_is_down(inquiry_, near, far)
                                         : why_link_is_unusable(inquiry_, goal.protocol, {near, far},
                                                                is_for_ipv6(goal.protocol, near, far)));
        }
        return agreed(causes);
    }

    Cause operator()(const check::ForwardingGoal& goal) const {
        return why_way_differs(inquiry_, node_, goal);
    }
    Cause operator()(const check::EvpnGoal& goal) const { return why_vni_differs(inquiry_, node_, goal); }
    Cause operator()(const check::CommandGoal& /*goal*/) const {
        return dead_end("only its author knows what the command's output stands for");
    }

private:
    // A route is at fault only if a check says that it should not be there. Otherwise a filter may be
    // missing.
    Cause why_it_arrives(const std::string& vrf, const Traffic& traffic) const {
        const auto& target = *traffic.destination;
        const auto delivery =
            follow_packet(inquiry_, {node_, vrf}, {.target = target, .source = traffic.source});
        const auto nodes = delivery.nodes();
        if (delivery.loss && traffic.protocol == "icmp")
            return dead_end("it does not get through now");
        if (delivery.loss)
            return delivery.loss->after("it is lost before any filter can be tested");
        for (const auto& witness : inquiry_.witnesses())
            if (const auto prefix = witness.prefix_wanted(false); prefix && !witness.has_passed &&
                                                                  prefix->contains(target) &&
                                                                  is_in(witness.check->node, nodes))
                return why_route_is_present(inquiry_, {witness.check->node}, *prefix);
        auto filtering = nodes;
        std::erase_if(filtering, [&](const std::string& node) {
            const auto& rules = survey_.of(node).kernel.drop_rules;
            return std::ranges::find(rules, traffic.protocol, &net::DropRule::protocol) == rules.end();
        });
        if (!filtering.empty() && delivery.beyond(node_, filtering).contains(delivery.receiver))
            return why_it_passes_by(delivery, filtering);
        if (filtering.size() == 1) {
            inquiry_.cite_kernel(filtering.front());
            return blame(filtering.front(), nullptr,
                         "{} has the only filter for {} on the way, and it lets this through",
                         filtering.front(), traffic.protocol);
        }
        return dead_end("no filter on {} is seen to stop it", join_some(nodes, 8));
    }

    Cause why_it_passes_by(const Delivery& delivery, const Strings& filtering) const {
        auto beside = delivery.nodes();
        std::erase_if(beside, [&](const std::string& node) {
            return std::ranges::any_of(filtering, [&](const std::string& filter) {
                return delivery.beyond(node).contains(filter) || delivery.beyond(filter).contains(node);
            });
        });
        const auto text = fmt::format("an equal-cost path avoids the filter on {}", join_some(filtering));
        return beside.size() == 1
                   ? blame(beside.front(), nullptr, "{}, and {} has none", text, beside.front())
                   : unattributed("{}", text);
    }

    bool is_named(const check::AdjacencyGoal& goal, const Place& far) const {
        const auto address = net::Address::parse(goal.neighbor);
        const bool is_nobodys =
            address && survey_.owners(*address).empty() && router_with_id(survey_, *address).empty();
        if (!goal.peer.empty() || goal.neighbor.empty())
            return goal.peer.empty() || goal.peer == far.first;
        if (is_nobodys)
            return survey_.facing(node_, *address) &&
                   is_in(far, survey_.neighbors(*survey_.facing(node_, *address)));
        return address ? survey_.owns(far.first, *address) || router_with_id(survey_, *address) == far.first
                       : goal.neighbor == far.first;
    }

    bool is_for_ipv6(const std::string& protocol, const Place& near, const Place& far) const {
        return protocol == "ospf6" ||
               (protocol == "isis" && !runs_on(igp_settings(survey_, protocol, near), protocol, false) &&
                !runs_on(igp_settings(survey_, protocol, far), protocol, false));
    }

    Inquiry& inquiry_;
    const Survey& survey_;
    const check::Check& check_;
    const std::string& node_;
};

// The answers of the nodes that the text names, as far as they fit in a report with many failures.
platform::Replies evidence_for(const std::string& text, const std::string& node,
                               const std::vector<const Lookup*>& consulted) {
    constexpr std::size_t most_replies = 8, longest_reply = 8'000;
    auto spaced = text;
    std::ranges::replace_if(
        spaced,
        [](char c) {
            return contains(",;:'()", {&c, 1});
        },
        ' ');
    const auto named = words(spaced);
    platform::Replies evidence;
    for (const auto& lookup : boost::adaptors::reverse(consulted))
        for (const auto& reply : lookup->evidence)
            if (evidence.size() < most_replies && reply->output.size() <= longest_reply &&
                (reply->node == node || is_in(reply->node, named)) &&
                std::ranges::none_of(evidence, [&](auto& kept) {
                    return kept->node == reply->node && kept->command == reply->command;
                }))
                evidence.insert(evidence.begin(), reply);
    return evidence;
}

} // namespace

std::string Explanation::text() const {
    auto steps = cause.trail;
    steps.push_back(cause.is_established() ? cause.text : "the trail ends here");
    return join(steps, "; ");
}

std::optional<Explanation> explain(Inquiry& inquiry, const check::Check& check) {
    const auto& survey = inquiry.survey;
    Explanation explanation;
    inquiry.begin();
    try {
        if (const auto unreadable = survey.unreadable().find(check.node);
            unreadable != survey.unreadable().end())
            throw Error("{} cannot be read: {}", check.node, unreadable->second);
        explanation.cause = std::visit(Symptom(inquiry, check), check.expects.goal);
    } catch (const Unanswered&) {
        return std::nullopt;
    } catch (const Error& error) {
        explanation.cause = dead_end("{}", error.what());
    }
    explanation.cause.line = survey.locate(explanation.cause.node, explanation.cause.line);
    explanation.evidence = evidence_for(explanation.text(), check.node, inquiry.consulted());
    return explanation;
}

std::vector<Warning> undefined_policies(const platform::LabDefinition& lab) {
    std::vector<Warning> warnings;
    for (const auto& [node, platform] : lab.platforms) {
        const auto policies = platform->configuration(lab.topology, *lab.topology.find(node)).policies;
        Strings defined;
        std::ranges::transform(policies.names(), std::back_inserter(defined), &net::PolicyName::name);
        for (const auto& [name, line] : policies.uses)
            if (!policies.defines(name))
                warnings.push_back(
                    {"undefined_policy", node,
                     fmt::format("{}:{}: {} is used but not defined{}", line.file, line.line,
                                 one_line(name.str()),
                                 is_in(name.name, defined) ? "" : did_you_mean(name.name, defined))});
    }
    return warnings;
}

} // namespace netdryrun::explain
