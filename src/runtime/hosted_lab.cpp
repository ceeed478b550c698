#include "netdryrun/runtime/hosted_lab.hpp"

#include "netdryrun/runtime/await_router.hpp"
#include "netdryrun/runtime/exec_lines.hpp"
#include "netdryrun/runtime/probe_image.hpp"

namespace netdryrun::runtime {
namespace {

// It would answer pings, and beat a default from BGP. Prints "left" if one remains.
constexpr std::string_view remove_management_defaults = R"(
ip route del default dev eth0 2>/dev/null
ip -6 route del default dev eth0 2>/dev/null
while read -r device network _; do [ "$device $network" = "eth0 00000000" ] && echo left; done </proc/net/route
echo done)";

} // namespace

Task<Replies> HostedLab::run(const std::string& node, const Commands& commands, Stop stop) {
    const auto is_probe = [](const platform::Command& command) {
        return command.argv.front() == platform::probe_path;
    };
    if (!with_probe_.contains(node) && std::ranges::any_of(commands, is_probe))
        co_await install_probe(node, stop);
    process::Program program{enter(node, Channel::interpreter(commands.front().cli), false)};
    co_return co_await machine_.channels().run(this, clock(), node, std::move(program), commands,
                                               std::move(stop));
}

std::string_view HostedLab::probe_for(const std::string& /*node*/) const {
    return static_probe();
}

