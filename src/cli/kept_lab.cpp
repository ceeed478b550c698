// `exec` and `destroy`.
#include "netdryrun/cli/console.hpp"
#include "netdryrun/cli/settings.hpp"
#include "netdryrun/process/loop.hpp"

#include <unistd.h>

namespace netdryrun::cli {
namespace {

platform::LabDefinition locate_lab(const Settings& settings) {
    auto options = load_options();
    options.allow_missing_files = true;
    return check::load_lab(settings.paths.front(), options);
}

Task<> find_command(const Settings& settings, const platform::LabDefinition& file, Strings& command) {
    runtime::Machine machine(settings.runtime);
    const auto lab = co_await machine.find_lab(file, Stop());
    if (!lab)
        throw Error("lab {} is not up; start it with 'netdryrun run --keep'", file.topology.name);
    command =
        lab->enter(settings.node, settings.command, isatty(STDIN_FILENO) != 0 && isatty(STDOUT_FILENO) != 0);
}

Task<> destroy_lab(const Settings& settings, const platform::LabDefinition& file, Stop stop) {
    runtime::Machine machine(settings.runtime);
    const auto lab = co_await machine.find_lab(file, stop);
    if (lab)
        co_await lab->destroy();
    Console().say(fmt::format("lab {} {}", one_line(file.topology.name), lab ? "is destroyed" : "is not up"));
}

} // namespace

int exec(const Settings& settings) {
    const auto file = locate_lab(settings);
    if (!file.topology.find(settings.node))
        throw Error("the topology has no node '{}'{}", settings.node,
                    did_you_mean(settings.node, file.topology.node_names()));
    Strings command;
    process::run_blocking(find_command(settings, file, command));
    // The command takes this process's place, and with it the terminal, the signals and the exit status.
    std::signal(SIGPIPE, SIG_DFL);
    execvp(command.front().c_str(), process::c_strings(command).data());
    throw Error("cannot start {}: {}", command.front(), std::strerror(errno));
}

int destroy(const Settings& settings) {
    const auto file = locate_lab(settings);
    const int signal =
        process::run_main([&](Stop stop) { return destroy_lab(settings, file, std::move(stop)); });
    return exit_status(report::Status::passed, signal);
}

} // namespace netdryrun::cli
