#pragma once

#include "netdryrun/platform/boot_error.hpp"
#include "netdryrun/platform/processes.hpp"
#include "netdryrun/platform/script.hpp"
#include "netdryrun/topology/topology.hpp"

namespace netdryrun::platform {

/// What this machine needs to run a platform without its image.
struct HostSoftware {
    std::string program; ///< One that shows whether, and where, it is installed.
    Strings folders;     ///< Where that may be, besides the usual ones.
    std::string package;
};

/// What a node has before anything starts on it.
struct NodeSetup {
    Strings folders;
    std::map<std::string, std::string> files; ///< Content by path.
    std::map<std::string, std::string> sysctls;
};

/// How a platform's routers start, and how to tell that one does not run what its files say.
class Startup {
public:
    using Node = topology::Node;
    virtual ~Startup() = default;

    // From this machine's own software.

    virtual HostSoftware host_software() const = 0;
    /// What the node needs and this machine lacks, each as a phrase.
    virtual Strings host_obstacles(const Node& node) const = 0;
    /// Adds what the platform's image would bring. Every node gets it, as every node sees the programs.
    virtual void prepare(const Node& node, NodeSetup& setup) const = 0;
    /// Starts the daemons that are installed in `folder`, and loads the configuration.
    virtual BootFindings start(const Node& node, const fs::path& folder, Script& script) const = 0;

    // In its own image, where it starts by itself.

    virtual bool is_loading(const Processes& processes) const = 0;
    /// Finds what went wrong in the start that `log` is about.
    virtual BootFindings review_start(const Node& node, std::string_view log, Script& script) const = 0;

    // Either way.

    /// Whether the router refused what an `exec` line told it, whatever the exit status.
    virtual bool has_refused(const Node& node, const topology::ExecLine& line,
                             const Outcome& outcome) const = 0;
    /// The daemons that the node's files switch on and that are not among `processes`.
    virtual Strings missing_daemons(const Node& node, const Processes& processes) const = 0;
    /// Prints why the daemon crashed on its first line, or fails if it did not.
    virtual Command crash_report(const std::string& daemon) const = 0;
};

} // namespace netdryrun::platform
