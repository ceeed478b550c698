// Starting other programs, which must load this library too. It runs after vfork, so it allocates nothing.
#include "preload.hpp"

#include <climits>

#include <cstdarg>
#include <cstdlib>
#include <cstring>

#include <alloca.h>
#include <elf.h>
#include <fcntl.h>
#include <spawn.h>
#include <unistd.h>

using namespace netdryrun::runtime::netns::clock;

namespace {

using Words = char* const*;
using Path = std::array<char, PATH_MAX>;

enum class Loader {
    other, ///< glibc's, which reads /etc/ld.so.preload; or the file will not start at all.
    musl,  ///< Reads only LD_PRELOAD.
    none,
};

template <class Value>
bool read_at(int file, std::size_t offset, Value& value) {
    return pread(file, &value, sizeof value, static_cast<off_t>(offset)) > 0;
}

Loader loader_of_binary(int file) {
    Elf64_Ehdr header{};
    if (!read_at(file, 0, header) || std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0)
        return Loader::other;
    for (std::size_t i = 0; header.e_ident[EI_CLASS] == ELFCLASS64 && i < header.e_phnum; ++i) {
        Elf64_Phdr segment{};
        std::array<char, 128> name{};
        if (read_at(file, header.e_phoff + i * sizeof segment, segment) && segment.p_type == PT_INTERP &&
            read_at(file, segment.p_offset, name)) {
            name.back() = 0;
            return std::strstr(name.data(), "ld-musl") ? Loader::musl : Loader::other;
        }
    }
    return Loader::none;
}

// A script is run by the program on its first line.
Loader inspect(const char* path, int scripts_left = 4) {
    const int file = access(path, X_OK) == 0 ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    if (file < 0)
        return Loader::other;
    std::array<char, 256> line{};
    const bool is_script = read_at(file, 0, line) && line[0] == '#' && line[1] == '!';
    const auto loader = loader_of_binary(file);
    close(file);
    if (loader == Loader::none)
        node_memory()->obstacle.post(path, " is a static binary");
    if (!is_script || scripts_left == 0)
        return loader;
    line.back() = 0;
    char* const interpreter = &line[2] + std::strspn(&line[2], " \t");
    interpreter[std::strcspn(interpreter, " \t\n")] = 0;
    return inspect(interpreter, scripts_left - 1);
}

Loader inspect_on_path(const char* name) {
    const char* folders = std::getenv("PATH");
    if (std::strchr(name, '/'))
        return inspect(name);
    const auto name_length = std::strlen(name);
    for (folders = folders ? folders : "/bin:/usr/bin"; *folders != 0; folders += *folders == ':' ? 1 : 0) {
        const auto length = std::strcspn(folders, ":");
        if (Path path; length + name_length + 2 <= path.size()) {
            std::memcpy(path.data(), folders, length);
            path[length] = '/';
            std::memcpy(&path[length + 1], name, name_length + 1);
            if (access(path.data(), X_OK) == 0)
                return inspect(path.data());
        }
        folders += length;
    }
    return Loader::other;
}

// `start(environment)` is one of the C library's calls, with its other arguments bound.
template <class Start>
int start_on_lab_clock(Loader loader, Words environment, const Start& start) {
    constexpr std::array name = std::to_array("LD_PRELOAD=");
    if (loader != Loader::musl)
        return start(environment);
    std::size_t count = 0;
    while (environment && environment[count])
        ++count;
    auto** const changed = static_cast<char**>(alloca((count + 2) * sizeof(char*)));
    auto** next = changed;
    const char* others = "";
    for (std::size_t i = 0; i < count; ++i)
        if (std::strncmp(environment[i], name.data(), name.size() - 1) == 0)
            others = environment[i] + name.size() - 1;
        else
            *next++ = environment[i];
    if (std::strstr(others, library_path))
        return start(environment);
    *next = static_cast<char*>(alloca(name.size() + std::strlen(library_path) + std::strlen(others) + 1));
    stpcpy(stpcpy(stpcpy(stpcpy(*next, name.data()), library_path), *others != 0 ? ":" : ""), others);
    next[1] = nullptr;
    return start(changed);
}

Loader loader_for(const char* program, bool searches_path) {
    if (!node_memory())
        return Loader::other;
    return searches_path ? inspect_on_path(program) : inspect(program);
}

// Gives `start` the words up to the null, and leaves `rest` after it.
template <class Start>
int with_listed_words(const char* first, va_list& rest, const Start& start) {
    std::size_t count = 1;
    va_list counted;
    va_copy(counted, rest);
    for (const char* word = first; word; word = va_arg(counted, const char*))
        ++count;
    va_end(counted);
    auto** const words = static_cast<char**>(alloca(count * sizeof(char*)));
    words[0] = const_cast<char*>(first);
    for (std::size_t i = 1; i < count; ++i)
        words[i] = va_arg(rest, char*);
    return start(words);
}

} // namespace

REPLACEMENT int execve(const char* path, Words words, Words environment) noexcept {
    return start_on_lab_clock(loader_for(path, false), environment,
                              [&](Words changed) { return ORIGINAL(execve)(path, words, changed); });
}

REPLACEMENT int execvpe(const char* name, Words words, Words environment) noexcept {
    return start_on_lab_clock(loader_for(name, true), environment,
                              [&](Words changed) { return ORIGINAL(execvpe)(name, words, changed); });
}

REPLACEMENT int execv(const char* path, Words words) noexcept {
    return execve(path, words, environ);
}

REPLACEMENT int execvp(const char* name, Words words) noexcept {
    return execvpe(name, words, environ);
}

REPLACEMENT int execl(const char* path, const char* first, ...) noexcept {
    va_list rest;
    va_start(rest, first);
    const int result = with_listed_words(first, rest, [&](Words words) { return execv(path, words); });
    va_end(rest);
    return result;
}

REPLACEMENT int execlp(const char* name, const char* first, ...) noexcept {
    va_list rest;
    va_start(rest, first);
    const int result = with_listed_words(first, rest, [&](Words words) { return execvp(name, words); });
    va_end(rest);
    return result;
}

REPLACEMENT int execle(const char* path, const char* first, ...) noexcept {
    va_list rest;
    va_start(rest, first);
    const int result =
        with_listed_words(first, rest, [&](Words words) { return execve(path, words, va_arg(rest, Words)); });
    va_end(rest);
    return result;
}

REPLACEMENT int posix_spawn(pid_t* child, const char* path, const posix_spawn_file_actions_t* actions,
                            const posix_spawnattr_t* attributes, Words words, Words environment) {
    return start_on_lab_clock(loader_for(path, false), environment, [&](Words changed) {
        return ORIGINAL(posix_spawn)(child, path, actions, attributes, words, changed);
    });
}

REPLACEMENT int posix_spawnp(pid_t* child, const char* name, const posix_spawn_file_actions_t* actions,
                             const posix_spawnattr_t* attributes, Words words, Words environment) {
    return start_on_lab_clock(loader_for(name, true), environment, [&](Words changed) {
        return ORIGINAL(posix_spawnp)(child, name, actions, attributes, words, changed);
    });
}
