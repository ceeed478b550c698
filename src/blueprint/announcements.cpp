#include "netdryrun/blueprint/plan.hpp"
#include "netdryrun/explain/policy.hpp"

#include <fmt/format.h>

namespace netdryrun::blueprint {
namespace {

using net::PolicyName;

std::vector<PolicyName> import_policies(const net::Settings& settings, bool is_v6) {
    std::vector<PolicyName> names;
    if (const auto* list = settings.find(net::Setting::prefix_list_in))
        names.push_back(
            {is_v6 ? PolicyName::Kind::ipv6_prefix_list : PolicyName::Kind::prefix_list, list->value});
    if (const auto* map = settings.find(net::Setting::route_map_in))
        names.push_back({PolicyName::Kind::route_map, map->value});
    return names;
}

// One for each entry that lets something particular in.
std::vector<net::Prefix> prefixes_named_by(std::vector<PolicyName> names, const net::Policies& policies) {
    constexpr std::size_t enough = 20;
    std::vector<net::Prefix> named;
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (names[i].kind == PolicyName::Kind::route_map)
            for (const auto& [sequence, entry] : or_empty(policies.route_maps, names[i].name))
                for (const auto& match : entry.matches)
                    if (entry.permits && match.list)
                        names.push_back(*match.list);
        for (const auto& entry : or_empty(policies.lists, names[i]))
            if (entry.permits && entry.range && named.size() < enough &&
                (entry.range->network.length() > 0 || entry.range->longest == 0))
                named.emplace_back(entry.range->network.address(), entry.range->shortest);
    }
    return named;
}

// Two from blocks that are reserved for tests, and two that a filter of such blocks lets through.
std::vector<net::Prefix> made_up_prefixes(bool is_v6, std::size_t stub_number) {
    std::vector<net::Prefix> prefixes;
    for (const bool is_reserved : {true, false}) {
        for (const auto n : {2 * stub_number, 2 * stub_number + 1}) {
            const auto text = is_v6 ? fmt::format("{}:{:x}::/48", is_reserved ? "3fff:0" : "2a0f:ffff", n + 1)
                              : is_reserved ? fmt::format("198.18.{}.0/24", n % 256)
                                            : fmt::format("11.{}.{}.0/24", n / 256, n % 256);
            prefixes.push_back(net::Prefix::parse(text).value());
        }
    }
    return prefixes;
}

bool is_in_use(const net::Prefix& prefix, const Plan& plan) {
    return std::ranges::any_of(plan.holdings, [&](const auto& entry) {
        const auto& network = entry.second.network;
        return network.length() <= prefix.length() && network.contains(prefix.address());
    });
}

} // namespace

std::vector<net::Prefix> prefixes_to_announce(const Peering& peering, bool is_v6, std::size_t stub_number,
                                              Plan& plan) {
    constexpr std::size_t a_few = 2;
    const std::string family = net::unicast_family(is_v6);
    const auto& settings = or_empty(peering.neighbor.families, family);
    const auto& policies = peering.router->configuration.policies;
    const auto filters = import_policies(settings, is_v6);
    auto candidates = prefixes_named_by(filters, policies);
    std::ranges::copy(made_up_prefixes(is_v6, stub_number), std::back_inserter(candidates));

    std::vector<net::Prefix> accepted, refused;
    for (const auto& prefix : candidates) {
        if (prefix.is_v6() != is_v6 || is_in_use(prefix, plan) || is_in(prefix, accepted))
            continue;
        explain::Announcement route{family, prefix};
        if (peering.remote_as != peering.own_as)
            route.as_path = std::to_string(peering.remote_as.value_or(0));
        const bool is_refused = std::ranges::any_of(filters, [&](const PolicyName& name) {
            return explain::apply_policy(policies, name, peering.line(), route).denies();
        });
        (is_refused ? refused : accepted).push_back(prefix);
    }
    if (accepted.empty())
        plan.tell(Topic::stub, peering.line(),
                  fmt::format("{} accepts none of the {} routes that the stub for {} announces; edit the "
                              "stub to test its policy",
                              peering.router->name, family, peering.address.str()));
    auto& chosen = accepted.empty() ? refused : accepted;
    const auto limit = to_number<std::size_t>(settings.value(net::Setting::prefix_limit)).value_or(a_few);
    chosen.resize(std::min({chosen.size(), limit, a_few}));
    return chosen;
}

} // namespace netdryrun::blueprint
