#pragma once

#include "netdryrun/platform/lab_definition.hpp"

/// containerlab deploys a rewritten copy of the topology, in a folder of ours. That gives the lab a name of
/// its own, keeps its files away from the user's, and leaves `exec` lines to us, who can see them fail.
namespace netdryrun::runtime::clab {

/// On every container that we deploy: the user's topology file.
inline constexpr std::string_view topology_label = "netdryrun-topology";

inline constexpr std::string_view copy_name = "lab.clab.yml";

/// Writes the copy, and copies of the bound files, into `folder`.
void write_copy(const platform::LabDefinition& definition, const std::string& lab_name,
                const fs::path& folder);

/// Whether the lab claims something that a host has once, such as a port or a fixed address.
bool needs_whole_host(const topology::Topology& topology);

/// The Docker network that holds the management interfaces.
std::string management_network(const topology::Topology& topology);

} // namespace netdryrun::runtime::clab
