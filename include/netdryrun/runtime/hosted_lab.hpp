#pragma once

#include "netdryrun/runtime/machine.hpp"

namespace netdryrun::runtime {

/// What the runtimes share: a node is reached by a child process on this machine.
class HostedLab : public Lab {
public:
    HostedLab(const platform::LabDefinition& definition, Machine& machine)
        : Lab(definition), machine_(machine) {}
    ~HostedLab() override { close_channels(); }

    Task<Replies> run(const std::string& node, const Commands& commands, Stop stop) final;
    Task<> run_setup(Boot& boot, Stop stop) final;

protected:
    /// How long one step of a node's start, such as an `exec` line, may take.
    static constexpr Seconds boot_step_limit{300};

    Machine& machine() const { return machine_; }

    /// How the node's platform starts, or null.
    const platform::Startup* startup_of(const topology::Node& node) const {
        const auto* own = or_empty(platforms, node.name);
        return own ? own->startup() : nullptr;
    }

    /// What `enter` gives for a node that is not there: a command that says so and fails.
    static Strings not_running(const std::string& node) {
        return {"sh", "-c", "echo \"node $0 is not running\" >&2; exit 1", node};
    }

    /// What to add to the boot error of a command that ended so, where the runtime may be the cause.
    virtual std::string hint_for(const std::string& /*node*/, const Outcome& /*outcome*/) const { return ""; }

    /// The build of the probe that suits the node.
    virtual std::string_view probe_for(const std::string& node) const;

    /// Runs one command in a process of its own, with its errors among its output.
    Task<Outcome> run_once(const std::string& node, Strings argv, Stop stop);

    /// None if the node cannot be asked, as a host without a shell cannot.
    Task<platform::Processes> processes_if_any(const std::string& node, Stop stop);

    /// Runs a step of a router's start once there is room for it, and notes what that finds.
    using BootStep = std::function<platform::BootFindings(platform::Script&)>;
    Task<> run_boot_step(const topology::Node& node, const BootStep& step, Boot& boot, Stop stop);

    /// Corrects the platform of a node that runs its own image: one of any name may run a router, and a plain
    /// host may have inherited a router's binds.
    Task<> identify(const topology::Node& node, Stop stop);

    /// Runs the node's `exec` lines, and then removes its management default routes.
    Task<> finish_boot(const topology::Node& node, Boot& boot, Stop stop);

    void close_channels() { machine_.channels().close_all(this); }

private:
    Task<Outcome> let_time_pass(Seconds length, process::Limit::Place& place, Stop stop);
    /// The command line stays open for the checks, so asking it during the boot starts nothing more.
    Task<Outcome> ask_cli(const std::string& node, const platform::Command& command, Stop stop);
    Task<> run_exec_lines(const topology::Node& node, Boot& boot, Stop stop);
    Task<> run_setup_commands(const topology::Node& node, Boot& boot, Stop stop);
    /// Awaits and reviews the daemons that commands have started since the node had the processes `before`.
    Task<> take_in_new_daemons(const topology::Node& node, const platform::Processes& before, Boot& boot,
                               Stop stop);
    Task<> install_probe(const std::string& node, Stop stop);

    std::set<std::string> with_probe_;
    Machine& machine_;
};

} // namespace netdryrun::runtime
