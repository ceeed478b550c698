#pragma once

#include "netdryrun/net/configuration.hpp"
#include "netdryrun/platform/frr/files.hpp"

namespace netdryrun::platform::frr {

/// Adds what the statements say. `file` is empty for a running configuration. It skips what it does not know.
void read_configuration(const Statements& statements, const std::string& file, net::Configuration& into);

/// The node's configuration files, and what its `exec` lines add.
std::vector<ConfigFile> written_files(const topology::Topology& topology, const topology::Node& node);

/// What the node's files and `exec` lines say.
net::Configuration written_configuration(const topology::Topology& topology, const topology::Node& node);

} // namespace netdryrun::platform::frr
