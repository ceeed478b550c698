#pragma once

#include "netdryrun/base/files.hpp"
#include "support/device.hpp"

namespace netdryrun::test {

inline const Strings recorded_versions{"8.4", "10.3"};
inline const Strings recorded_daemons{"zebra", "staticd", "bgpd", "ospfd", "ospf6d", "isisd", "bfdd"};

/// What each command printed.
using Recording = std::map<std::string, std::string>;

/// `file` is below test/platform.
inline Recording recording_in(const std::string& file) {
    const auto text = read_file(fmt::format("{}/test/platform/{}", NETDRYRUN_SOURCE_DIR, file));
    Recording outputs;
    std::string* output = nullptr;
    for (const auto line : lines(text))
        if (line.starts_with("$ "))
            output = &outputs[std::string(line.substr(2))];
        else if (output)
            *output += std::string(line) + '\n';
    return outputs;
}

/// From tools/record-frr. The moment is "forming" or "at-rest".
inline Recording recording(const std::string& version, const std::string& moment = "at-rest") {
    return recording_in(fmt::format("frr/recorded/{}/{}.txt", version, moment));
}

/// From tools/record-bird.
inline Recording bird_recording(const std::string& moment = "at-rest") {
    return recording_in(fmt::format("bird/recorded/{}.txt", moment));
}

/// A router that answers only what was recorded.
inline Device replaying(Recording outputs) {
    return [outputs = std::move(outputs)](const std::string& command) {
        if (!outputs.contains(command))
            throw std::logic_error("not recorded: " + command);
        return prints(outputs.at(command));
    };
}

inline std::string shown(const std::string& what) {
    return shell_line({"vtysh", "-c", "show " + what});
}

} // namespace netdryrun::test
