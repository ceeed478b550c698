#pragma once

#include "netdryrun/platform/command.hpp"
#include "netdryrun/process/child.hpp"
#include "netdryrun/process/sync.hpp"

#include <list>

namespace netdryrun::runtime {

using platform::Commands;
using platform::Replies;

/// How long a command may take, beyond the time that it idles by design.
inline constexpr Seconds command_limit{30};

/// A router's command line or a shell on a node, which stays up and takes its commands on standard input.
/// Starting the former costs as much as a hundred commands, and `docker exec` more.
class Channel {
public:
    /// What to start on the node for commands of this kind.
    static Strings interpreter(const platform::Cli* cli);

    /// A command line takes a place in `starts` while it starts. That is pure computation: many at once would
    /// all answer late, and starve the pings that could be waiting for their replies meanwhile.
    Channel(std::string node, process::Program program, process::Limit& starts, Seconds limit = command_limit,
            process::Clock& clock = process::real_clock());

    /// One reply for each command; all are of one kind. It never throws: trouble is a reply's `failure`.
    Task<Replies> run(const Commands& commands, Stop stop);

    /// Whether it can take more commands.
    bool is_sound() const { return started_ && sound_ && !child_.status(); }

    void kill();

private:
    Task<> start(bool is_cli, Stop stop);
    Task<> await_output(const process::Deadline& deadline, Stop stop);
    Task<> feed_intake(const platform::Command& command, Stop stop);
    Task<std::string> read_until(std::string& output, std::string ending, const process::Deadline& deadline,
                                 Stop stop);
    Task<> read_cli_reply(const platform::Cli& cli, platform::Reply& reply, const process::Deadline& deadline,
                          Stop stop);
    Task<> read_shell_reply(std::string& errors, platform::Reply& reply, const process::Deadline& deadline,
                            Stop stop);

    std::string node_;
    process::Program program_;
    process::Limit& starts_;
    Seconds limit_;
    process::Clock& clock_;
    process::Child child_;
    std::string prompt_;
    bool started_ = false, sound_ = true;
};

/// The channels of every lab in this process. It bounds their number, closing idle ones to make room.
class ChannelPool {
public:
    ChannelPool(std::size_t most, std::size_t most_starting)
        : most_(most), busy_limit_(most), starts_(most_starting) {}

    /// Runs the commands in an idle channel of `owner` that runs `program`, or in a new one.
    Task<Replies> run(const void* owner, process::Clock& clock, const std::string& node,
                      process::Program program, const Commands& commands, Stop stop);

    void close_all(const void* owner);

private:
    struct Entry {
        const void* owner;
        Strings argv;
        std::unique_ptr<Channel> channel;
    };

    std::size_t most_, busy_ = 0;
    process::Limit busy_limit_, starts_;
    std::list<Entry> idle_; // The longest idle first.
};

} // namespace netdryrun::runtime
