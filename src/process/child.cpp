#include "netdryrun/process/child.hpp"

#include "netdryrun/base/error.hpp"
#include "netdryrun/process/descriptor.hpp"
#include "netdryrun/process/spawn_launcher.hpp"
#include "netdryrun/process/sync.hpp"

#include <boost/asio/posix/stream_descriptor.hpp>

#include <csignal>

#include <sys/syscall.h>
#include <sys/wait.h>

namespace netdryrun::process {
namespace {

namespace asio = boost::asio;
using Stream = asio::posix::stream_descriptor;

} // namespace

class Child::State : public std::enable_shared_from_this<State> {
public:
    struct Source {
        Stream stream;
        std::string text;
    };

    State(const asio::any_io_executor& executor, const Program& program)
        : output{Stream(executor), {}}, errors{Stream(executor), {}}, input_(executor), exit_watch_(executor),
          process_(executor), most_output_(program.most_output) {
        Pipe in, out;
        std::optional<Pipe> err;
        if (!program.merge_errors)
            err.emplace();
        SpawnLauncher launch(in.reader.get(), out.writer.get(), (err ? *err : out).writer.get());
        process_ = launch(executor, program);
        group_ = process_.id();
        Descriptor pidfd(static_cast<int>(syscall(SYS_pidfd_open, group_, 0)));
        if (!pidfd)
            throw Error("cannot watch {}: {}", program.argv.front(), std::strerror(errno));
        adopt(exit_watch_, pidfd);
        adopt(input_, in.writer);
        adopt(output.stream, out.reader);
        if (err)
            adopt(errors.stream, err->reader);
    }

    void watch() {
        pump(output);
        pump(errors);
        await_exit();
    }

    void write(std::string_view text, bool then_close) {
        const bool was_idle = unsent_.empty();
        unsent_ += text;
        closing_ |= then_close;
        if (was_idle)
            send();
    }

    // Only while the leader is unreaped is its number sure to mean our group.
    void kill() {
        if (!status && group_ > 1 && ::kill(-group_, SIGKILL) == 0)
            killed_ = true;
    }

    void abandon(bool let_live) {
        if (!let_live)
            kill();
        reap_group();
        group_ = 0;
        close_streams();
        process_.detach();
    }

    Source output, errors;
    std::optional<int> status;
    bool flooded = false;
    std::uint64_t events = 0;
    Signal changed;

private:
    static void adopt(Stream& stream, Descriptor& end) {
        stream.assign(end.release());
        stream.non_blocking(true);
    }

    void send() {
        if (!input_.is_open())
            return;
        const auto sent = ::write(input_.native_handle(), unsent_.data(), unsent_.size());
        if (sent < 0 && errno != EAGAIN)
            unsent_.clear(); // It has stopped reading; its exit will say why.
        else if (sent > 0)
            unsent_.erase(0, static_cast<std::size_t>(sent));
        if (!unsent_.empty())
            input_.async_wait(Stream::wait_write, [self = shared_from_this()](auto) { self->send(); });
        else if (closing_)
            input_.close();
    }

    // One block at a time, so that a flood cannot hold the loop. False if there was nothing.
    bool receive(Source& source) {
        static std::array<char, 65536> block;
        const auto size =
            source.stream.is_open() ? ::read(source.stream.native_handle(), block.data(), block.size()) : -1;
        if (size > 0)
            source.text.append(block.data(), static_cast<std::size_t>(size));
        const bool overflows = size > 0 && source.text.size() > most_output_;
        if (overflows) {
            flooded = true;
            kill();
        }
        if (size == 0 || overflows)
            source.stream.close();
        return size > 0;
    }

    void pump(Source& source) {
        if (source.stream.is_open())
            source.stream.async_wait(Stream::wait_read, [self = shared_from_this(), &source](auto) {
                if (self->receive(source))
                    self->announce();
                self->pump(source);
            });
    }

    // Asio can hand a new descriptor the last event of a closed one. Boost's own async_wait takes any event
    // for the exit, and would then block the loop until the child really ends.
    void await_exit() {
        exit_watch_.async_wait(Stream::wait_read, [self = shared_from_this()](auto) {
            if (self->group_ == 0)
                return;
            siginfo_t info{};
            if (waitid(P_PID, static_cast<id_t>(self->group_), &info, WEXITED | WNOHANG | WNOWAIT) == 0 &&
                info.si_pid == 0)
                self->await_exit();
            else
                self->on_exit();
        });
    }

    void on_exit() {
        boost::system::error_code error;
        process_.wait(error);
        // A failed wait reports 0 as the status, which must not pass for success.
        const int native = error ? SIGKILL : process_.native_exit_code();
        status = WIFSIGNALED(native) ? 128 + WTERMSIG(native) : WEXITSTATUS(native);
        reap_group();
        while (receive(output) || receive(errors)) {
        }
        close_streams();
        announce();
    }

    void reap_group() {
        if (std::exchange(killed_, false))
            while (waitpid(-group_, nullptr, 0) > 0 || errno == EINTR) {
            }
    }

    void close_streams() {
        boost::system::error_code ignored;
        for (auto* stream : {&input_, &exit_watch_, &output.stream, &errors.stream})
            stream->close(ignored);
    }

    void announce() {
        ++events;
        changed.notify_all();
    }

    Stream input_, exit_watch_;
    boost::process::v2::process process_;
    pid_t group_ = 0;
    std::size_t most_output_;
    std::string unsent_;
    bool closing_ = false, killed_ = false;
};

Task<Child> Child::start(const Program& program) {
    const auto executor = co_await asio::this_coro::executor;
    Child child;
    child.state_ = std::make_shared<State>(executor, program);
    child.state_->watch();
    co_return child;
}

Child::Child() = default;

Child& Child::operator=(Child&& other) noexcept {
    std::swap(state_, other.state_);
    return *this;
}

Child::~Child() {
    if (state_)
        state_->abandon(false);
}

void Child::write(std::string_view text) {
    state_->write(text, false);
}

void Child::close_input() {
    state_->write("", true);
}

std::string& Child::output() {
    return state_->output.text;
}

std::string& Child::errors() {
    return state_->errors.text;
}

bool Child::flooded() const {
    return state_->flooded;
}

std::optional<int> Child::status() const {
    return state_->status;
}

Task<bool> Child::progress(Seconds deadline, Stop stop) {
    const auto seen = state_->events;
    const bool is_overdue = steady_now() >= deadline;
    if (!is_overdue && !status())
        co_await state_->changed.wait(stop, deadline);
    co_return !stop.stop_requested() && state_->events != seen;
}

Task<bool> Child::exit(Seconds deadline, Stop stop) {
    bool is_moving = true;
    while (!status() && is_moving)
        is_moving = co_await progress(deadline, stop);
    co_return status().has_value();
}

void Child::kill() {
    state_->kill();
}

void Child::release() {
    std::exchange(state_, nullptr)->abandon(true);
}

} // namespace netdryrun::process
