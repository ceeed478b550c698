#include "netdryrun/explain/hop.hpp"

#include "netdryrun/net/as_path.hpp"
#include "netdryrun/net/community.hpp"

namespace netdryrun::explain {
namespace {

using net::Setting;
using enum Obstacle::Kind;

std::size_t internal_sessions(const Survey& survey, const std::string& node) {
    return static_cast<std::size_t>(std::ranges::count_if(survey.peerings(node), &Peering::is_internal));
}

bool is_client(const Peering& peering, const std::string& family) {
    return peering.near.family(family).find(Setting::reflector_client) != nullptr;
}

// A router is meant to reflect if it has clients, or is the hub between the two.
std::optional<Obstacle> reflection_obstacle(const Survey& survey, const Peering& peering,
                                            const Peering& learned, const std::string& family) {
    const auto& node = peering.near.node;
    const bool from_client = is_client(learned, family), to_client = is_client(peering, family);
    if (const auto* off = peering.near.bgp->settings.negation(Setting::reflects_between_clients);
        off && from_client && to_client)
        return Obstacle{filter, blame(node, off, "{} does not reflect routes between its clients", node)};
    if (from_client || to_client)
        return std::nullopt;
    const auto is_reflecting = [](const Peering& each) {
        return std::ranges::any_of(each.near.config->families,
                                   [](auto& entry) { return entry.second.find(Setting::reflector_client); });
    };
    const bool is_reflector =
        std::ranges::any_of(survey.peerings(node), is_reflecting) ||
        peering.near.bgp->settings.find(Setting::cluster_id) ||
        internal_sessions(survey, node) > std::max(internal_sessions(survey, learned.far.node),
                                                   internal_sessions(survey, peering.far.node));
    const auto [first, second] = std::minmax(learned.far.node, peering.far.node);
    const auto text = fmt::format("{} passes no {} routes between its iBGP neighbors {} and {}, as neither "
                                  "is its route reflector client",
                                  node, family, first, second);
    return Obstacle{rule,
                    is_reflector ? blame(node, peering.near.line(), "{}", text) : unattributed("{}", text)};
}

std::optional<Obstacle> community_obstacle(const Peering& peering, const Announcement& route) {
    for (const std::string_view name : {"no-advertise", "no-export", "local-as"}) {
        const auto community = net::normalize_community(name).value_or("");
        if (route.communities && route.communities->contains(community) &&
            (name == "no-advertise" || !peering.is_internal()))
            return Obstacle{.kind = filter,
                            .cause = unattributed("{} keeps routes with the community {} from {}",
                                                  peering.near.node, name, peering.far.node),
                            .community = community};
    }
    return std::nullopt;
}

std::optional<Obstacle> aggregate_obstacle(const End& sender, const Announcement& route) {
    for (const auto& origination : or_empty(sender.bgp->families, route.family).originations)
        if (origination.hides_specifics && route.prefix &&
            origination.prefix.length() < route.prefix->length() &&
            origination.prefix.contains(route.prefix->address()))
            return Obstacle{filter, blame(sender.node, &origination.line, "{} sends only its aggregate {}",
                                          sender.node, origination.prefix.str())};
    return std::nullopt;
}

std::optional<Obstacle> policy_obstacle(const Peering& peering, bool is_inbound, const std::string& family,
                                        const std::vector<Screening>& screenings) {
    const auto& end = is_inbound ? peering.far : peering.near;
    const auto direction = is_inbound ? "from " + peering.near.node : "to " + peering.far.node;
    if (screenings.empty() && end.bgp->requires_policy && !peering.is_internal())
        return Obstacle{fault,
                        blame(end.node, end.line(),
                              "{} has no policy for {} routes {}, and its eBGP carries none without one",
                              end.node, family, direction)};
    for (const auto& [node, policy, use, ruling] : screenings)
        if (ruling.denies())
            return Obstacle{
                ruling.is_undefined ? fault : filter,
                blame(node, ruling.line, "{} denies routes {}: {}", node, direction, ruling.reason), ruling};
    return std::nullopt;
}

std::string rewritten_path(const Peering& peering, const Announcement& route) {
    constexpr std::uint64_t first_private_as = 64'512, last_private_as = 65'534;
    const auto& settings = peering.near.family(route.family);
    const bool is_transparent =
        settings.find(Setting::route_server_client) ||
        (settings.find(Setting::keeps_attributes) &&
         !is_one_of(settings.value(Setting::keeps_attributes), {"next-hop", "med", "next-hop med"}));
    Strings path;
    if (!is_transparent || route.as_path.empty())
        path.push_back(peering.near.as());
    for (const auto as : words(route.as_path)) {
        const auto number = to_number<std::uint64_t>(as).value_or(0);
        if (!settings.find(Setting::removes_private_as) || number < first_private_as ||
            number > last_private_as)
            path.emplace_back(settings.find(Setting::overrides_as) && as == peering.far.as()
                                  ? peering.near.as()
                                  : std::string(as));
    }
    return join(path, " ");
}

} // namespace

std::optional<Cause> family_fault(const Peering& peering, const std::string& family) {
    const auto lacks = [&](const End& end) { return !end.session->families.contains(family); };
    if (lacks(peering.near) && lacks(peering.far))
        return unattributed("neither end of {} has activated {}", peering.str(), family);
    for (const auto& [end, other] :
         {std::pair(&peering.near, &peering.far), std::pair(&peering.far, &peering.near)})
        if (const auto* off = end->family(family).negation(Setting::activate); lacks(*end))
            return blame(end->node, off ? off : end->line(), "{} has not activated {} for {}", end->node,
                         family, other->node);
    return std::nullopt;
}

std::vector<Screening> screen(const Survey& survey, const End& end, bool is_inbound, Announcement& route) {
    using Kind = net::PolicyName::Kind;
    const bool is_v6 = route.family.starts_with("ipv6");
    const std::tuple<Setting, Setting, Kind> filters[]{
        {Setting::access_list_in, Setting::access_list_out,
         is_v6 ? Kind::ipv6_access_list : Kind::access_list},
        {Setting::prefix_list_in, Setting::prefix_list_out,
         is_v6 ? Kind::ipv6_prefix_list : Kind::prefix_list},
        {Setting::as_path_list_in, Setting::as_path_list_out, Kind::as_path_list},
        {Setting::route_map_in, Setting::route_map_out, Kind::route_map},
        {Setting::filter_in, Setting::filter_out, Kind::filter}};
    std::vector<Screening> screenings;
    for (const auto& [inbound, outbound, kind] : filters)
        if (const auto* use = end.family(route.family).find(is_inbound ? inbound : outbound))
            screenings.push_back(
                {end.node,
                 {kind, use->value},
                 use,
                 apply_policy(survey.config(end.node).policies, {kind, use->value}, *use, route)});
    return screenings;
}

Crossing send(const Survey& survey, const Peering& peering, const Peering* learned, Announcement& route) {
    Crossing crossing{aggregate_obstacle(peering.near, route)};
    auto& obstacle = crossing.obstacle;
    if (!obstacle && learned && learned->is_internal() && peering.is_internal())
        obstacle = reflection_obstacle(survey, peering, *learned, route.family);
    if (!obstacle)
        obstacle = community_obstacle(peering, route);
    crossing.screenings = screen(survey, peering.near, false, route);
    if (!obstacle)
        obstacle = policy_obstacle(peering, false, route.family, crossing.screenings);
    if (!peering.is_internal())
        route.as_path = rewritten_path(peering, route);
    if (peering.near.family(route.family).negation(Setting::sends_communities))
        route.communities.emplace();
    return crossing;
}

Crossing receive(const Survey& survey, const Peering& peering, Announcement& route) {
    const auto& [sender, receiver] = peering;
    const auto path = route.as_path;
    const auto cluster = receiver.bgp->settings.value(Setting::cluster_id);
    Crossing crossing{.screenings = screen(survey, receiver, true, route)};
    if (is_in(receiver.bgp->line.value, words(path)) &&
        !receiver.family(route.family).find(Setting::allows_own_as))
        crossing.obstacle = {
            .kind = rule,
            .cause = unattributed("{} refuses routes from {} that have its own AS {} in their path",
                                  receiver.node, sender.node, receiver.bgp->line.value),
            .is_as_loop = true};
    else if (peering.is_internal() && !cluster.empty() &&
             cluster == sender.bgp->settings.value(Setting::cluster_id))
        crossing.obstacle = {rule, unattributed("{} refuses what {} reflects, as both have the cluster ID {}",
                                                receiver.node, sender.node, cluster)};
    else
        crossing.obstacle = policy_obstacle(peering, true, route.family, crossing.screenings);
    return crossing;
}

Announcement announcement_of(const net::Prefix& prefix, const net::Path& path) {
    return {net::family_of(prefix), prefix, path.as_path, path.communities};
}

} // namespace netdryrun::explain
