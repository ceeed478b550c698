#include "netdryrun/process/spawn_launcher.hpp"

#include "netdryrun/base/error.hpp"
#include "netdryrun/process/sync.hpp"

#include <boost/asio/co_spawn.hpp>

#include <csignal>

#include <sys/prctl.h>
#include <sys/wait.h>

namespace netdryrun::process {
namespace {

void prepare_to_be_a_parent() {
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGCHLD, SIG_DFL); // Ignored, it would lose exit statuses.
    // Killed grandchildren come to us to be reaped. An unreaped one keeps its PID namespace from ending.
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

// No descriptor tells of a group's end, so this looks until no child is left in it.
Task<> until_reaped(pid_t group) {
    constexpr Seconds period{0.002};
    for (pid_t reaped = 0; reaped >= 0;) {
        reaped = waitpid(-group, nullptr, WNOHANG);
        if (reaped == 0)
            co_await pause(period);
    }
}

} // namespace

void reap_group(const boost::asio::any_io_executor& executor, pid_t group, std::function<void()> when_gone) {
    boost::asio::co_spawn(executor, until_reaped(group),
                          [when_gone = std::move(when_gone)](const std::exception_ptr&) { when_gone(); });
}

SpawnLauncher::SpawnLauncher(int input, int output, int errors) {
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

SpawnLauncher::~SpawnLauncher() {
    posix_spawnattr_destroy(&attributes_);
    posix_spawn_file_actions_destroy(&actions_);
}

boost::process::v2::process SpawnLauncher::operator()(const boost::asio::any_io_executor& executor,
                                                      const Program& program) {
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
        reap_group(executor, pid);
        throw Error("cannot watch {}: {}", argv[0], error.what());
    }
}

} // namespace netdryrun::process
