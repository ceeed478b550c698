#pragma once

#include "netdryrun/platform/dialogue.hpp"

/// How to talk to FRR.
namespace netdryrun::platform::frr {

Command vtysh(std::string line);

/// Enters these lines in configuration mode.
Command configure(const Strings& statements);

/// What names a VRF in a command: " vrf red", or nothing for the default one.
std::string scope(const std::string& vrf);

Command all_sessions_command();
Command bgp_config_command();

} // namespace netdryrun::platform::frr
