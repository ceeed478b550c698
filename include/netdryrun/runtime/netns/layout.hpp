#pragma once

#include "netdryrun/check/check_file.hpp"
#include "netdryrun/runtime/netns/keeper.hpp"

/// What the netns runtime makes of a topology.
namespace netdryrun::runtime::netns {

struct Layout {
    Plan plan;
    std::map<std::string, std::string> setup_scripts; ///< By node: sets its sysctls and brings its links up.
};

Layout lay_out(const check::CheckFile& file);

/// The commands that start the node's FRR daemons, of those installed in `folder`.
std::vector<Strings> daemon_commands(const topology::Node& node, const fs::path& folder);

/// Where a daemon logs what it makes of a configuration file of its own.
std::string boot_log_of(const std::string& daemon);

} // namespace netdryrun::runtime::netns
