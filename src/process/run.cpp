#include "netdryrun/base/error.hpp"
#include "netdryrun/process/child.hpp"
#include "netdryrun/process/sync.hpp"

#include <unistd.h>

namespace netdryrun::process {

Task<Outcome> run(Program program, Seconds limit, Stop stop, std::string input, Clock& clock) {
    Outcome outcome{.status = -1};
    Child child;
    try {
        if (stop.stop_requested())
            throw Error("it was interrupted");
        child = co_await Child::start(program);
    } catch (const Error& error) {
        outcome.failure = error.what();
        co_return outcome;
    }
    child.write(input);
    child.close_input();
    const auto running = clock.note_running(child.id());
    const Deadline deadline(clock, limit, stop);
    const bool exited = co_await child.exit(deadline.real(), deadline.stop());
    if (!exited) {
        outcome.timed_out = !stop.stop_requested();
        outcome.failure = stop.stop_requested() ? "it was interrupted"
                                                : fmt::format("it did not end within {:g} s", limit.count());
        child.kill();
        co_await child.exit(steady_now() + limit, Stop());
    }
    if (child.flooded())
        outcome.failure = fmt::format("it printed more than {} bytes", program.most_output);
    outcome.status = child.status().value_or(-1);
    outcome.output = std::move(child.output());
    outcome.errors = std::move(child.errors());
    co_return outcome;
}

std::optional<fs::path> find_program(const std::string& name) {
    const char* path = std::getenv("PATH");
    for (const auto folder : split(path ? path : system_path, ':'))
        if (const auto candidate = fs::path(folder) / name;
            access(candidate.c_str(), X_OK) == 0 && !fs::is_directory(candidate))
            return fs::absolute(candidate);
    return std::nullopt;
}

std::vector<char*> c_strings(const Strings& strings) {
    std::vector<char*> pointers;
    for (const auto& text : strings)
        pointers.push_back(const_cast<char*>(text.c_str()));
    pointers.push_back(nullptr);
    return pointers;
}

} // namespace netdryrun::process
