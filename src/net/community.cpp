#include "netdryrun/net/community.hpp"

#include <cstdint>
#include <map>

namespace netdryrun::net {
namespace {

const std::map<std::string, std::string>& well_known() {
    static const std::map<std::string, std::string> numbers{
        {"internet", "0:0"},
        {"graceful-shutdown", "65535:0"},
        {"gshut", "65535:0"},
        {"accept-own", "65535:1"},
        {"route-filter-translated-v4", "65535:2"},
        {"route-filter-v4", "65535:3"},
        {"route-filter-translated-v6", "65535:4"},
        {"route-filter-v6", "65535:5"},
        {"llgr-stale", "65535:6"},
        {"no-llgr", "65535:7"},
        {"accept-own-nexthop", "65535:8"},
        {"blackhole", "65535:666"},
        {"no-export", "65535:65281"},
        {"no-advertise", "65535:65282"},
        {"local-as", "65535:65283"},
        {"no-export-subconfed", "65535:65283"},
        {"no-peer", "65535:65284"},
        {"nopeer", "65535:65284"},
    };
    return numbers;
}

} // namespace

std::optional<std::string> normalize_community(std::string_view text) {
    if (const auto named = well_known().find(replace_all(lower(text), "_", "-")); named != well_known().end())
        return named->second;
    const auto parts = split(text, ':');
    if (parts.size() != 2 && parts.size() != 3)
        return std::nullopt;
    Strings numbers;
    for (const auto part : parts) {
        const auto number = to_number<std::uint32_t>(part);
        if (!number || (parts.size() == 2 && *number > UINT16_MAX))
            return std::nullopt;
        numbers.push_back(std::to_string(*number));
    }
    return join(numbers, ":");
}

Strings well_known_community_names() {
    Strings names;
    for (const auto& [name, number] : well_known())
        names.push_back(name);
    return names;
}

} // namespace netdryrun::net
