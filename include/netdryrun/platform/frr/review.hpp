#pragma once

#include "netdryrun/platform/frr/files.hpp"
#include "netdryrun/platform/startup.hpp"

/// Whether a router that has started runs what its configuration files say.
namespace netdryrun::platform::frr {

/// Where a daemon logs what it makes of a configuration file of its own.
std::string boot_log_of(std::string_view daemon);

/// `printed` is what vtysh printed as it loaded frr.conf.
BootFindings review_integrated_config(const Node& node, std::string_view printed, Script& script);

/// For a router without a frr.conf, whose daemons each read a file of their own.
BootFindings review_daemon_configs(const Node& node, Script& script);

/// Has vtysh parse the file without applying it, and gives what it printed.
std::string lint(const std::string& path, Script& script);

} // namespace netdryrun::platform::frr
