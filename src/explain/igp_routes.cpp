// Why an IGP has no route to a prefix, or not the wanted one.
#include "netdryrun/explain/igp.hpp"
#include "netdryrun/explain/link.hpp"
#include "netdryrun/explain/origin.hpp"
#include "netdryrun/explain/policy.hpp"

#include <span>

namespace netdryrun::explain {
namespace {

using net::Setting;

struct Arc {
    std::string from, to, interface;
    std::uint64_t cost = 0;
};
using Distances = std::map<std::string, std::uint64_t>;

Distances distances_from(const Strings& starts, const std::vector<Arc>& arcs,
                         const std::string& left_out = "") {
    Distances distances;
    for (const auto& start : starts)
        distances[start] = 0;
    for (bool has_changed = true; std::exchange(has_changed, false);) {
        for (const auto& arc : arcs) {
            if (!distances.contains(arc.from) || arc.to == left_out)
                continue;
            const auto distance = distances[arc.from] + arc.cost;
            if (const auto [known, is_new] = distances.emplace(arc.to, distance);
                is_new || distance < known->second) {
                known->second = distance;
                has_changed = true;
            }
        }
    }
    return distances;
}

ShortestPaths shortest_paths(const std::string& from, const std::string& to, const std::vector<Arc>& arcs) {
    auto backwards = arcs;
    for (auto& arc : backwards)
        std::swap(arc.from, arc.to);
    const auto ahead = distances_from({from}, arcs), behind = distances_from({to}, backwards);
    ShortestPaths paths;
    if (!ahead.contains(to))
        return paths;
    for (const auto& arc : arcs) {
        if (!ahead.contains(arc.from) || !behind.contains(arc.to) ||
            ahead.at(arc.from) + arc.cost + behind.at(arc.to) != ahead.at(to))
            continue;
        paths.on_some.insert({arc.from, arc.to});
        if (arc.from == from)
            paths.first_hops.insert(arc.interface);
    }
    for (const auto& node : paths.on_some)
        if (const auto without = distances_from({from}, arcs, node);
            node == from || !without.contains(to) || without.at(to) > ahead.at(to))
            paths.on_all.insert(node);
    return paths;
}

// The links at which the routers that the prefix reaches end, on the ways that need the fewest repairs.
std::vector<IgpLink> breaks_between(const Survey& survey, const std::vector<IgpLink>& links,
                                    const Strings& sources, const std::string& node) {
    constexpr std::uint64_t beyond_repair = 1000;
    std::vector<Arc> arcs;
    for (const auto& link : links)
        arcs.push_back({link.near.first, link.far.first, "",
                        link.is_usable             ? 0
                        : survey.is_cut(link.near) ? beyond_repair
                                                   : 1});
    const auto reached = distances_from(sources, arcs), left = distances_from({node}, arcs);
    std::vector<IgpLink> breaks;
    for (std::size_t i = 0; i < links.size(); ++i)
        if (const auto& arc = arcs[i]; arc.cost > 0 && reached.contains(node) && reached.contains(arc.from) &&
                                       reached.at(arc.from) == 0 && left.contains(arc.to) &&
                                       arc.cost + left.at(arc.to) == reached.at(node))
            breaks.push_back(links[i]);
    return breaks;
}

// What a router that has the route does to keep it from others.
std::optional<Cause> border_fault(const Survey& survey, const std::string& protocol, const std::string& node,
                                  const net::Prefix& prefix) {
    const auto& config = survey.config(node);
    const auto& instance = or_empty(config.igps, protocol);
    if (const auto* overload = instance.settings.find(Setting::overloaded); overload && protocol == "isis")
        return blame(node, overload, "{} is marked as overloaded, so no route leads through it", node);
    for (const auto& [area, settings] : instance.areas) {
        if (const auto* range = settings.find(Setting::route_filter);
            range && net::Prefix::parse(range->value).value_or(prefix).contains(prefix.address()))
            return blame(node, range, "{} keeps {} inside area {}", node, range->value, area);
        for (const auto setting : {Setting::prefix_list_in, Setting::prefix_list_out}) {
            using Kind = net::PolicyName::Kind;
            Announcement route{.prefix = prefix};
            if (const auto* use = settings.find(setting))
                if (const auto ruling = apply_policy(
                        config.policies,
                        {prefix.is_v6() ? Kind::ipv6_prefix_list : Kind::prefix_list, use->value}, *use,
                        route);
                    ruling.denies())
                    return blame(node, ruling.line, "{} denies routes at the border of area {}: {}", node,
                                 area, ruling.reason);
        }
        if (const auto* type = settings.find(Setting::area_type); type && contains(type->value, "no-summary"))
            return blame(node, type, "{} sends no summaries into area {}", node, area);
    }
    return std::nullopt;
}

std::optional<Cause> duplicate_identity(const Survey& survey, const std::string& protocol) {
    const auto setting = protocol == "isis" ? Setting::system_address : Setting::router_id;
    std::map<std::string, Choice> seen;
    for (const auto& node : survey.routers())
        if (const auto* line = or_empty(survey.config(node).igps, protocol).settings.find(setting))
            if (const auto [first, is_new] = seen.emplace(line->value, Choice{node, line->value, line});
                !is_new)
                return shared_router_id(survey, first->second, {node, line->value, line});
    return std::nullopt;
}

// Adjacencies come up regardless, and the routers ignore each other's LSPs.
std::optional<Cause> lsp_password_fault(const Survey& survey, const std::vector<IgpLink>& links) {
    const auto choice = [&](const std::string& node) {
        const auto& instance = or_empty(survey.config(node).igps, "isis");
        const auto* line = instance.settings.find(Setting::password);
        return Choice{node, line ? line->value : "", line ? line : &instance.line};
    };
    std::vector<Choice> all;
    for (const auto& link : links)
        all.push_back(choice(link.near.first));
    for (const auto& link : links)
        if (const auto near = choice(link.near.first), far = choice(link.far.first);
            link.is_usable && near.value != far.value)
            return password_disagreement("the password of the isis LSPs", near, far, all);
    return std::nullopt;
}

std::uint64_t cost_at(const Survey& survey, const std::string& protocol, const Place& place) {
    constexpr std::uint64_t of_a_virtual_link = 10, highest = 65'535;
    const auto settings = igp_settings(survey, protocol, place);
    return settings.find(Setting::overloaded)
               ? highest
               : to_number<std::uint64_t>(settings.value(Setting::cost)).value_or(of_a_virtual_link);
}

Cause odd_cost(const Survey& survey, const std::string& protocol, const IgpLink& link) {
    const auto settings = igp_settings(survey, protocol, link.near);
    if (const auto* overload = settings.find(Setting::overloaded))
        return blame(link.near.first, overload, "{} asks {} to keep traffic away from it", link.near.first,
                     protocol);
    return blame(link.near.first, settings.find(Setting::cost),
                 "the {} cost of {} is {}, but that of its far end {} is {}", protocol, name_of(link.near),
                 cost_at(survey, protocol, link.near), name_of(link.far),
                 cost_at(survey, protocol, link.far));
}

} // namespace

Cause why_igp_route_is_missing(Inquiry& inquiry, const std::string& protocol, const std::string& node,
                               const net::Prefix& prefix) {
    const auto& survey = inquiry.survey;
    const auto sources = igp_sources(survey, protocol, prefix);
    const auto step = fmt::format("{} announces it in {}", join_some(sources), protocol);
    const auto links = igp_links(inquiry, protocol, prefix.is_v6());
    std::vector<Cause> causes;
    for (const auto& holding : holdings(survey, prefix))
        if (const auto fault = holding.interface.empty()
                                   ? std::nullopt
                                   : link_fault(inquiry, {holding.node, holding.interface}))
            return *fault;
    for (const auto& link : breaks_between(survey, links, sources, node))
        causes.push_back(why_link_is_unusable(inquiry, protocol, link, prefix.is_v6()));
    if (!causes.empty())
        return agreed(causes).after("{}", step);
    if (const auto fault = duplicate_identity(survey, protocol))
        return fault->after("{}", step);

    inquiry.ask_together(links, [&](const IgpLink& link) { inquiry.routes({link.near.first}, prefix); });
    Strings last_holders;
    for (const auto& link : links) {
        if (!link.is_usable || inquiry.routes({link.near.first}, prefix).empty() ||
            !inquiry.routes({link.far.first}, prefix).empty())
            continue;
        if (!is_in(link.near.first, last_holders))
            last_holders.push_back(link.near.first);
        if (const auto fault = border_fault(survey, protocol, link.near.first, prefix))
            causes.push_back(*fault);
    }
    if (const auto fault =
            causes.empty() && protocol == "isis" ? lsp_password_fault(survey, links) : std::nullopt)
        causes.push_back(*fault);
    if (causes.empty())
        causes.push_back(last_holders.empty()
                             ? dead_end("no link that runs it leads on to {}", node)
                             : dead_end("it gets no further than {}", join_some(last_holders)));
    return agreed(causes).after("{}", step);
}

std::optional<Cause> igp_detour(Inquiry& inquiry, const std::string& from, const std::string& to, bool is_v6,
                                const std::function<bool(const ShortestPaths&)>& is_wanted) {
    constexpr std::size_t most_repairs = 32;
    const auto& survey = inquiry.survey;
    std::vector<Cause> causes;
    for (const auto& protocol : igps_of(survey, from, is_v6)) {
        const auto links = igp_links(inquiry, protocol, is_v6);
        const auto paths_if_repaired = [&](const IgpLink* repaired, const std::string& mended_router = "") {
            std::vector<Arc> arcs;
            for (const auto& link : links) {
                const bool is_cost_repaired = &link == repaired && link.is_usable;
                if (link.is_usable || &link == repaired ||
                    is_one_of(mended_router, {link.near.first, link.far.first}))
                    arcs.push_back({link.near.first, link.far.first, link.near.second,
                                    cost_at(survey, protocol, is_cost_repaired ? link.far : link.near)});
            }
            return shortest_paths(from, to, arcs);
        };
        if (const auto now = paths_if_repaired(nullptr); now.on_some.empty() || is_wanted(now))
            continue;
        std::size_t tried = 0;
        for (const auto& link : links) {
            const bool is_odd = !link.is_usable ||
                                cost_at(survey, protocol, link.near) != cost_at(survey, protocol, link.far);
            if (is_odd && ++tried <= most_repairs && is_wanted(paths_if_repaired(&link)))
                causes.push_back(link.is_usable ? odd_cost(survey, protocol, link)
                                                : why_link_is_unusable(inquiry, protocol, link, is_v6));
        }
        // One setting can spoil all of a router's links.
        for (const auto& link : causes.empty() ? std::span(links) : std::span<const IgpLink>())
            if (!link.is_usable && ++tried <= 2 * most_repairs &&
                is_wanted(paths_if_repaired(nullptr, link.near.first)))
                causes.push_back(why_link_is_unusable(inquiry, protocol, link, is_v6));
    }
    return causes.empty() ? std::nullopt : std::optional(agreed(causes));
}

} // namespace netdryrun::explain
