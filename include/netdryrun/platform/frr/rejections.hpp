#pragma once

#include "netdryrun/platform/boot_error.hpp"
#include "netdryrun/platform/frr/files.hpp"
#include "netdryrun/platform/frr/load_log.hpp"
#include "netdryrun/platform/frr/running_config.hpp"

namespace netdryrun::platform::frr {

/// What did not take effect in a file, from what FRR said as it loaded it and what its running configuration
/// lacks. Each cause is one error, which holds the lines that were lost with it.
BootErrors find_rejections(const ConfigFile& file, const LoadLog& log, const std::vector<Absence>& absences);

/// The refused lines of route maps, which only a daemon's own log tells.
std::vector<Refusal> route_map_refusals(const ConfigFile& file, std::string_view daemon_log);

} // namespace netdryrun::platform::frr
