#pragma once

#include "netdryrun/input/fields.hpp"
#include "netdryrun/topology/topology.hpp"

/// The parts of `topology::parse`.
namespace netdryrun::topology {

/// Keys whose values name files, wherever a node or a section that nodes inherit from has them.
inline constexpr std::array<std::string_view, 7> file_keys{
    "startup-config",     "license",       "env-files", "identity-file",
    "ceos-copy-to-flash", "copy-to-flash", "srl-agents"};

/// Whether the value of one of `file_keys` is a path, and not a URL or the content itself.
bool is_local_path(std::string_view value);

/// Adds the nodes of the `topology` section, and the files that they use.
void read_nodes(input::Fields& section, const LoadOptions& options, Topology& topology);

void read_links(input::Fields& section, Topology& topology);

/// Resolves a path as written and lists it among the lab's files. Throws Error if it is missing.
fs::path use_file(const std::string& written, const LoadOptions& options, Topology& topology);

} // namespace netdryrun::topology
