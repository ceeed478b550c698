#include "netdryrun/process/child.hpp"

#include "netdryrun/base/error.hpp"
#include "netdryrun/process/descriptor.hpp"
#include "netdryrun/process/sync.hpp"

#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/process/v2/process.hpp>

#include <csignal>

#include <fcntl.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>

namespace netdryrun::process {
namespace {

namespace asio = boost::asio;
using Stream = asio::posix::stream_descriptor;

void prepare_to_be_a_parent() {
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGCHLD, SIG_DFL); // Ignored, it would lose exit statuses.
    // Killed grandchildren come to us to be reaped. An unreaped one keeps its PID namespace from ending.
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

/// Boost's own launcher forks, which is slow for a large parent and re-registers every open descriptor.
class SpawnLauncher {
public:
    SpawnLauncher(int input, int output, int errors) {
        posix_spawn_file_actions_init(&actions_);
        posix_spawn_file_actions_adddup2(&actions_, input, STDIN_FILENO);
        posix_spawn_file_actions_adddup2(&actions_, output, STDOUT_FILENO);
        posix_spawn_file_actions_adddup2(&actions_, errors, STDERR_FILENO);
        posix_spawn_file_actions_addclosefrom_np(&actions_, STDERR_FILENO + 1);
        posix_spawnattr_init(&attributes_);
        sigset_t signals;
        sigemptyset(&signals);
        posix_spawnattr_setsigmask(&attributes_, &signals);
        sigfillset(&signals);
        posix_spawnattr_setsigdefault(&attributes_, &signals);
        // A new session is a new group too, and has no terminal that a child could write to.
        posix_spawnattr_setflags(&attributes_,
                                 POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
    }
    SpawnLauncher(const SpawnLauncher&) = delete;
    SpawnLauncher& operator=(const SpawnLauncher&) = delete;
    ~SpawnLauncher() {
        posix_spawnattr_destroy(&attributes_);
        posix_spawn_file_actions_destroy(&actions_);
    }

    boost::process::v2::process operator()(const asio::any_io_executor& executor, const Program& program) {
        [[maybe_unused]] static const bool prepared = (prepare_to_be_a_parent(), true);
        const auto argv = c_strings(program.argv);
        const auto variables = program.environment ? c_strings(*program.environment) : std::vector<char*>();
        pid_t pid = 0;
        if (const int error = posix_spawnp(&pid, argv[0], &actions_, &attributes_, argv.data(),
                                           program.environment ? variables.data() : environ))
            throw Error("cannot start {}: {}", argv[0], std::strerror(error));
        try {
            return boost::process::v2::process(executor, pid);
        } catch (const std::exception& error) {
            ::kill(-pid, SIGKILL);
            waitpid(pid, nullptr, 0);
            throw Error("cannot watch {}: {}", argv[0], error.what());
        }
    }

private:
    posix_spawn_file_actions_t actions_{};
    posix_spawnattr_t attributes_{};
};

} // namespace

Pipe::Pipe() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0)
        throw Error("cannot make a pipe: {}", std::strerror(errno));
    reader = Descriptor(ends[0]);
    writer = Descriptor(ends[1]);
}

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
        process_ = SpawnLauncher(in.reader.get(), out.writer.get(), (err ? *err : out).writer.get())(executor,
                                                                                                     program);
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
