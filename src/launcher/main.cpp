// Starts a program in a node that runs its own image, as a container runtime would. It is part of every
// command there, so it does without the C++ library.
#include "netdryrun/runtime/netns/image_node.hpp"

#include <array>
#include <cerrno>
#include <csignal>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include <fcntl.h>
#include <link.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

extern "C" const ElfW(Ehdr) own_header asm("__ehdr_start");

namespace {

namespace image_node = netdryrun::runtime::netns::image_node;

constexpr int cannot_run = 126, not_found = 127; // As a shell exits.

[[noreturn]] void fail(const char* subject, int status = cannot_run) {
    std::perror(subject);
    _exit(status);
}

// An ordinary user's namespace has one user and one group, and daemons give up if they cannot become their
// own. So these calls succeed and do nothing: everything stays root's.
void ignore_changes_of_owner() {
    constexpr std::array calls{
#ifdef SYS_chown
        SYS_chown,  SYS_lchown,
#endif
        SYS_fchown, SYS_fchownat, SYS_setuid,    SYS_setreuid, SYS_setresuid,
        SYS_setgid, SYS_setregid, SYS_setresgid, SYS_setgroups};
    const unsigned architecture = own_header.e_machine | __AUDIT_ARCH_64BIT | __AUDIT_ARCH_LE;
    std::array<sock_filter, calls.size() + 5> filter{
        {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, arch)),
         BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, architecture, 0, calls.size() + 1),
         BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr))}};
    auto* next = &filter[3];
    for (auto to_last = static_cast<unsigned char>(calls.size()); const unsigned call : calls)
        *next++ = BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, to_last--, 0);
    next[0] = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
    next[1] = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO);
    const sock_fprog program{filter.size(), filter.data()};
    if (prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) != 0)
        fail("cannot filter system calls");
}

void take_settings(const char* terminal) {
    const int file = open(image_node::settings, O_RDONLY | O_CLOEXEC);
    const auto size = static_cast<std::size_t>(lseek(file, 0, SEEK_END));
    auto* const text = static_cast<char*>(mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0));
    if (text == MAP_FAILED)
        fail(image_node::settings);
    if (chdir(text) != 0)
        fail(text);
    clearenv();
    for (char* entry = std::strchr(text, 0) + 1; entry < text + size; entry = std::strchr(entry, 0) + 1)
        putenv(entry);
    if (*terminal != 0)
        setenv("TERM", terminal, 1);
}

// The lab clock's library has replaced execvp, and sees to it that the program loads it too.
[[noreturn]] void run(char** argv) {
    execvp(argv[0], argv);
    fail(argv[0], errno == ENOENT ? not_found : cannot_run);
}

// Returns once the program runs in the background. From then on its failure stops the node.
int start(char** argv) {
    std::array<int, 2> errors{};
    const int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    const int log = open(image_node::log, O_WRONLY | O_APPEND | O_CLOEXEC);
    if (nothing < 0 || log < 0 || pipe2(errors.data(), O_CLOEXEC) != 0)
        fail(image_node::log);
    const pid_t watcher = fork();
    if (watcher < 0)
        fail(argv[0]);
    if (watcher > 0) {
        close(errors[1]);
        int error = 0;
        if (read(errors[0], &error, sizeof error) != sizeof error)
            return 0;
        errno = error;
        fail(argv[0], error == ENOENT ? not_found : cannot_run);
    }
    setsid();
    dup2(nothing, STDIN_FILENO);
    dup2(log, STDOUT_FILENO);
    dup2(log, STDERR_FILENO);
    const pid_t program = fork();
    if (program == 0)
        execvp(argv[0], argv);
    if (const int error = errno; program <= 0)
        _exit(write(errors[1], &error, sizeof error) > 0 ? 0 : 1);
    close(errors[1]);
    if (int status = 0; waitpid(program, &status, 0) == program && status != 0)
        kill(1, SIGUSR1);
    return 0;
}

} // namespace

int main(int argc, char** argv) {
    if (argc < 4)
        return cannot_run;
    if (std::strcmp(argv[1], "wrap") != 0)
        take_settings(argv[2]);
    ignore_changes_of_owner();
    if (std::strcmp(argv[1], "start") == 0)
        return start(argv + 3);
    run(argv + 3);
}
