#include "netdryrun/platform/dialogue.hpp"

#include "netdryrun/platform/intake.hpp"

namespace netdryrun::platform {

const Reply* Dialogue::ask(const Command& command, Role role) {
    const auto exchange = std::ranges::find_if(
        exchanges_, [&](const Exchange& past) { return past.command.argv == command.argv; });
    if (exchange == exchanges_.end()) {
        exchanges_.push_back({command, role, nullptr});
        return nullptr;
    }
    const auto* reply = exchange->reply.get();
    if (const auto& intake = exchange->command.intake; intake && !intake->complaint().empty())
        throw Unready("{}", intake->complaint());
    if (reply && !reply->failure.empty())
        throw Unready("{} {}", command.argv.front(), reply->failure);
    return reply;
}

std::vector<Command> Dialogue::wanted() const {
    std::vector<Command> commands;
    for (const auto& exchange : exchanges_)
        if (!exchange.reply)
            commands.push_back(exchange.command);
    return commands;
}

void Dialogue::answer(const std::vector<ReplyPtr>& replies) {
    auto next = replies.begin();
    for (auto& exchange : exchanges_) {
        if (exchange.reply || next == replies.end())
            continue;
        exchange.reply = *next++;
        if (const auto& intake = exchange.command.intake)
            exchange.reply = std::make_shared<Reply>(intake->close(*exchange.reply));
    }
}

std::vector<ReplyPtr> Dialogue::evidence(bool with_overviews) const {
    std::vector<ReplyPtr> replies;
    for (const auto& exchange : exchanges_)
        if (exchange.reply && (with_overviews || exchange.role == Role::evidence))
            replies.push_back(exchange.reply);
    return replies;
}

} // namespace netdryrun::platform
