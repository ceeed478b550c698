#pragma once

#include "netdryrun/platform/frr/files.hpp"
#include "netdryrun/platform/startup.hpp"

namespace netdryrun::platform::frr {

/// Adds the accounts, folders and files that FRR's image has, and those that containerlab makes for its kind.
void prepare_node(const Node& node, NodeSetup& setup);

/// Starts the daemons that are installed in `folder`, and loads their configuration.
BootFindings start_daemons(const Node& node, const fs::path& folder, Script& script);

/// Reviews the log of FRR's start in its image, and starts it again if that was disturbed.
BootFindings review_image_start(const Node& node, std::string_view log, Script& script);

} // namespace netdryrun::platform::frr
