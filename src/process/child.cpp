#include "netdryrun/process/child.hpp"

#include "netdryrun/base/error.hpp"
#include "netdryrun/process/descriptor.hpp"
#include "netdryrun/process/spawn_launcher.hpp"
#include "netdryrun/process/stream.hpp"
#include "netdryrun/process/sync.hpp"

#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/read.hpp>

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
        : output{Stream(executor), {}}, errors{Stream(executor), {}}, exit_watch_(executor),
          process_(executor), most_output_(program.most_output) {
        Pipe in, out;
        std::optional<Pipe> err;
        if (!program.merge_errors)
            err.emplace();
        SpawnLauncher launch(in.reader.get(), out.writer.get(), (err ? *err : out).writer.get());
        process_ = launch(executor, program);
        group_ = process_.id();
        Descriptor pidfd(static_cast<int>(syscall(SYS_pidfd_open, group_, 0)));
        if (!pidfd) {
            const int cause = errno;
            abandon(false);
            throw Error("cannot watch {}: {}", program.argv.front(), std::strerror(cause));
        }
        adopt(exit_watch_, pidfd);
        input.emplace(executor, std::move(in.writer));
        adopt(output.stream, out.reader);
        if (err)
            adopt(errors.stream, err->reader);
    }

    int id() const { return group_; }

    void watch() {
        pump(output);
        pump(errors);
        await_exit();
    }

    // Only while the leader is unreaped is its number sure to mean our group.
    void kill() {
        if (group_ > 1 && ::kill(-group_, SIGKILL) == 0)
            killed_ = true;
    }

    void abandon(bool let_live) {
        if (!let_live)
            kill();
        if (const auto group = std::exchange(group_, 0); group != 0 && killed_)
            reap_group(exit_watch_.get_executor(), group);
        close_streams();
        process_.detach();
    }

    std::optional<Writer> input;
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

    // A little at a time, so that a flood cannot hold the loop. False if there was nothing.
    bool receive(Source& source) {
        constexpr std::size_t most_at_once = 65536;
        boost::system::error_code error;
        const auto size = asio::read(source.stream, asio::dynamic_buffer(source.text),
                                     asio::transfer_exactly(most_at_once), error);
        const bool overflows = size > 0 && source.text.size() > most_output_;
        if (overflows) {
            flooded = true;
            kill();
        }
        if (overflows || (error && error != asio::error::would_block))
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
        const int exit_status = WIFSIGNALED(native) ? 128 + WTERMSIG(native) : WEXITSTATUS(native);
        const auto group = std::exchange(group_, 0);
        if (killed_)
            reap_group(exit_watch_.get_executor(), group,
                       [self = shared_from_this(), exit_status] { self->finish(exit_status); });
        else
            finish(exit_status);
    }

    void finish(int exit_status) {
        while (receive(output) || receive(errors)) {
        }
        close_streams();
        status = exit_status;
        announce();
    }

    void close_streams() {
        input.reset();
        boost::system::error_code ignored;
        for (auto* stream : {&exit_watch_, &output.stream, &errors.stream})
            stream->close(ignored);
    }

    void announce() {
        ++events;
        changed.notify_all();
    }

    Stream exit_watch_;
    boost::process::v2::process process_;
    pid_t group_ = 0;
    std::size_t most_output_;
    bool killed_ = false;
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

Child::~Child() { // NOLINT(bugprone-exception-escape): only for want of memory.
    if (state_)
        state_->abandon(false);
}

int Child::id() const {
    return state_->id();
}

void Child::write(std::string_view text) {
    if (state_->input)
        state_->input->write(text);
}

void Child::close_input() {
    if (state_->input)
        state_->input->close_when_sent();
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
