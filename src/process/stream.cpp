#include "netdryrun/process/stream.hpp"

#include "netdryrun/base/error.hpp"
#include "netdryrun/process/sync.hpp"

#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/read_until.hpp>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/asio/write.hpp>

#include <fcntl.h>

namespace netdryrun::process {

namespace asio = boost::asio;

struct LineReader::State {
    asio::posix::stream_descriptor stream;
    std::size_t most_bytes;
    std::string unread;
    bool has_ended = false;
};

LineReader::LineReader(const Executor& executor, Descriptor source, std::size_t longest_line)
    : state_(std::make_unique<State>(State{{executor, source.release()}, longest_line + 1})) {}

LineReader::~LineReader() = default;

Task<std::optional<std::string>> LineReader::next(Stop stop) {
    auto& [stream, most_bytes, unread, has_ended] = *state_;
    const std::stop_callback on_stop(stop, [this] { state_->stream.close(); });
    std::string line;
    while (!has_ended) {
        boost::system::error_code error;
        const auto size =
            co_await asio::async_read_until(stream, asio::dynamic_buffer(unread, most_bytes), '\n',
                                            asio::redirect_error(asio::use_awaitable, error));
        const auto piece = error ? unread.size() : size - 1;
        line.append(unread, 0, std::min(piece, most_bytes - line.size()));
        unread.erase(0, piece + 1);
        has_ended = error && error != asio::error::not_found; // That one means a full buffer.
        if (!error)
            break;
    }
    if (stop.stop_requested() || (has_ended && line.empty()))
        co_return std::nullopt;
    co_return line;
}

struct Writer::State : std::enable_shared_from_this<State> {
    State(const Executor& executor, Descriptor target) : stream(executor, target.release()) {}

    void send_next() {
        if (!sending.empty())
            return;
        sending = std::exchange(waiting, {});
        if (sending.empty()) {
            if (is_closing)
                stream.close();
            return;
        }
        asio::async_write(stream, asio::buffer(sending), [self = shared_from_this()](auto, auto) {
            self->sending.clear();
            self->send_next();
            self->sent.notify_all();
        });
    }

    asio::posix::stream_descriptor stream;
    std::string sending, waiting;
    bool is_closing = false;
    Signal sent;
};

Writer::Writer(const Executor& executor, Descriptor target)
    : state_(std::make_shared<State>(executor, std::move(target))) {}

Writer::~Writer() {
    boost::system::error_code ignored;
    state_->stream.close(ignored);
}

void Writer::write(std::string_view text) {
    state_->waiting += text;
    state_->send_next();
}

void Writer::close_when_sent() {
    state_->is_closing = true;
    state_->send_next();
}

Task<> Writer::drain(std::size_t backlog, Seconds deadline, Stop stop) {
    while (state_->sending.size() + state_->waiting.size() > backlog && steady_now() < deadline &&
           !stop.stop_requested())
        co_await state_->sent.wait(stop, deadline);
}

SharedDescriptor::SharedDescriptor(int number) : number_(number), mode_(fcntl(number, F_GETFL)) {}

SharedDescriptor::~SharedDescriptor() {
    fcntl(number_, F_SETFL, mode_);
}

Descriptor SharedDescriptor::copy() const {
    Descriptor copied(fcntl(number_, F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
    if (!copied)
        throw Error("cannot use descriptor {}: {}", number_, std::strerror(errno));
    return copied;
}

} // namespace netdryrun::process
