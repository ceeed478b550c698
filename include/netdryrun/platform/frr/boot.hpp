#pragma once

#include "netdryrun/platform/frr/files.hpp"
#include "netdryrun/platform/startup.hpp"

namespace netdryrun::platform::frr {

/// Adds the accounts, folders and files that FRR's image has, and those that containerlab makes for its kind.
void prepare_node(const Node& node, NodeSetup& setup);

/// Adds what containerlab makes for its kind, and has the image's start script allow for the lab clock.
void prepare_own_image(const Node& node, NodeSetup& setup);

/// Starts the daemons that are installed in `folder`, and loads their configuration.
BootFindings start_daemons(const Node& node, const fs::path& folder, Script& script);

/// What makes the daemons in FRR's image log what they make of their own files.
std::map<std::string, std::string> image_environment(const Node& node);

/// Reviews FRR's start in its image, and starts it again if that was disturbed.
BootFindings review_image_start(const Node& node, std::string_view log, const Processes& processes,
                                Script& script);

/// Reviews a start by the node's `exec` lines, whose output has been looked at already.
BootFindings review_late_start(const Node& node, Script& script);

/// The log that each daemon is started with, and those that the configuration names.
Strings log_files_of(const Node& node);

} // namespace netdryrun::platform::frr
