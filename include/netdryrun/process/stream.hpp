#pragma once

#include "netdryrun/base/seconds.hpp"
#include "netdryrun/process/descriptor.hpp"
#include "netdryrun/process/task.hpp"

#include <memory>
#include <optional>
#include <string>

/// Text to and from a pipe, a socket, a terminal or a file, without holding up the loop.
namespace netdryrun::process {

using Executor = boost::asio::any_io_executor;

class LineReader {
public:
    LineReader(const Executor& executor, Descriptor source, std::size_t longest_line);
    ~LineReader();

    /// The next line, without its line feed. One that is too long is cut to `longest_line + 1` bytes.
    /// Gives nothing at the end of the input, and a stop ends the input.
    Task<std::optional<std::string>> next(Stop stop);

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// Sends texts in the order given, as fast as the other end takes them. If that end goes, they are dropped.
class Writer {
public:
    Writer(const Executor& executor, Descriptor target);
    Writer(const Writer&) = delete;
    Writer& operator=(const Writer&) = delete;
    /// Closes the descriptor, and drops what has not been sent.
    ~Writer();

    void write(std::string_view text);
    void close_when_sent();

    /// Waits until at most `backlog` bytes are unsent, for the deadline on the steady clock, or for a stop.
    Task<> drain(std::size_t backlog, Seconds deadline, Stop stop);

private:
    struct State;
    std::shared_ptr<State> state_;
};

/// A descriptor that other programs share, such as standard input. Streams make it non-blocking, which those
/// programs do not expect, so its mode is put back when this is destroyed.
class SharedDescriptor {
public:
    explicit SharedDescriptor(int number);
    SharedDescriptor(const SharedDescriptor&) = delete;
    SharedDescriptor& operator=(const SharedDescriptor&) = delete;
    ~SharedDescriptor();

    /// Throws Error.
    Descriptor copy() const;

private:
    int number_, mode_;
};

} // namespace netdryrun::process
