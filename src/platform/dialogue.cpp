#include "netdryrun/platform/dialogue.hpp"

#include "netdryrun/platform/intake.hpp"

namespace netdryrun::platform {
namespace {

ReplyPtr excerpt_of(const Reply& whole, std::string part) {
    auto excerpt = std::make_shared<Reply>();
    static_cast<Outcome&>(*excerpt) = {whole.status, std::move(part), whole.errors, whole.failure};
    excerpt->command = whole.command + " # excerpt";
    excerpt->node = whole.node;
    excerpt->taken = whole.taken;
    return excerpt;
}

} // namespace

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

void Dialogue::cite(const Reply& listing, const std::function<std::string()>& part) {
    for (auto& exchange : exchanges_)
        if (exchange.reply.get() == &listing && !exchange.excerpt)
            exchange.excerpt = excerpt_of(listing, part());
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
    constexpr std::size_t longest_overview = 4096; // Thousands of checks can share one.
    for (const auto& [command, role, reply, excerpt] : exchanges_) {
        if (excerpt)
            replies.push_back(excerpt);
        else if (reply && role == Role::overview && with_overviews && reply->output.size() > longest_overview)
            replies.push_back(excerpt_of(*reply, reply->output.substr(0, longest_overview)));
        else if (reply && (with_overviews || role == Role::evidence))
            replies.push_back(reply);
    }
    return replies;
}

} // namespace netdryrun::platform
