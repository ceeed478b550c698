#pragma once

#include "netdryrun/platform/platform.hpp"

namespace netdryrun::runtime {

/// The boot error, if an `exec` line failed. Adding an address that is already there is none.
std::optional<platform::BootError> exec_error(const topology::Topology& topology, const topology::Node& node,
                                              const topology::ExecLine& line, const Outcome& outcome);

} // namespace netdryrun::runtime
