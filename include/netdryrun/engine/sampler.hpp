#pragma once

#include "netdryrun/runtime/lab.hpp"

namespace netdryrun::engine {

/// What one look at a node gave.
template <class Answer>
struct Reading {
    std::optional<Answer> answer;
    std::string unready; ///< Why there is no answer.
    runtime::Replies evidence;
};

/// Reads state from a lab's nodes. Commands that are asked for together on a node run in one child process,
/// identical ones once. Nobody gets the output of a command that started before they asked.
class Sampler {
public:
    Sampler(const check::CheckFile& file, runtime::Lab& lab, Stop stop)
        : file_(file), lab_(lab), stop_(std::move(stop)) {}

    /// Asks the node's driver.
    Task<Reading<net::State>> read(const std::string& node, const net::Query& query);

    /// As `read`, for a caller that knows which query it has.
    template <class Query>
    Task<Reading<typename Query::Answer>> ask(std::string node, Query query) {
        const net::Query any = std::move(query);
        auto reading = co_await read(node, any);
        Reading<typename Query::Answer> typed{std::nullopt, std::move(reading.unready),
                                              std::move(reading.evidence)};
        if (reading.answer)
            typed.answer = std::get<typename Query::Answer>(std::move(*reading.answer));
        co_return typed;
    }

    /// Runs what `step` asks for, and calls it again, until it has its answer.
    template <class Answer>
    Task<Reading<Answer>> converse(std::string node,
                                   std::function<platform::Pending<Answer>(platform::Dialogue&)> step) {
        Reading<Answer> reading;
        platform::Dialogue dialogue;
        try {
            while (!(reading.answer = step(dialogue)))
                co_await run_wanted(node, dialogue);
        } catch (const platform::Unready& unready) {
            reading.unready = unready.what();
        }
        reading.evidence = dialogue.evidence(!reading.answer);
        co_return reading;
    }

private:
    struct Batch {
        runtime::Commands commands;
        std::map<Strings, std::size_t> index_of;
        runtime::Replies replies;
        process::Signal answered;
    };

    // A node's commands of one kind and similar length, so that a long ping holds up nothing else.
    struct Lane {
        std::shared_ptr<Batch> next;
        process::Limit turn{1};
    };
    using LaneKey = std::tuple<std::string, bool, int>;

    Task<> run_wanted(const std::string& node, platform::Dialogue& dialogue);
    Task<> send(const std::string& node, Lane& lane);

    const check::CheckFile& file_;
    runtime::Lab& lab_;
    Stop stop_;
    std::map<LaneKey, Lane> lanes_;
};

} // namespace netdryrun::engine
