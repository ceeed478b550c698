#include "netdryrun/runtime/netns/kept_labs.hpp"

#include "netdryrun/process/stream.hpp"
#include "netdryrun/runtime/netns/keeper.hpp"

#include <sys/socket.h>

namespace netdryrun::runtime {

Task<std::vector<KeptLab>> kept_netns_labs(Stop stop) {
    const auto executor = co_await boost::asio::this_coro::executor;
    std::vector<KeptLab> labs;
    for (const auto& socket_name : netns::kept_socket_names()) {
        auto keeper = netns::connect_to_keeper(socket_name);
        if (!keeper)
            continue;
        shutdown(keeper.get(), SHUT_WR); // There is no request to wait for.
        process::LineReader answers(executor, std::move(keeper), largest_input);
        const auto pids = co_await answers.next(stop);
        const auto line = co_await answers.next(stop);
        // The keeper of an earlier version sends no label.
        const auto label = line ? netns::parse_label(*line) : netns::Label{"?", "?"};
        if (pids)
            labs.push_back({label.name, "netns", label.topology, label.since});
    }
    co_return labs;
}

} // namespace netdryrun::runtime