// If this fails, so do the commands that need it.
Task<> HostedLab::install_probe(const std::string& node, Stop stop) {
    const Strings script{"sh", "-c",
                         R"(mkdir -p "${0%/*}" && cat >"$0.$$" && chmod 700 "$0.$$" && mv "$0.$$" "$0")",
                         std::string(platform::probe_path)};
    const process::Program program{enter(node, script, false)};
    const std::string image(probe_for(node));
    const auto outcome = co_await process::run(program, command_limit, stop, image, clock());
    if (outcome.succeeded())
        with_probe_.insert(node);
}

Task<Outcome> HostedLab::run_once(const std::string& node, Strings argv, Stop stop) {
    return machine_.run({.argv = enter(node, argv, false), .merge_errors = true}, boot_step_limit,
                        std::move(stop), clock());
}

Task<Outcome> HostedLab::ask_cli(const std::string& node, const platform::Command& command, Stop stop) {
    const Commands commands{command};
    const auto replies = co_await run(node, commands, stop);
    if (!replies.front()->timed_out)
        co_return *replies.front();
    // A machine that is booting a lab may be too busy for a check's deadline.
    co_return co_await run_once(node, command.argv, stop);
}

Task<platform::Processes> HostedLab::processes_if_any(const std::string& node, Stop stop) {
    try {
        co_return co_await processes(node, stop);
    } catch (const Error&) {
        co_return platform::Processes();
    }
}

// The time cannot move while other nodes wait for this one's place.
Task<Outcome> HostedLab::let_time_pass(Seconds length, process::Limit::Place& place, Stop stop) {
    if (!clock().is_real()) {
        place.reset();
        co_await clock().sleep_until(clock().now() + length, stop);
        place = co_await process::enter(machine_.booting_nodes(), clock(), stop);
    }
    co_return Outcome();
}

Task<> HostedLab::run_boot_step(const topology::Node& node, const BootStep& step, Boot& boot, Stop stop) {
    auto place = co_await process::enter(machine_.booting_nodes(), clock(), stop);
    const platform::Script::Procedure procedure = [&](platform::Script& script) { boot.add(step(script)); };
    const CommandRunner runner = [&](const platform::Command& command) {
        if (command.argv.empty())
            return let_time_pass(command.waits, place, stop);
        return command.cli ? ask_cli(node.name, command, stop) : run_once(node.name, command.argv, stop);
    };
    co_await perform(node.name, procedure, runner);
}

Task<> HostedLab::identify(const topology::Node& node, Stop stop) {
    const auto* guess = or_empty(platforms, node.name);
    const bool is_by_files = guess && guess->is_configured_on(node) && !guess->is_named_by(node);
    if (!is_by_files && guess != &platform::plain_host())
        co_return;
    const auto running = co_await processes_if_any(node.name, stop);
    if (is_by_files && guess->startup() && !guess->is_running(running)) {
        const BootStep look = [&](platform::Script& script) {
            if (!guess->startup()->is_meant_to_run(node, script))
                platforms[node.name] = &platform::plain_host();
            return platform::BootFindings();
        };
        Boot unused;
        co_await run_boot_step(node, look, unused, stop);
    }
    recognise(node.name, running);
}

Task<> HostedLab::run_exec_lines(const topology::Node& node, Boot& boot, Stop stop) {
    const auto before = co_await processes_if_any(node.name, stop);
    for (const auto& line : node.exec) {
        const auto outcome = co_await run_once(node.name, line.argv, stop);
        if (auto error = exec_error(topology(), node, line, outcome)) {
            error->cause += hint_for(node.name, outcome);
            boot.errors.push_back(std::move(*error));
        }
    }
    co_await take_in_new_daemons(node, before, boot, stop);
}

Task<> HostedLab::run_setup(Boot& boot, Stop stop) {
    const auto set_up = [&](const topology::Node& node) { return run_setup_commands(node, boot, stop); };
    co_await process::for_each(topology().nodes, set_up);
}

Task<> HostedLab::run_setup_commands(const topology::Node& node, Boot& boot, Stop stop) {
    constexpr Seconds retry_delay{1};
    const auto& setup = definition().setup;
    const auto& commands = or_empty(setup.by_node, node.name);
    if (commands.empty())
        co_return;
    const auto before = co_await processes_if_any(node.name, stop);
    const auto deadline = clock().now() + setup.timeout;
    for (auto command = commands.begin(); command != commands.end() && !stop.stop_requested();) {
        const process::Program program{.argv = enter(node.name, command->argv, false), .merge_errors = true};
        const auto limit = std::max(deadline - clock().now(), command_limit);
        const auto outcome = co_await machine_.run(program, limit, stop, clock());
        const auto cause = failure_of(node, *command, outcome);
        if (!cause) {
            ++command;
        } else if (clock().now() < deadline) {
            co_await clock().sleep_until(clock().now() + retry_delay, stop);
        } else {
            platform::BootError error{
                node.name, setup.file, command->position.line,
                fmt::format("setup '{}' did not succeed in time", one_line(command->text)),
                *cause + hint_for(node.name, outcome)};
            std::transform(command + 1, commands.end(), std::back_inserter(error.lost_lines),
                           std::mem_fn(&topology::ExecLine::text));
            boot.errors.push_back(std::move(error));
            break;
        }
    }
    // What they started in the background may not show yet.
    if (const auto* startup = startup_of(node); startup && !startup->awaited_daemons(node, before).empty()) {
        close_channels(); // An open command line would look like one that is loading the configuration.
        co_await await_router(*this, node, *startup, boot_step_limit, stop);
    }
    co_await take_in_new_daemons(node, before, boot, stop);
}

Task<> HostedLab::take_in_new_daemons(const topology::Node& node, const platform::Processes& before,
                                      Boot& boot, Stop stop) {
    const auto after = co_await processes_if_any(node.name, stop);
    recognise(node.name, after);
    const auto* startup = startup_of(node);
    const auto is_new_daemon = [&](const platform::Process& process) {
        return !before.contains(process) && platforms.at(node.name)->is_daemon(process.name);
    };
    if (!startup || std::ranges::none_of(after, is_new_daemon))
        co_return;
    close_channels(); // A command line that is open knows nothing of the new daemons.
    co_await await_router(*this, node, *startup, boot_step_limit, stop);
    const BootStep review = [&](platform::Script& script) {
        return startup->review_start_by_exec(node, script);
    };
    if (std::ranges::find(boot.errors, node.name, &platform::BootError::node) == boot.errors.end())
        co_await run_boot_step(node, review, boot, stop);
}

Task<> HostedLab::finish_boot(const topology::Node& node, Boot& boot, Stop stop) {
    if (!node.exec.empty())
        co_await run_exec_lines(node, boot, stop);
    if (!platform::is_linux(node) || !node.has_management_interface())
        co_return;
    if (!node.has_own_network()) {
        boot.routed_by_management.insert(node.name);
        co_return;
    }
    const Strings script{"sh", "-c", std::string(remove_management_defaults)};
    const auto outcome = co_await run_once(node.name, script, stop);
    if (trim(outcome.output) != "done") {
        boot.routed_by_management.insert(node.name);
        boot.warnings.push_back(
            {"management_route", node.name,
             "its management default route could not be removed; pings that would use it are not sent"});
    }
}

} // namespace netdryrun::runtime
