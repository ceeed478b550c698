#include "netdryrun/engine/sampler.hpp"

namespace netdryrun::engine {

Task<> Sampler::read(const net::Questions& questions, Reading& reading) {
    if (questions.size() == 1) // As most checks have, which spares them a task.
        co_return co_await answer(questions.front(), reading);
    const auto ask = [&](const net::Question& question) { return answer(question, reading); };
    co_await process::for_each(questions, ask);
}

Task<> Sampler::answer(const net::Question& question, Reading& reading) {
    const auto& node = question.node;
    const auto* known = or_empty(lab_.platforms, node);
    const auto& own = known ? *known : platform::plain_host();
    platform::Dialogue dialogue(or_empty(facts_, node));
    bool is_unready = false;
    try {
        if (lab_.halted.contains(node) && !platform::plain_host().answers(question.query))
            throw platform::Unready("it is down");
        while (!own.read(question.query, dialogue, reading.state.nodes[node]))
            co_await run_wanted(node, dialogue);
    } catch (const platform::Unready& unready) {
        reading.state.unreadable.emplace(node, unready.what());
        is_unready = true;
    }
    std::ranges::move(dialogue.evidence(is_unready), std::back_inserter(reading.evidence));
}

// Runs the wanted commands that share the first one's lane. The dialogue asks again for any others.
Task<> Sampler::run_wanted(const std::string& node, platform::Dialogue& dialogue) {
    constexpr Seconds lane_width{2};
    const auto lane_of = [&](const platform::Command& command) {
        return LaneKey{node, command.cli, static_cast<int>(command.waits / lane_width)};
    };
    const auto wanted = dialogue.wanted();
    const auto key = lane_of(wanted.at(0));
    auto& lane = lanes_[key];
    const bool is_first = !lane.next;
    if (is_first)
        lane.next = std::make_shared<Batch>();
    const auto batch = lane.next;

    std::vector<std::size_t> places;
    for (const auto& command : wanted) {
        if (lane_of(command) != key)
            break;
        auto place = batch->commands.size();
        if (!command.intake)
            place = batch->index_of.try_emplace(command.argv, place).first->second;
        if (place == batch->commands.size())
            batch->commands.push_back(command);
        places.push_back(place);
    }
    if (is_first)
        co_await send(node, lane);
    else
        co_await batch->answered.wait();

    if (batch->failure)
        std::rethrow_exception(batch->failure);
    platform::Replies replies;
    for (const auto place : places)
        replies.push_back(batch->replies.at(place));
    dialogue.answer(replies);
}

// Whoever opens a batch sends it, once everyone else who is due has had the chance to join.
Task<> Sampler::send(const std::string& node, Lane& lane) {
    co_await process::yield();
    const auto turn = co_await lane.turn.enter();
    const auto batch = std::exchange(lane.next, nullptr);
    try {
        batch->replies = co_await lab_.run(node, batch->commands, stop_);
    } catch (...) {
        batch->failure = std::current_exception();
    }
    batch->answered.notify_all();
}

} // namespace netdryrun::engine
