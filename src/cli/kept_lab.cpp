// `list`, `exec`, `logs` and `destroy`.
#include "netdryrun/workflow/kept_lab.hpp"

#include "netdryrun/cli/console.hpp"
#include "netdryrun/cli/settings.hpp"
#include "netdryrun/process/loop.hpp"

#include <climits>
#include <fmt/chrono.h>

#include <unistd.h>

namespace netdryrun::cli {
namespace {

using LabUse = std::function<Task<>(runtime::Lab&, const topology::Node&)>;

Task<> use_lab(const Settings& settings, const platform::LabDefinition& file, const LabUse& use) {
    runtime::Machine machine(settings.runtime);
    const auto lab = co_await machine.find_lab(file, Stop());
    if (!lab)
        throw Error("lab {} is not up; start it with 'netdryrun run --keep'", file.topology.name);
    co_await use(*lab, *file.topology.find(settings.node));
}

void with_node(const Settings& settings, const LabUse& use) {
    const auto file = workflow::load_kept_lab(settings.paths.front(), load_options());
    if (!file.topology.find(settings.node))
        throw Error("the topology has no node '{}'{}", settings.node,
                    did_you_mean(settings.node, file.topology.node_names()));
    process::run_blocking(use_lab(settings, file, use));
}

Strings shell_of(const std::string& node) {
    return {"sh", "-c", R"sh(PS1="$0# " exec "$(command -v bash || echo sh)")sh", node};
}

std::vector<runtime::KeptLab> kept_labs(const Settings& settings) {
    std::vector<runtime::KeptLab> labs;
    runtime::Machine machine(settings.runtime);
    process::run_blocking(process::into(labs, machine.kept_labs(Stop())));
    return labs;
}

// A lab outlives its files, so one whose topology is gone or broken is known by where that was.
platform::LabDefinition lab_to_destroy(const Settings& settings) {
    const fs::path path = settings.paths.front();
    try {
        return workflow::load_kept_lab(path, load_options());
    } catch (const Error&) {
        const auto place = fs::weakly_canonical(fs::absolute(path));
        auto labs = kept_labs(settings);
        std::erase_if(labs, [&](const runtime::KeptLab& lab) {
            return lab.topology != place && lab.topology.parent_path() / "" != place / "";
        });
        if (labs.size() != 1)
            throw;
        return {.topology = {.file = labs.front().topology, .name = labs.front().name}};
    }
}

} // namespace

int list(const Settings& settings) {
    const auto labs = kept_labs(settings);
    Console console;
    if (labs.empty()) {
        console.say("no lab is kept");
        return 0;
    }
    std::size_t widest = std::strlen("LAB");
    for (const auto& lab : labs)
        widest = std::max(widest, one_line(lab.name).size());
    const auto row = [&](std::string_view name, std::string_view runtime, std::string_view since,
                         std::string_view topology) {
        return fmt::format("{:<{}}  {:<12}  {:<16}  {}", name, widest, runtime, since, topology);
    };
    console.say(Tone::faint, row("LAB", "RUNTIME", "SINCE", "TOPOLOGY"));
    for (const auto& lab : labs)
        console.say(row(one_line(lab.name), lab.runtime,
                        lab.since == 0 ? "?" : fmt::format("{:%F %R}", fmt::localtime(lab.since)),
                        one_line(as_the_user_knows(lab.topology), PATH_MAX)));
    return 0;
}

int exec(const Settings& settings) {
    Strings command;
    with_node(settings, [&](runtime::Lab& lab, const topology::Node& node) -> Task<> {
        command = lab.enter(node.name, settings.command.empty() ? shell_of(node.name) : settings.command,
                            isatty(STDIN_FILENO) != 0 && isatty(STDOUT_FILENO) != 0);
        co_return;
    });
    // The command takes this process's place, and with it the terminal, the signals and the exit status.
    std::signal(SIGPIPE, SIG_DFL);
    execvp(command.front().c_str(), process::c_strings(command).data());
    throw Error("cannot start {}: {}", command.front(), std::strerror(errno));
}

int logs(const Settings& settings) {
    std::vector<workflow::Log> found;
    with_node(settings, [&](runtime::Lab& lab, const topology::Node& node) {
        return process::into(found, workflow::read_logs(lab, node, Stop()));
    });
    Console console;
    for (const auto& [source, text] : found) {
        console.say(Tone::faint, fmt::format("==> {} <==", one_line(source)));
        for (const auto line : lines(text))
            console.say(line);
    }
    if (found.empty())
        Console::complain(settings.node + " has logged nothing");
    return 0;
}

int destroy(const Settings& settings) {
    const auto file = lab_to_destroy(settings);
    runtime::Machine machine(settings.runtime);
    bool was_up = false;
    const int signal = process::run_main([&](Stop stop) {
        return process::into(was_up, workflow::destroy_kept_lab(file, machine, std::move(stop)));
    });
    Console().say(
        fmt::format("lab {} {}", one_line(file.topology.name), was_up ? "is destroyed" : "is not up"));
    return exit_status(report::Status::passed, signal);
}

} // namespace netdryrun::cli
