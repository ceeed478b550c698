#pragma once

#include "netdryrun/check/check.hpp"
#include "netdryrun/engine/census.hpp"
#include "netdryrun/engine/convergence.hpp"
#include "netdryrun/engine/rest_history.hpp"
#include "netdryrun/engine/sampler.hpp"

namespace netdryrun::engine {

/// A lab that is up, and the means to look at it and act on it.
class LiveLab {
public:
    /// Its reads end early once `stop` is asked for. `began` is the start of the run, by the lab's clock.
    LiveLab(runtime::Lab& lab, const Census& census, Sampler::Facts facts, const Timers& timers,
            Seconds began, Stop stop)
        : lab_(lab), census_(census), facts_(std::move(facts)), timers_(timers), began_(began),
          sampler_(lab, facts_, std::move(stop)) {}

    /// The same lab for another watcher, with a stop and a history of its own.
    LiveLab view(Stop stop) const { return {lab_, census_, facts_, timers_, began_, std::move(stop)}; }

    const topology::Topology& topology() const { return lab_.topology(); }
    const platform::Platforms& platforms() const { return lab_.platforms; }
    const platform::NodeFacts& facts_of(const std::string& node) const { return or_empty(facts_, node); }
    /// Null for a node that can only be read.
    const platform::Control* control_of(const std::string& node) const;

    const Timers& timers() const { return timers_; }
    void skip_soak() { timers_.soak = Seconds(0); }
    process::Clock& clock() { return lab_.clock(); }
    Seconds now() { return clock().now(); }
    Seconds began() const { return began_; }
    RestHistory& rest_history() { return rest_history_; }

    Task<> read(const net::Questions& questions, Reading& reading) {
        return sampler_.read(questions, reading);
    }

    /// Asks all that one sample of a check takes.
    Task<> read(const check::Expectation& expectation, Reading& reading);

    /// Runs a command by itself, and gives its output. Throws Error if it fails.
    Task<std::string> execute(std::string node, platform::Command command, Stop stop);
    /// Runs a platform's procedure on the node.
    Task<> perform(std::string node, const platform::Script::Procedure& procedure, Stop stop);

    /// Freezes the node's routing daemons, so that they say no goodbye, or lets them go on.
    Task<> set_halted(std::string node, bool is_halted);
    bool is_halted(const std::string& node) const { return lab_.halted.contains(node); }

    std::set<std::string>& echoing() { return lab_.echoing; }

    /// Throws Error if a node or a daemon has died or restarted since the lab booted.
    Task<> require_no_losses(Stop stop);

private:
    Task<Outcome> run_alone(const std::string& node, const platform::Command& command, Stop stop);

    runtime::Lab& lab_;
    const Census& census_;
    Sampler::Facts facts_;
    Timers timers_;
    Seconds began_;
    Sampler sampler_;
    RestHistory rest_history_;
};

} // namespace netdryrun::engine
