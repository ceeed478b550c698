#pragma once

#include "netdryrun/check/check_file.hpp"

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

/// Holds a platform's whole dialogue with `device`, and adds to `state`. Throws Unready.
inline net::NodeState read_state(const platform::Platform& platform, const net::Query& query,
                                 const Device& device, const Strings& daemons = {"zebra", "staticd", "bgpd"},
                                 net::NodeState state = {}) {
    const platform::NodeFacts facts{daemons};
    platform::Dialogue dialogue(facts);
    while (!platform.read(query, dialogue, state)) {
        platform::Replies replies;
        for (const auto& command : dialogue.wanted())
            replies.push_back(std::make_shared<platform::Reply>(device(command.str())));
        if (replies.empty())
            throw std::logic_error("the platform has no answer and wants no command");
        dialogue.answer(replies);
    }
    return state;
}

/// What the check makes of one sample. Throws Unready.
inline check::Finding evaluate(const check::CheckFile& file, const check::Check& check,
                               const Device& device) {
    net::LabState state;
    const auto ask = [&](const net::Questions& questions) {
        for (const auto& [node, query] : questions)
            state.nodes[node] = read_state(*file.lab.platform_of(node), query, device,
                                           {"zebra", "staticd", "bgpd"}, state.of(node));
        return !questions.empty();
    };
    ask(check.expects.questions);
    while (check.expects.follow_up && ask(check.expects.follow_up(state))) {
    }
    return check.expects.evaluate(state);
}

} // namespace netdryrun::test
