#pragma once

#include "netdryrun/runtime/lab.hpp"

namespace netdryrun::engine {

/// A node or daemon that should be running and is not, or not the same one.
struct Loss {
    std::string node, daemon; ///< No daemon if it is the whole node.
    std::string text;
};

/// Why a daemon crashed, if it left word of that, which goes when the lab does.
Task<std::string> crash_of(runtime::Lab& lab, const std::string& node, const std::string& daemon, Stop stop);

/// Who is running in a lab: its nodes, and the routing daemons on them.
struct Census {
    std::map<std::string, std::string> nodes;
    std::map<std::string, platform::Processes> daemons;

    bool runs(const std::string& node, std::string_view daemon) const;

    Strings daemon_names(const std::string& node) const;

    /// What has died or restarted since `earlier`.
    std::vector<Loss> losses_since(const Census& earlier) const;
};

/// Throws Error if a running router cannot be asked.
Task<Census> take_census(runtime::Lab& lab, Stop stop);

} // namespace netdryrun::engine
