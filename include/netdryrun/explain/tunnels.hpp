#pragma once

#include "netdryrun/explain/cause.hpp"
#include "netdryrun/explain/survey.hpp"

/// The routers' VXLAN devices. A router with one is a leaf.
namespace netdryrun::explain {

std::vector<Place> tunnels(const Survey& survey);
inline bool has_tunnels(const Survey& survey) {
    return !tunnels(survey).empty();
}

/// For one of those places.
const net::Tunnel& tunnel_at(const Survey& survey, const Place& place);
std::optional<Place> tunnel_of(const Survey& survey, const std::string& node, std::uint64_t vni);
/// The tunnel that is bridged to the interface's segment.
std::optional<Place> tunnel_behind(const Survey& survey, const Place& place);

/// The setup command that gives the device a value, or null.
const net::ConfigLine* tunnel_command(const Survey& survey, const Place& place, const std::string& value);
Choice tunnel_choice(const Survey& survey, const Place& place, std::uint64_t value);

} // namespace netdryrun::explain
