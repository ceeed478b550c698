#pragma once

#include "netdryrun/base/outcome.hpp"
#include "netdryrun/base/seconds.hpp"
#include "netdryrun/base/text.hpp"

#include <any>
#include <memory>

namespace netdryrun::platform {

/// A router's command line that can stay up and take one command after another on its standard input. It
/// echoes each line after its prompt, and takes a line that starts with `!` for a comment.
struct Cli {
    Strings argv;
    /// Whether an answer shows that this instance has lost touch with the router, so that a new one is
    /// needed.
    bool (*is_cut_off)(std::string_view answer);
};

/// Something to run on a node.
struct Command {
    Strings argv;
    Seconds waits{0};         ///< How long it idles by design, as a ping does between packets.
    const Cli* cli = nullptr; ///< If set, typing the last argument there does the same, and is cheaper.

    static Command shell(std::string script) { return {{"sh", "-c", std::move(script)}}; }
    std::string str() const { return shell_line(argv); }
};
using Commands = std::vector<Command>;

/// What a command answered. Checks that asked the same thing together share one.
struct Reply : Outcome {
    std::string command;
    std::string node;
    Seconds taken{0}; ///< When the node was looked at, by the lab's clock.

    // What a platform made of the output, so that those who share the reply work it out once.
    mutable std::any parsed;
    mutable std::optional<bool> finding;
};
using ReplyPtr = std::shared_ptr<const Reply>;
using Replies = std::vector<ReplyPtr>;

} // namespace netdryrun::platform
