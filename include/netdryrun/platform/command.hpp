#pragma once

#include "netdryrun/base/outcome.hpp"
#include "netdryrun/base/seconds.hpp"
#include "netdryrun/base/text.hpp"

#include <any>
#include <memory>

namespace netdryrun::platform {

/// Something to run on a node.
struct Command {
    Strings argv;
    Seconds waits{0};      ///< How long it idles by design, as a ping does between packets.
    bool is_vtysh = false; ///< `vtysh -c TEXT`, which can share a running vtysh.

    static Command vtysh(std::string text) { return {{"vtysh", "-c", std::move(text)}, {}, true}; }
    static Command shell(std::string script) { return {{"sh", "-c", std::move(script)}}; }

    std::string str() const { return shell_line(argv); }
};

/// What a command answered. Checks that asked the same thing together share one.
struct Reply : Outcome {
    std::string command;
    Seconds taken{0}; ///< When the node was looked at, by the engine's clock.

    // What a driver made of the output, so that those who share the reply work it out once.
    mutable std::any parsed;
    mutable std::optional<bool> finding;
};
using ReplyPtr = std::shared_ptr<const Reply>;

} // namespace netdryrun::platform
