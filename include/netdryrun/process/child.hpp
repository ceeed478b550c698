#pragma once

#include "netdryrun/base/files.hpp"
#include "netdryrun/base/outcome.hpp"
#include "netdryrun/base/seconds.hpp"
#include "netdryrun/base/text.hpp"
#include "netdryrun/process/clock.hpp"

namespace netdryrun::process {

inline constexpr std::size_t largest_output = std::size_t{64} << 20U;

struct Program {
    Strings argv;
    std::optional<Strings> environment; ///< Ours, unless given.
    bool merge_errors = false;          ///< Standard error goes with the output.
    std::size_t most_output = largest_output;
};

/// A running program in a process group of its own. Destroying it kills the group, unless it has exited.
class Child {
public:
    /// Throws Error if the program cannot be started.
    static Task<Child> start(const Program& program);

    Child(Child&&) noexcept = default;
    Child& operator=(Child&& other) noexcept;
    Child();
    ~Child(); // NOLINT(bugprone-exception-escape)

    int id() const;

    void write(std::string_view text);
    /// Ends its input once all has been written.
    void close_input();

    /// What it has printed and nobody has taken away. Past the limit, it is killed.
    std::string& output();
    std::string& errors();
    bool flooded() const;

    /// Set once it has exited and its output is in: the exit status, or 128 + the signal.
    std::optional<int> status() const;

    /// Waits for more output or the exit. False if the deadline on the steady clock, or a stop, came instead.
    Task<bool> progress(Seconds deadline, Stop stop);
    /// Waits for the exit, likewise.
    Task<bool> exit(Seconds deadline, Stop stop);

    void kill();
    /// Lets it outlive this object and this program.
    void release();

private:
    class State;
    std::shared_ptr<State> state_;
};

/// Runs a program with `input`. At the deadline, past its output limit or when stopped, its group is killed.
/// After a normal exit, what it left in the background lives on.
Task<Outcome> run(Program program, Seconds limit, Stop stop, std::string input = {},
                  Clock& clock = real_clock());

/// Where `name` is on PATH, if anywhere.
std::optional<fs::path> find_program(const std::string& name);

inline constexpr std::string_view system_path =
    "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";

/// The arguments as `exec` and `posix_spawn` take them. They point into `strings`.
std::vector<char*> c_strings(const Strings& strings);

} // namespace netdryrun::process
