#pragma once

#include "netdryrun/platform/platform.hpp"

namespace netdryrun::test {

using Device = std::function<platform::Reply(const std::string& command)>;

inline platform::Reply prints(std::string output, int status = 0, std::string errors = "") {
    return {{status, std::move(output), std::move(errors)}};
}

/// Answers a command with the first reply whose key is a part of it.
inline Device scripted(std::vector<std::pair<std::string, platform::Reply>> script) {
    return [script = std::move(script)](const std::string& command) {
        for (const auto& [part, reply] : script)
            if (contains(command, part))
                return reply;
        return prints("", 1, "unexpected command: " + command);
    };
}

/// Holds a driver's whole dialogue with `device`. Throws Unready.
template <class Answer>
Answer converse(const std::function<platform::Pending<Answer>(platform::Dialogue&)>& step,
                const Device& device) {
    for (platform::Dialogue dialogue;;) {
        if (auto state = step(dialogue))
            return *state;
        std::vector<platform::ReplyPtr> replies;
        for (const auto& command : dialogue.wanted())
            replies.push_back(std::make_shared<platform::Reply>(device(command.str())));
        if (replies.empty())
            throw std::logic_error("the driver has no answer and wants no command");
        dialogue.answer(replies);
    }
}

inline net::State read_state(const platform::Driver& driver, const net::Query& query, const Device& device) {
    return converse<net::State>([&](platform::Dialogue& dialogue) { return driver.read(query, dialogue); },
                                device);
}

} // namespace netdryrun::test
