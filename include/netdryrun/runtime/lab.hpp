#pragma once

#include "netdryrun/platform/lab_definition.hpp"
#include "netdryrun/process/clock.hpp"
#include "netdryrun/runtime/channel.hpp"

namespace netdryrun::runtime {

/// Whether nodes run their own image, or this machine's software in its place.
enum class ImageChoice { automatic, own, host };

/// The command that brings the lab's images into the cache.
std::string pull_command(const platform::LabDefinition& definition);

struct Boot : platform::BootFindings {
    /// Nodes that still have a default route out of the management interface.
    std::set<std::string> routed_by_management;
};

/// The nodes of one topology, wherever they run. Every operation but `run` throws Error when it fails.
class Lab {
public:
    explicit Lab(const platform::LabDefinition& definition)
        : platforms(definition.platforms), definition_(definition) {}
    Lab(const Lab&) = delete;
    Lab& operator=(const Lab&) = delete;
    virtual ~Lab() = default;

    const platform::LabDefinition& definition() const { return definition_; }
    const topology::Topology& topology() const { return definition_.topology; }

    virtual std::string runtime() const = 0;

    /// What its timers go by, from the start of `deploy`.
    virtual process::Clock& clock() { return process::real_clock(); }

    /// Whether the node runs this machine's software in place of its image's.
    virtual bool runs_host_software(const std::string& /*node*/) const { return false; }

    /// For a message that such a node lacks its image: how to get that, if a pull would help.
    virtual std::string pull_advice(const std::string& /*node*/) const { return ""; }

    /// The digest of the cached image that the node runs, or nothing.
    virtual std::string image_digest(const std::string& /*node*/) const { return ""; }

    /// Whether it can run beside other labs, its own copies included.
    virtual bool shares_host() const { return true; }

    /// On the lab clock a lab works rather than waits, so more copies than cores would only add their boots.
    std::size_t most_useful_copies();

    /// Boots a new lab. `destroy` must follow, even if this fails.
    virtual Task<Boot> deploy(Stop stop) = 0;

    /// Runs the check file's `setup` commands in a lab that `deploy` has booted.
    virtual Task<> run_setup(Boot& /*boot*/, Stop /*stop*/) { co_return; }

    /// Connects to a lab of this topology that is already up. False if there is none.
    virtual Task<bool> attach(Stop stop) = 0;

    /// Leaves a deployed lab up for `attach` to find.
    virtual Task<> keep() = 0;

    virtual Task<> destroy() = 0;

    /// Runs commands of one kind, in one child process.
    virtual Task<Replies> run(const std::string& node, const Commands& commands, Stop stop) = 0;

    /// Throws Error if the node cannot be asked, and TimedOut if it is too busy to answer.
    virtual Task<platform::Processes> processes(const std::string& node, Stop stop);

    /// For each node that is running, a value that changes if it restarts.
    virtual Task<std::map<std::string, std::string>> incarnations(Stop stop) = 0;

    /// The host's command that runs `argv` on the node, with its standard input.
    virtual Strings enter(const std::string& node, const Strings& argv, bool with_terminal) const = 0;

    /// What the node's first program, its `cmd` or its image's, has printed.
    virtual Task<std::string> console_log(const std::string& /*node*/, Stop /*stop*/) { co_return ""; }

    /// Gives a plain host the platform that its processes show it to run, if any.
    void recognise(const std::string& node, const platform::Processes& processes);

    /// What runs on each node: as its files say, unless its processes have shown more.
    platform::Platforms platforms;

    /// The routers whose daemons a fault has stopped, and which therefore answer only as hosts do.
    std::set<std::string> halted;
    /// The nodes that have been given an `EchoQuery`.
    std::set<std::string> echoing;

    /// Says which files the lab booted with. `deploy` stores it with the lab, and `attach` brings it back.
    std::string boot_record;
    /// Instead, for a lab that another program deployed.
    std::optional<std::chrono::sys_seconds> booted_at;

private:
    const platform::LabDefinition& definition_;
};

using CommandRunner = std::function<Task<Outcome>(const platform::Command&)>;

/// Runs a platform's procedure for a node. What it throws gets the node's name.
Task<> perform(const std::string& node, const platform::Script::Procedure& procedure,
               const CommandRunner& run);

/// A lab that a run has left up.
struct KeptLab {
    std::string name, runtime;
    fs::path topology;
    std::time_t since = 0;
};

/// Where runs get their labs.
class LabSource {
public:
    virtual ~LabSource() = default;

    /// A lab to deploy.
    virtual std::unique_ptr<Lab> make_lab(const platform::LabDefinition& definition) = 0;

    /// The lab of this topology that is up, or null.
    virtual Task<std::unique_ptr<Lab>> find_lab(const platform::LabDefinition& definition, Stop stop) = 0;

    /// Whether a lab on the real clock is an error.
    virtual bool needs_lab_clock() const { return false; }

    virtual ImageChoice image_choice() const { return ImageChoice::automatic; }

    /// How many labs can be up at once.
    virtual process::Limit& room() = 0;
};

} // namespace netdryrun::runtime
