#pragma once

#include "netdryrun/platform/boot_error.hpp"
#include "netdryrun/topology/topology.hpp"

namespace netdryrun::runtime::clab {

/// Whether containerlab makes a container for the node. The `exec` lines of any other are left to it.
bool has_own_container(const topology::Node& node);

/// What failed in a deploy that exited 0: a startup-config, a link, a stage or an `exec` line.
platform::BootErrors failures_in(std::string_view deploy_log, const topology::Topology& topology);

} // namespace netdryrun::runtime::clab
