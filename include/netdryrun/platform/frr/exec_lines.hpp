#pragma once

#include "netdryrun/base/outcome.hpp"
#include "netdryrun/platform/frr/files.hpp"

/// `exec` lines that configure FRR.
namespace netdryrun::platform::frr {

/// Why FRR did not take what the line told it, if its output shows that. The exit status often does not.
std::optional<std::string> exec_refusal(const Node& node, const topology::ExecLine& line,
                                        const Outcome& outcome);

/// What the node's `exec` lines give to vtysh: their commands, each at its line of the topology, and files.
std::vector<ConfigFile> exec_configuration(const topology::Topology& topology, const Node& node);

} // namespace netdryrun::platform::frr
