#include "netdryrun/engine/site.hpp"

namespace netdryrun::engine {

std::string Progress::str() const {
    return phase + (total > 0 ? fmt::format(", {}/{} done", done, total) : "") +
           (awaited.empty() ? "" : "; awaiting " + awaited);
}

Strings Site::bgp_speakers() const {
    Strings nodes;
    for (const auto& [node, driver] : file.drivers)
        if (driver->routes && (driver != &platform::frr || census.runs(node, "bgpd")))
            nodes.push_back(node);
    return nodes;
}

Task<std::string> Site::command(std::string node, platform::Command command, Stop stop) {
    const runtime::Commands alone{std::move(command)};
    const auto replies = co_await lab.run(node, alone, stop);
    if (!replies.front()->succeeded())
        throw Error("{}: {} failed: {}", node, one_line(replies.front()->command, 80),
                    replies.front()->complaint());
    co_return replies.front()->output;
}

} // namespace netdryrun::engine
