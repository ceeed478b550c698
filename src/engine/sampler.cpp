#include "netdryrun/engine/sampler.hpp"

namespace netdryrun::engine {

Task<Reading<net::State>> Sampler::read(const std::string& node, const net::Query& query) {
    const auto* driver = file_.driver_of(node);
    return converse<net::State>(node, [driver, &query](platform::Dialogue& dialogue) {
        if (!driver)
            throw platform::Unready("it has no driver");
        return driver->read(query, dialogue);
    });
}

// Runs the wanted commands that share the first one's lane. The dialogue asks again for any others.
Task<> Sampler::run_wanted(const std::string& node, platform::Dialogue& dialogue) {
    constexpr Seconds lane_width{2};
    const auto lane_of = [&](const platform::Command& command) {
        return LaneKey{node, command.is_vtysh, static_cast<int>(command.waits / lane_width)};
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
        const auto [entry, is_new] = batch->index_of.try_emplace(command.argv, batch->commands.size());
        if (is_new)
            batch->commands.push_back(command);
        places.push_back(entry->second);
    }
    if (is_first)
        co_await send(node, lane);
    else
        co_await batch->answered.wait();

    runtime::Replies replies;
    for (const auto place : places)
        replies.push_back(batch->replies.at(place));
    dialogue.answer(replies);
}

// Whoever opens a batch sends it, once everyone else who is due has had the chance to join.
Task<> Sampler::send(const std::string& node, Lane& lane) {
    co_await process::yield();
    const auto turn = co_await lane.turn.enter();
    const auto batch = std::exchange(lane.next, nullptr);
    batch->replies = co_await lab_.run(node, batch->commands, stop_);
    batch->answered.notify_all();
}

} // namespace netdryrun::engine
