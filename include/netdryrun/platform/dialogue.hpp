#pragma once

#include "netdryrun/base/error.hpp"
#include "netdryrun/platform/command.hpp"

#include <optional>

namespace netdryrun::platform {

/// The node gave no usable state. This never means "absent" or "none".
class Unready : public Error {
public:
    using Error::Error;
};

/// The commands and replies behind one sample.
///
/// Drivers do no I/O. They `ask`; if a reply is missing they give up for now, and are called again once the
/// wanted commands have run. So a later command can depend on an earlier answer.
class Dialogue {
public:
    enum class Role {
        evidence, ///< Kept in the report.
        screen,   ///< A node-wide look that only decides whether to ask more. Kept if the sample is unready.
    };

    /// The reply, or null if the command has yet to run. Throws Unready if it gave no whole, valid text.
    const Reply* ask(const Command& command, Role role = Role::evidence);

    /// The commands that were asked for and have not run.
    std::vector<Command> wanted() const;

    /// Supplies the replies to `wanted()`, in the same order.
    void answer(const std::vector<ReplyPtr>& replies);

    std::vector<ReplyPtr> evidence(bool with_screens) const;

private:
    struct Exchange {
        Command command;
        Role role;
        ReplyPtr reply;
    };
    std::vector<Exchange> exchanges_;
};

/// An answer, or nothing while the dialogue waits for replies.
template <class Answer>
using Pending = std::optional<Answer>;

} // namespace netdryrun::platform
