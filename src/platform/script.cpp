#include "netdryrun/platform/script.hpp"

#include "netdryrun/base/error.hpp"

namespace netdryrun::platform {
namespace {

// No Error, so that a procedure's own handlers let it through.
struct NotRunYet {
    Command command;
};

} // namespace

const Outcome& Script::run(const Command& command) {
    if (next_ == outcomes_.size())
        throw NotRunYet{command};
    return outcomes_[next_++];
}

const std::string& Script::must_run(const Command& command, std::string_view purpose) {
    const auto& outcome = run(command);
    if (!outcome.succeeded())
        throw Error("cannot {}: {}", purpose, outcome.complaint());
    return outcome.output;
}

std::optional<Command> Script::advance(const Procedure& procedure) {
    next_ = 0;
    try {
        procedure(*this);
    } catch (NotRunYet& wanted) {
        return std::move(wanted.command);
    }
    return std::nullopt;
}

} // namespace netdryrun::platform
