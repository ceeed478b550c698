// Why packets take another way than a check wants.
#include "netdryrun/explain/delivery.hpp"
#include "netdryrun/explain/igp.hpp"
#include "netdryrun/explain/missing_route.hpp"
#include "netdryrun/explain/preference.hpp"

namespace netdryrun::explain {
namespace {

// The router that the IGP is asked to reach for a route.
std::string igp_destination(Inquiry& inquiry, const Speaker& speaker, const net::Prefix& prefix,
                            const net::Route& route) {
    if (route.protocol != "bgp") {
        const auto sources = igp_sources(inquiry.survey, route.protocol, prefix);
        return sources.size() == 1 ? sources.front() : "";
    }
    const auto* best = inquiry.best_path(speaker, prefix);
    const auto* learned = best ? find_peering(inquiry.survey, speaker, best->from) : nullptr;
    return learned && learned->is_internal() ? way_of(inquiry, speaker, prefix, *best).ingress() : "";
}

std::set<std::string> wanted_interfaces(const Survey& survey, const std::string& node,
                                        const Strings& next_hops) {
    std::set<std::string> interfaces;
    for (const auto& hop : next_hops) {
        const auto address = net::Address::parse(hop);
        interfaces.insert(address ? survey.facing(node, *address).value_or(Place()).second : hop);
    }
    return interfaces;
}

bool is_on(const Survey& survey, const End& end, const std::set<std::string>& interfaces) {
    if (!end.session)
        return true;
    const auto link =
        end.session->remote_address ? survey.facing(end.node, *end.session->remote_address) : std::nullopt;
    return interfaces.contains(link ? link->second : end.session->interface);
}

// Why the speaker does not use the eBGP neighbors that are wanted, or that could give it more next hops.
std::vector<Cause> idle_neighbors(Inquiry& inquiry, const Speaker& speaker, const net::Prefix& prefix,
                                  const std::set<std::string>& interfaces, bool is_to_share) {
    const auto& survey = inquiry.survey;
    std::vector<Cause> causes;
    for (const auto& back : survey.peerings(speaker.node)) {
        const auto peering = back.reversed();
        if (back.is_internal() || !is_meant_for(survey, back, net::family_of(prefix)) ||
            (!interfaces.empty() && !is_on(survey, back.near, interfaces)))
            continue;
        // With no list to go by, a neighbor that hears of the prefix only from here is no candidate.
        const auto* best = inquiry.best_path(peering.near, prefix);
        const auto* learned = best ? find_peering(survey, peering.near, best->from) : nullptr;
        if (!interfaces.empty() || survey.peerings(peering.near.node).size() > 1 ||
            (best && !(learned && learned->far.node == speaker.node)))
            causes.push_back(why_not_taken(inquiry, peering, prefix, is_to_share));
    }
    return causes;
}

} // namespace

Cause why_next_hops_differ(Inquiry& inquiry, const std::string& node, const check::RouteGoal& goal) {
    const auto& survey = inquiry.survey;
    const Speaker speaker{node, goal.route.vrf};
    const auto& prefix = goal.route.prefix;
    const auto& route = *inquiry.active_route(speaker, prefix);
    if (const auto* own = static_route_to(survey, speaker, prefix.address());
        own && route.protocol == "static")
        return blame(node, &own->line, "{} has the static route '{}'", node, own->line.text);
    const auto interfaces = wanted_interfaces(survey, node, goal.next_hops);
    const auto wanted_count = std::max<std::size_t>(goal.min_next_hops, interfaces.size());

    if (const auto destination = igp_destination(inquiry, speaker, prefix, route); !destination.empty()) {
        const auto is_wanted = [&](const ShortestPaths& paths) {
            return interfaces.empty() ? paths.first_hops.size() >= wanted_count
                                      : paths.first_hops == interfaces;
        };
        if (const auto cause = igp_detour(inquiry, node, destination, prefix.is_v6(), is_wanted))
            return *cause;
        for (const auto& [protocol, igp] : survey.config(node).igps)
            if (const auto* most = igp.settings.find(net::Setting::maximum_paths);
                most && to_number<std::size_t>(most->value) < wanted_count)
                return blame(node, most, "{} limits the paths that it uses by '{}'", node, most->text);
    }
    auto causes = route.protocol == "bgp"
                      ? idle_neighbors(inquiry, speaker, prefix, interfaces, wanted_count > 1)
                      : std::vector<Cause>();
    causes.insert(causes.begin(),
                  dead_end("{} has it by {}, and no single link or cost accounts for its next hops", node,
                           route.protocol));
    return agreed(causes);
}

Cause why_way_differs(Inquiry& inquiry, const std::string& node, const check::ForwardingGoal& goal) {
    const auto& survey = inquiry.survey;
    const auto delivery = follow_packet(inquiry, {node, goal.vrf}, {.target = goal.target});
    if (delivery.loss)
        return *delivery.loss;
    const auto nodes = delivery.nodes();
    const auto step = fmt::format("it passes {}", join_some(nodes, 8));
    if (const auto cause = overriding_static_route(inquiry, nodes, goal.target))
        return cause->after("{}", step);

    auto core = nodes;
    std::erase_if(core,
                  [&](const std::string& each) { return igps_of(survey, each, goal.target.is_v6).empty(); });
    const auto is_wanted = [&](const ShortestPaths& paths) {
        return std::ranges::all_of(goal.via,
                                   [&](const std::string& via) {
                                       return paths.on_all.contains(via) ||
                                              (is_in(via, nodes) && !is_in(via, core));
                                   }) &&
               std::ranges::none_of(goal.avoid,
                                    [&](const std::string& avoid) { return paths.on_some.contains(avoid); });
    };
    if (const auto cause = core.size() > 1
                               ? igp_detour(inquiry, core.front(), core.back(), goal.target.is_v6, is_wanted)
                               : std::nullopt)
        return cause->after("{}", step);

    std::vector<Cause> causes{dead_end("no single link, cost or policy accounts for that")};
    std::set<std::string> seen_ases;
    for (const auto& router : nodes) {
        if (!survey.is_router(router) || !seen_ases.insert(bgp_of(survey, {router}).line.value).second)
            continue;
        const auto prefix = prefix_for(survey, router, goal.target);
        const auto entries = entries_for(inquiry, {router}, prefix);
        const auto touches = [](const Peering& entry, const Strings& some) {
            return is_in(entry.near.node, some) || is_in(entry.far.node, some);
        };
        const bool uses_avoided = std::ranges::any_of(entries, [&](const Peering& entry) {
            return touches(entry, goal.avoid) && is_in(entry.near.node, nodes);
        });
        auto missed = goal.via;
        std::erase_if(missed, [&](const std::string& via) { return is_in(via, nodes); });
        for (const auto& entry : entries)
            if (!touches(entry, goal.avoid) && (touches(entry, missed) || (uses_avoided && missed.empty())))
                causes.push_back(why_not_taken(inquiry, entry, prefix));
    }
    return agreed(causes).after("{}", step);
}

} // namespace netdryrun::explain
