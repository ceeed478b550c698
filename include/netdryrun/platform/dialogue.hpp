#pragma once

#include "netdryrun/base/error.hpp"
#include "netdryrun/platform/command.hpp"

#include <functional>
#include <optional>

namespace netdryrun::platform {

/// The node gave no usable state. This never means "absent" or "none".
class Unready : public Error {
public:
    using Error::Error;
};

/// What a run has found out about a node, and that bears on how to ask it.
struct NodeFacts {
    Strings daemons;                  ///< Those that ran when the lab had booted.
    std::string management_interface; ///< If set, a ping that would leave by it is not sent.
};

/// The commands and replies behind one sample.
///
/// Platforms run nothing. They `ask`; if a reply is missing they give up for now, and are called again once
/// the wanted commands have run. So a later command can depend on an earlier answer.
class Dialogue {
public:
    enum class Role {
        evidence, ///< Kept in the report.
        overview, ///< A node-wide look that only decides whether to ask more. Kept if the sample is unready.
    };

    explicit Dialogue(const NodeFacts& facts) : facts_(facts) {}

    const NodeFacts& facts() const { return facts_; }

    /// The reply, or null if the command has yet to run. Throws Unready if it gave no whole, valid text.
    const Reply* ask(const Command& command, Role role = Role::evidence);

    /// Keeps as evidence, in place of a shared listing, only the part of it that bears on this sample.
    void cite(const Reply& listing, const std::function<std::string()>& part);

    /// The commands that were asked for and have not run.
    std::vector<Command> wanted() const;

    /// Supplies the replies to `wanted()`, in the same order.
    void answer(const std::vector<ReplyPtr>& replies);

    std::vector<ReplyPtr> evidence(bool with_overviews) const;

    /// What the platform keeps from one call to the next.
    template <class Notes>
    Notes& notes() {
        return notes_.has_value() ? std::any_cast<Notes&>(notes_) : notes_.emplace<Notes>();
    }

private:
    struct Exchange {
        Command command;
        Role role;
        ReplyPtr reply;
        ReplyPtr excerpt;
    };
    const NodeFacts& facts_;
    std::any notes_;
    std::vector<Exchange> exchanges_;
};

/// An answer, or nothing while the dialogue waits for replies.
template <class Answer>
using Pending = std::optional<Answer>;

} // namespace netdryrun::platform
