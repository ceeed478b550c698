#pragma once

#include "netdryrun/platform/command.hpp"

#include <deque>
#include <functional>

namespace netdryrun::platform {

/// Lets a platform write commands that must run in order as ordinary code, and still run nothing itself.
///
/// A procedure is abandoned at its first command that has not run, and is called afresh once that has. So it
/// must ask for the same commands each time, and have no effect before its last one.
class Script {
public:
    using Procedure = std::function<void(Script&)>;

    /// How the command ended.
    const Outcome& run(const Command& command);
    /// Its output. If it fails, this throws Error saying "cannot `purpose`".
    const std::string& must_run(const Command& command, std::string_view purpose);

    /// In a boot step, stands for the time that the commands so far take on a real clock, and a lab clock
    /// does not count. It is a command with no words.
    void let_time_pass(Seconds length) { run({.waits = length}); }

    /// Calls the procedure. Gives the command that it waits for, or nothing if it has reached its end.
    std::optional<Command> advance(const Procedure& procedure);
    void answer(Outcome outcome) { outcomes_.push_back(std::move(outcome)); }

private:
    std::deque<Outcome> outcomes_;
    std::size_t next_ = 0;
};

} // namespace netdryrun::platform
