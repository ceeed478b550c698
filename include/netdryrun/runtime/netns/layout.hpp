#pragma once

#include "netdryrun/platform/lab_definition.hpp"
#include "netdryrun/runtime/netns/keeper.hpp"
#include "netdryrun/runtime/netns/node_images.hpp"

/// What the netns runtime makes of a topology.
namespace netdryrun::runtime::netns {

struct Layout {
    Plan plan;
    std::map<std::string, std::string> setup_scripts; ///< By node: sets its sysctls and brings its links up.
};

Layout lay_out(const platform::LabDefinition& definition, const NodeImages& images);

} // namespace netdryrun::runtime::netns
