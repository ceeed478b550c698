#pragma once

#include "netdryrun/platform/platform.hpp"

namespace netdryrun::runtime {

/// Why a line failed, if it did. Adding an address that is already there is no failure.
std::optional<std::string> failure_of(const topology::Node& node, const topology::ExecLine& line,
                                      const Outcome& outcome);

/// The boot error, if an `exec` line failed.
std::optional<platform::BootError> exec_error(const topology::Topology& topology, const topology::Node& node,
                                              const topology::ExecLine& line, const Outcome& outcome);

} // namespace netdryrun::runtime
