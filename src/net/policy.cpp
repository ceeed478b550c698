#include "netdryrun/net/policy.hpp"

namespace netdryrun::net {

std::string PolicyName::str() const {
    constexpr std::array kinds{"route map",      "prefix list",          "IPv6 prefix list",
                               "access list",    "IPv6 access list",     "AS path list",
                               "community list", "large community list", "extended community list"};
    return kind == Kind::filter ? name : kinds.at(static_cast<std::size_t>(kind)) + (' ' + name);
}

bool Policies::defines(const PolicyName& name) const {
    if (name.kind == PolicyName::Kind::filter) // A router does not start with one that is undefined.
        return true;
    return name.kind == PolicyName::Kind::route_map ? route_maps.contains(name.name) : lists.contains(name);
}

std::vector<PolicyName> Policies::names() const {
    std::vector<PolicyName> all;
    for (const auto& [name, map] : route_maps)
        all.push_back({PolicyName::Kind::route_map, name});
    for (const auto& [name, list] : lists)
        all.push_back(name);
    return all;
}

} // namespace netdryrun::net
