#pragma once

#include "netdryrun/platform/bird/syntax.hpp"
#include "netdryrun/platform/command.hpp"
#include "netdryrun/topology/topology.hpp"

/// Where a node's BIRD configuration is: among the user's files, and on the running node.
namespace netdryrun::platform::bird {

/// Where Debian's BIRD looks.
inline constexpr std::string_view default_config = "/etc/bird/bird.conf";
/// What BIRD runs instead of its own file once a scenario has changed it.
inline constexpr std::string_view changed_config = "/tmp/netdryrun-bird.conf";

/// The arguments with which the node's `cmd`, or a script that it runs, starts BIRD. Nothing if it does not.
std::optional<Strings> start_by_cmd(const topology::Node& node);
/// The same for its `exec` lines.
std::optional<Strings> start_by_exec(const topology::Node& node);

/// The path on the node of the configuration that the user binds. Empty if there is none.
std::string bound_config(const topology::Node& node);

/// That configuration. Throws Error.
Document written_document(const topology::Node& node);

/// Prints the node's files that match a shell pattern.
Command print_files(const std::string& pattern);
/// Throws Unready.
std::vector<SourceFile> printed_files(const Outcome& outcome);

} // namespace netdryrun::platform::bird
