#pragma once

#include "netdryrun/platform/dialogue.hpp"

/// How to talk to FRR.
namespace netdryrun::platform::frr {

/// A variable for FRR's programs. They spend much of their start on page faults, which huge pages spare them.
inline constexpr std::string_view quick_start =
    "GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.top_pad=2097152";

Command vtysh(std::string line);

/// Enters these lines in configuration mode.
Command configure(const Strings& statements);

/// What names a VRF in a command: " vrf red", or nothing for the default one.
std::string scope(const std::string& vrf);

/// The lines of a daemon's running configuration that start with the regular expression `start`. No other
/// line leaves the router, so no password can end up in a report.
Pending<std::vector<std::string_view>> read_settings(std::string_view daemon, std::string_view start,
                                                     Dialogue& dialogue);

Command all_sessions_command();
Command bgp_config_command();

} // namespace netdryrun::platform::frr
