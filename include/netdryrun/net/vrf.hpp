#pragma once

#include <string>

namespace netdryrun::net {

inline constexpr std::string_view default_vrf = "default";

/// " in vrf red", or nothing for the default one.
inline std::string in_vrf(const std::string& vrf) {
    return vrf == default_vrf ? "" : " in vrf " + vrf;
}

} // namespace netdryrun::net
