#pragma once

#include "netdryrun/runtime/lab.hpp"

namespace netdryrun::engine {

/// What one look gave, and the commands behind it.
struct Reading {
    net::LabState state;
    platform::Replies evidence;
};

/// Reads state from a lab's nodes. Commands that are asked for together on a node run in one child process,
/// identical ones once. Nobody gets the output of a command that started before they asked.
class Sampler {
public:
    using Facts = std::map<std::string, platform::NodeFacts>;

    Sampler(runtime::Lab& lab, const Facts& facts, Stop stop)
        : lab_(lab), facts_(facts), stop_(std::move(stop)) {}

    /// Adds the answers to `reading`. A node that gives no usable state becomes unreadable there.
    Task<> read(const net::Questions& questions, Reading& reading);

private:
    struct Batch {
        platform::Commands commands;
        std::map<Strings, std::size_t> index_of;
        platform::Replies replies;
        std::exception_ptr failure;
        process::Signal answered;
    };
    // A node's commands of one kind and similar length, so that a long ping holds up nothing else.
    struct Lane {
        std::shared_ptr<Batch> next;
        process::Limit turn{1};
    };
    using LaneKey = std::tuple<std::string, const platform::Cli*, int>;

    Task<> answer(const net::Question& question, Reading& reading);
    Task<> run_wanted(const std::string& node, platform::Dialogue& dialogue);
    Task<> send(const std::string& node, Lane& lane);

    runtime::Lab& lab_;
    const Facts& facts_;
    Stop stop_;
    std::map<LaneKey, Lane> lanes_;
};

} // namespace netdryrun::engine
