#pragma once

#include "netdryrun/check/check_file.hpp"
#include "netdryrun/runtime/channel.hpp"

namespace netdryrun::runtime {

/// A sign that a node does not run what its files say.
struct BootFault {
    std::string node;
    std::string text;
    std::string identity; ///< The text without file names and line numbers, to recognize it in another lab.
};

/// The error of a run that these faults stop.
std::string explain(const std::vector<BootFault>& faults);

struct Boot {
    std::vector<BootFault> faults;
    std::vector<Warning> warnings;
    /// Nodes that still have a default route out of the management interface.
    std::set<std::string> routed_by_management;
};

/// The nodes of one topology, wherever they run. Every operation but `run` throws Error when it fails.
class Lab {
public:
    Lab() = default;
    Lab(const Lab&) = delete;
    Lab& operator=(const Lab&) = delete;
    virtual ~Lab() = default;

    virtual std::string runtime() const = 0;

    /// Whether it can run beside other labs, its own copies included.
    virtual bool shares_host() const { return true; }

    /// Boots a new lab. `destroy` must follow, even if this fails.
    virtual Task<Boot> deploy(Stop stop) = 0;

    /// Connects to a lab of this topology that is already up. False if there is none.
    virtual Task<bool> attach(Stop stop) = 0;

    /// Leaves a deployed lab up for `attach` to find.
    virtual Task<> keep() = 0;

    virtual Task<> destroy() = 0;

    /// Runs commands of one kind, in one child process.
    virtual Task<Replies> run(const std::string& node, const Commands& commands, Stop stop) = 0;

    /// The lines of /proc/PID/stat of the node's processes. Throws Error if the node cannot be asked.
    virtual Task<std::string> process_stats(const std::string& node, Stop stop);

    /// For each node that is running, a value that changes if it restarts.
    virtual Task<std::map<std::string, std::string>> incarnations(Stop stop) = 0;

    /// The host's command that runs `argv` on the node, with its standard input.
    virtual Strings enter(const std::string& node, const Strings& argv, bool with_terminal) const = 0;
};

/// Where runs get their labs.
class LabSource {
public:
    virtual ~LabSource() = default;

    /// A lab to deploy.
    virtual std::unique_ptr<Lab> make_lab(const check::CheckFile& file) = 0;

    /// The lab of this topology that is up, or null.
    virtual Task<std::unique_ptr<Lab>> find_lab(const check::CheckFile& file, Stop stop) = 0;

    /// How many labs can be up at once.
    virtual process::Limit& room() = 0;
};

} // namespace netdryrun::runtime
