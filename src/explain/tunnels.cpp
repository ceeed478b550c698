#include "netdryrun/explain/tunnels.hpp"

namespace netdryrun::explain {

std::vector<Place> tunnels(const Survey& survey) {
    std::vector<Place> places;
    for (const auto& node : survey.routers())
        for (const auto& [name, device] : survey.of(node).kernel.devices)
            if (device.tunnel)
                places.emplace_back(node, name);
    return places;
}

const net::Tunnel& tunnel_at(const Survey& survey, const Place& place) {
    return *survey.device(place).tunnel;
}

std::optional<Place> tunnel_of(const Survey& survey, const std::string& node, std::uint64_t vni) {
    for (const auto& place : tunnels(survey))
        if (place.first == node && tunnel_at(survey, place).vni == vni)
            return place;
    return std::nullopt;
}

std::optional<Place> tunnel_behind(const Survey& survey, const Place& place) {
    for (const auto& member : survey.segment(place))
        if (survey.device(member).tunnel)
            return member;
    return std::nullopt;
}

// A script may be given the value, and make up the device's name.
const net::ConfigLine* tunnel_command(const Survey& survey, const Place& place, const std::string& value) {
    const auto* command = survey.command_with(place.first, {place.second, value});
    return command ? command : survey.command_with(place.first, {value});
}

Choice tunnel_choice(const Survey& survey, const Place& place, std::uint64_t value) {
    return {place.first, std::to_string(value), tunnel_command(survey, place, std::to_string(value))};
}

} // namespace netdryrun::explain
