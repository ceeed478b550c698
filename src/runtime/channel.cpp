#include "netdryrun/runtime/channel.hpp"

#include "netdryrun/base/error.hpp"
#include "netdryrun/platform/intake.hpp"

#include <csignal>
#include <random>

namespace netdryrun::runtime {
namespace {

constexpr std::size_t longest_broken_output = 16'384; // What is kept as evidence of a flood or a hang.
constexpr Seconds longest_turn{1}; // A node that hangs holds up the start of others no longer.

/// Ends each reply. It is a comment to a `Cli`, and no device can know it in advance.
const std::string& mark() {
    static const auto text = fmt::format("!{:08x}", std::random_device()());
    return text;
}

// A reply is the output, the mark and the exit status, then the errors and the mark. `run` leaves the errors
// on standard error, since a subshell to catch them costs half as much as the command. The other functions
// run commands side by side, into files that live only as long as their group; there a flood ends at the
// limit on file size.
std::string shell_preamble() {
    return replace_all(
        R"(run() { command "$@" </dev/null; printf '\nMARK %s\n' $?; printf '\nMARK\n' >&2; }
begin() { d=$(mktemp -d "${NETDRYRUN_SCRATCH:-/dev/shm}/netdryrun.XXXXXX") || exit; }
start() { n=$1; shift; (ulimit -c 0; ulimit -f 32768; exec "$@") </dev/null >"$d/$n.1" 2>"$d/$n.2" & eval "p$n=$!"; }
finish() { eval "wait \$p$1" 2>/dev/null; printf '\nMARK %s\n' $? >>"$d/$1.1"; printf '\nMARK\n' >>"$d/$1.2"; }
end() { cat "$d"/*; rm -r "$d"; }
echo 'MARK'
)",
        "MARK", mark());
}

std::string side_by_side(const Commands& commands) {
    // Pings mostly sleep, so many go at once. Other commands work hard.
    constexpr std::size_t group_width = 64, busy_command_width = 16;
    std::string script, endings;
    std::size_t width = 0;
    for (const auto& command : commands) {
        script += fmt::format("{}start {:02} {}\n", width == 0 ? "begin\n" : "", width, command.str());
        endings += fmt::format("finish {:02}\n", width);
        width += command.waits > Seconds(0) ? 1 : busy_command_width;
        if (width >= group_width || &command == &commands.back()) {
            script += std::exchange(endings, {}) + "end\n";
            width = 0;
        }
    }
    return script;
}

bool run_side_by_side(const Commands& commands) {
    const auto waits = [](const platform::Command& command) { return command.waits > Seconds(0); };
    return std::ranges::any_of(commands, &platform::Command::is_users) ||
           std::ranges::count_if(commands, waits) > 1;
}

std::string script_for(const Commands& commands) {
    if (run_side_by_side(commands))
        return side_by_side(commands);
    std::string script;
    for (const auto& command : commands)
        script += command.cli ? command.argv.back() + '\n' + mark() + '\n' : "run " + command.str() + '\n';
    return script;
}

} // namespace

Strings Channel::interpreter(const platform::Cli* cli) {
    return cli ? cli->argv : Strings{"sh"};
}

Channel::Channel(std::string node, process::Program program, process::Limit& starts, Seconds limit,
                 process::Clock& clock)
    : node_(std::move(node)), program_(std::move(program)), starts_(starts), limit_(limit), clock_(clock) {}

void Channel::kill() {
    sound_ = false;
    if (started_)
        child_.kill();
}

Task<> Channel::start(bool is_cli, Stop stop) {
    process::Limit::Place turn;
    if (is_cli)
        turn = co_await process::enter(starts_, clock_, stop);
    if (stop.stop_requested())
        throw Error("was interrupted");
    program_.merge_errors = is_cli;
    child_ = co_await process::Child::start(program_);
    started_ = true;
    const auto running = clock_.note_running(child_.id());
    const process::Deadline deadline(clock_, limit_, stop);
    child_.write(is_cli ? mark() + '\n' : shell_preamble());
    if (turn)
        co_await child_.progress(process::steady_now() + longest_turn, deadline.stop());
    turn.reset();
    const auto greeting = co_await read_until(child_.output(), mark() + '\n', deadline, stop);
    prompt_ = greeting.substr(greeting.rfind('\n') + 1);
}

Task<> Channel::await_output(const process::Deadline& deadline, Stop stop) {
    if (child_.flooded())
        throw Error("printed more than {} bytes", program_.most_output);
    if (child_.status())
        throw Error("ended with status {}: {}", *child_.status(),
                    one_line(child_.output() + child_.errors()));
    const bool moved = co_await child_.progress(deadline.real(), deadline.stop());
    if (stop.stop_requested())
        throw Error("was interrupted");
    if (!moved)
        throw TimedOut("gave no whole answer within {:g} s", limit_.count());
}

Task<std::string> Channel::read_until(std::string& output, std::string ending,
                                      const process::Deadline& deadline, Stop stop) {
    for (std::size_t searched = 0;;) {
        if (const auto at = output.find(ending, searched); at != std::string::npos) {
            auto text = output.substr(0, at);
            output.erase(0, at + ending.size());
            co_return text;
        }
        searched = output.size() - std::min(output.size(), ending.size());
        co_await await_output(deadline, stop);
    }
}

// Hands a command line's answer over as it arrives, and leaves its echo and its end to be read as any other.
// Only so much output renews the deadline, or a trickle could go on for ever.
Task<> Channel::feed_intake(const platform::Command& command, Stop stop) {
    constexpr std::size_t least_piece = 65'536, ending_size = 1024;
    auto& output = child_.output();
    for (bool is_last = false; !is_last;) {
        const process::Deadline deadline(clock_, command.patience + limit_, stop);
        while (output.size() < least_piece && !contains(output, mark() + '\n'))
            co_await await_output(deadline, stop);
        if (command.cli->remove_log_lines)
            command.cli->remove_log_lines(output);
        const auto end = output.find(mark() + '\n');
        is_last = end != std::string::npos;
        const auto start = output.find('\n') + 1, available = std::min(end, output.size());
        if (available <= start + ending_size)
            co_return;
        const auto size = available - start - ending_size;
        if (!command.intake->take(std::string_view(output).substr(start, size)))
            throw Error("was cut off, as its answer was refused");
        output.erase(start, size);
    }
}

Task<> Channel::read_cli_reply(const platform::Cli& cli, platform::Reply& reply,
                               const process::Deadline& deadline, Stop stop) {
    auto text = co_await read_until(child_.output(), mark() + '\n', deadline, stop);
    if (cli.remove_log_lines)
        cli.remove_log_lines(text);
    // It echoes the command first, and prompts before the mark.
    text.erase(0, text.find('\n') + 1);
    text.resize(text.ends_with(prompt_) ? text.size() - prompt_.size() : text.rfind('\n') + 1);
    if (cli.is_cut_off(text))
        sound_ = false;
    reply.output = std::move(text);
}

Task<> Channel::read_shell_reply(std::string& errors, platform::Reply& reply,
                                 const process::Deadline& deadline, Stop stop) {
    reply.output = co_await read_until(child_.output(), '\n' + mark() + ' ', deadline, stop);
    const auto status = co_await read_until(child_.output(), "\n", deadline, stop);
    reply.status = to_number<int>(status).value_or(-1);
    reply.errors = co_await read_until(errors, '\n' + mark() + '\n', deadline, stop);
    if (reply.status == 128 + SIGXFSZ) {
        reply.failure = "printed more than its limit";
        for (auto* text : {&reply.output, &reply.errors})
            text->resize(std::min(text->size(), longest_broken_output));
    }
}

Task<Replies> Channel::run(const Commands& commands, Stop stop) {
    const auto asked = clock_.now();
    Replies replies;
    platform::Reply reply;
    try {
        if (stop.stop_requested())
            throw Error("was interrupted");
        if (!started_)
            co_await start(commands.front().cli != nullptr, stop);
        const auto running = clock_.note_running(child_.id());
        child_.errors().clear(); // What the shell has said of its own accord.
        auto& errors = run_side_by_side(commands) ? child_.output() : child_.errors();
        child_.write(script_for(commands));
        for (const auto& command : commands) {
            if (command.cli && command.intake)
                co_await feed_intake(command, stop);
            // Its time starts when the one before it has answered.
            const process::Deadline deadline(clock_, command.waits + limit_, stop);
            if (command.cli)
                co_await read_cli_reply(*command.cli, reply, deadline, stop);
            else
                co_await read_shell_reply(errors, reply, deadline, stop);
            reply.command = command.str();
            reply.node = node_;
            reply.taken = std::max(asked, clock_.now() - command.waits);
            replies.push_back(std::make_shared<platform::Reply>(std::exchange(reply, {})));
        }
        child_.output().shrink_to_fit(); // Hundreds of idle channels would each keep room for a table.
    } catch (const Error& error) {
        kill();
        reply.node = node_;
        reply.failure = error.what();
        reply.timed_out = dynamic_cast<const TimedOut*>(&error) != nullptr;
        reply.status = started_ ? child_.status().value_or(-1) : -1;
        reply.taken = clock_.now();
        if (started_)
            reply.output = child_.output().substr(0, longest_broken_output);
        while (replies.size() < commands.size()) {
            reply.command = commands[replies.size()].str();
            replies.push_back(std::make_shared<platform::Reply>(reply));
            reply.output.clear();
        }
    }
    co_return replies;
}

Task<Replies> ChannelPool::run(const void* owner, process::Clock& clock, const std::string& node,
                               process::Program program, const Commands& commands, Stop stop) {
    const auto place = co_await process::enter(busy_limit_, clock, stop);
    Entry entry{owner, program.argv, nullptr};
    const auto idle = std::ranges::find_if(
        idle_, [&](const Entry& other) { return other.owner == owner && other.argv == entry.argv; });
    if (idle != idle_.end()) {
        entry.channel = std::move(idle->channel);
        idle_.erase(idle);
    }
    if (!entry.channel || !entry.channel->is_sound())
        entry.channel = std::make_unique<Channel>(node, std::move(program), starts_, command_limit, clock);
    ++busy_;
    while (!idle_.empty() && busy_ + idle_.size() > most_)
        idle_.pop_front();
    auto replies = co_await entry.channel->run(commands, stop);
    --busy_;
    if (entry.channel->is_sound())
        idle_.push_back(std::move(entry));
    co_return replies;
}

void ChannelPool::close_all(const void* owner) {
    // Kill them all before waiting for any.
    for (auto& entry : idle_)
        if (entry.owner == owner)
            entry.channel->kill();
    idle_.remove_if([&](const Entry& entry) { return entry.owner == owner; });
}

} // namespace netdryrun::runtime
