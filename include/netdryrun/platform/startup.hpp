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
    std::map<std::string, std::string> environment; ///< Only in its own image.
};

struct RunningRouter {
    const topology::Topology& topology;
    const topology::Node& node;
    std::string software; ///< Empty if it did not say.
    Processes daemons;
};

/// How a platform's routers start, and how to tell that one does not run what its files say.
class Startup {
public:
    using Node = topology::Node;
    virtual ~Startup() = default;

    // From this machine's own software.

    virtual HostSoftware host_software() const = 0;
    /// What the node needs that only its image has, each as a phrase.
    virtual Strings host_obstacles(const Node& /*node*/) const { return {}; }
    /// Adds what the platform's image would bring. Every node gets it, as every node sees the programs.
    virtual void prepare(const Node& node, NodeSetup& setup) const = 0;
    /// Starts the daemons that are installed in `folder`, and loads the configuration.
    virtual BootFindings start(const Node& node, const fs::path& folder, Script& script) const = 0;

    // In its own image, where it starts by itself.

    /// Variables that make the image tell more about its start.
    virtual std::map<std::string, std::string> environment(const Node& node) const = 0;
    /// Adds what the image needs where containerlab does not deploy it.
    virtual void prepare_image(const Node& /*node*/, NodeSetup& /*setup*/) const {}
    /// For a node that has some of the platform's files, and neither its name nor its processes: false if it
    /// is a plain host that has only inherited them.
    virtual bool is_meant_to_run(const Node& node, Script& script) const = 0;
    virtual bool is_loading(const Processes& processes) const = 0;
    /// The daemons that are sure to start, and are not among `processes` yet.
    virtual Strings awaited_daemons(const Node& node, const Processes& processes) const = 0;
    /// Finds what went wrong in the start that `log` is about, and that has left `processes`.
    virtual BootFindings review_start(const Node& node, std::string_view log, const Processes& processes,
                                      Script& script) const = 0;
    /// What the log of a container that has stopped says against its files.
    virtual BootErrors fatal_refusals(const Node& /*node*/, std::string_view /*log*/) const { return {}; }

    // Either way.

    /// What the node needs and this machine's kernel lacks, each as a phrase.
    virtual Strings kernel_obstacles(const Node& /*node*/) const { return {}; }
    /// Why the router refused what an `exec` line told it, if it did, whatever the exit status.
    virtual std::optional<std::string> refusal(const Node& node, const topology::ExecLine& line,
                                               const Outcome& outcome) const = 0;
    /// Finds what went wrong where `exec` lines have started daemons.
    virtual BootFindings review_start_by_exec(const Node& node, Script& script) const = 0;
    /// Once the lab is up: finds software that is too old, and what the files ask for that no daemon does.
    virtual BootFindings review_router(const RunningRouter& router, Script& script) const = 0;
    /// Where on the node its daemons may log.
    virtual Strings log_files(const Node& /*node*/) const { return {}; }
    /// Prints why the daemon crashed on its first line, or fails if it did not.
    virtual Command crash_report(const std::string& daemon) const = 0;
};

} // namespace netdryrun::platform
