#pragma once

#include "netdryrun/platform/table.hpp"

namespace netdryrun::platform {

/// By node. A node without one is left out.
using Platforms = std::map<std::string, const Platform*>;

/// What a check file has run on nodes once all are deployed.
struct SetupCommands {
    std::map<std::string, std::vector<topology::ExecLine>> by_node;
    std::string file;   ///< The check file, as messages name it.
    Seconds timeout{0}; ///< How long a node's commands may take to succeed.
};

/// A lab as its files describe it.
struct LabDefinition {
    fs::path path;      ///< The check file or topology by which the user named it, as they gave it.
    std::string sha256; ///< Of the bytes of that file that were parsed.
    topology::Topology topology;
    Platforms platforms;
    SetupCommands setup;

    const Platform* platform_of(const std::string& node) const { return or_empty(platforms, node); }

    void detect_platforms() {
        for (const auto& node : topology.nodes)
            if (const auto* found = detect(node))
                platforms[node.name] = found;
    }
};

} // namespace netdryrun::platform
