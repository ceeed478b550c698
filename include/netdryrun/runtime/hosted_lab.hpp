#pragma once

#include "netdryrun/runtime/machine.hpp"

namespace netdryrun::runtime {

/// What the runtimes share: a node is reached by a child process on this machine.
class HostedLab : public Lab {
public:
    HostedLab(const check::CheckFile& file, Machine& machine) : file_(file), machine_(machine) {}
    ~HostedLab() override { close_sessions(); }

    Task<Replies> run(const std::string& node, const Commands& commands, Stop stop) final;

protected:
    /// How long one step of a node's start, such as an `exec` line, may take.
    static constexpr Seconds boot_step_limit{300};

    const check::CheckFile& file() const { return file_; }
    const topology::Topology& topology() const { return file_.topology; }
    Machine& machine() { return machine_; }
    bool has_frr_driver(const topology::Node& node) const {
        return file_.driver_of(node.name) == &platform::frr;
    }

    /// What `enter` gives for a node that is not there: a command that says so and fails.
    static Strings not_running(const std::string& node) {
        return {"sh", "-c", "echo \"node $0 is not running\" >&2; exit 1", node};
    }

    /// What to add to the boot error of a command that ended so, where the runtime may be the cause.
    virtual std::string hint_for(const Outcome& /*outcome*/) const { return ""; }

    /// Runs one command in a process of its own, with its errors among its output.
    Task<Outcome> run_once(const std::string& node, Strings argv, Stop stop);

    /// Has vtysh parse the node's FRR files without applying them, and notes the lines that it rejects.
    Task<> lint_frr_files(const topology::Node& node, Boot& boot, Stop stop);

    /// Runs the node's `exec` lines, and then removes its management default routes.
    Task<> finish_boot(const topology::Node& node, Boot& boot, Stop stop);

    void close_sessions() { machine_.sessions().close_all(this); }

private:
    const check::CheckFile& file_;
    Machine& machine_;
};

} // namespace netdryrun::runtime
