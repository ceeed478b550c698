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
    /// If set, takes out of its output what it logs there of its own accord.
    void (*remove_log_lines)(std::string& output) = nullptr;
};

/// Where a node has the probe (src/probe). A runtime puts it there before the first command that starts so.
inline constexpr std::string_view probe_path = "/tmp/netdryrun-probe";

class Intake;

/// Something to run on a node.
struct Command {
    Strings argv;
    Seconds waits{0};         ///< How long it idles by design, as a ping does between packets.
    const Cli* cli = nullptr; ///< If set, typing the last argument there does the same, and is cheaper.
    bool is_users = false;    ///< Then it may print without end, or leave something running that prints.

    /// If set, it gets the output, which a `cli` hands over as it arrives. Such a command is never shared,
    /// and its time limit starts again with each piece of output.
    std::shared_ptr<Intake> intake;
    Seconds patience{0}; ///< With an intake: how much longer than usual it may work before it prints.

    static Command shell(std::string script) { return {{"sh", "-c", std::move(script)}}; }
    std::string str() const { return shell_line(argv); }
};
using Commands = std::vector<Command>;

/// What a command answered. Checks that asked the same thing together share one.
struct Reply : Outcome {
    std::string command;
    std::string node;
    Seconds taken{0}; ///< When the node was looked at, by the lab's clock.

    // Set if `output` is only the beginning of what it printed: the size and the hash of the whole.
    std::uint64_t output_bytes = 0;
    std::string output_sha256;

    // What a platform made of the output, so that those who share the reply work it out once.
    mutable std::any parsed;
    mutable std::any digested;

    /// What `make` returns, which is called for the first to ask.
    template <class Digest, class Make>
    const Digest& digest(const Make& make) const {
        const auto* known = std::any_cast<Digest>(&digested);
        return known ? *known : digested.emplace<Digest>(make());
    }
};
using ReplyPtr = std::shared_ptr<const Reply>;
using Replies = std::vector<ReplyPtr>;

} // namespace netdryrun::platform
