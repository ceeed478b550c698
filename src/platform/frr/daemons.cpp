#include "netdryrun/platform/frr/daemons.hpp"

#include "netdryrun/platform/frr/exec_lines.hpp"
#include "netdryrun/platform/frr/version.hpp"

#include <utility>

namespace netdryrun::platform::frr {
namespace {

bool is_in_every_build(std::string_view daemon) {
    return is_one_of(daemon, {"zebra", "staticd", "bgpd", "ospfd", "ospf6d", "isisd", "ripd", "ripngd"});
}

Strings switched_on_but_missing(const DaemonsFile& switches, const Processes& processes) {
    Strings missing;
    for (const auto& name : daemon_names()) {
        const auto instances = std::max<std::size_t>(switches.instances(name).size(), 1);
        if (switches.enabled(name) &&
            std::cmp_less(std::ranges::count(processes, name, &Process::name), instances))
            missing.push_back(name);
    }
    return missing;
}

// An image may bring a daemons file of its own.
DaemonsFile switches_on(const Node& node, Script& script) {
    if (node.bound_file(daemons_file) || is_own_kind(node.kind))
        return DaemonsFile(daemons_file_text(node));
    return DaemonsFile(script.run({{"cat", std::string(daemons_file)}}).output);
}

// FRR skips a daemon that is switched on but not installed.
Strings installed_among(Strings daemons, Script& script) {
    if (std::ranges::all_of(daemons, is_in_every_build))
        return daemons;
    const auto list = Command::shell(fmt::format("ls {} 2>/dev/null; true", join(program_folders(), " ")));
    const auto installed = words(script.must_run(list, "list FRR's programs"));
    std::erase_if(daemons,
                  [&](auto& daemon) { return !is_in_every_build(daemon) && !is_in(daemon, installed); });
    return daemons;
}

std::optional<BootError> lines_for(const std::string& daemon, const ConfigFile& file,
                                   const std::string& cause) {
    std::optional<BootError> error;
    for (const auto& statement : file.statements) {
        if (statement.daemon != daemon || !does_something(statement))
            continue;
        if (error)
            error->lost_lines.push_back(statement.text);
        else
            error = {file.node, file.shown, statement.line,
                     fmt::format("'{}' did not take effect", one_line(statement.text)), cause};
    }
    return error;
}

bool is_more_than_preamble(const Statement& statement) {
    return !statement.is_exit() &&
           !statement.starts_with_any({"frr", "hostname", "password", "enable", "log", "line", "service"});
}

bool is_read_by_frr(const fs::path& name) {
    const auto stem = name.stem().string();
    return name == "daemons" ||
           (name.extension() == ".conf" &&
            (is_one_of(stem, {"frr", "vtysh", "daemons"}) || is_in(split(stem, '-')[0], daemon_names())));
}

// Files that are bound under a name, or in a folder, where FRR does not look.
std::vector<Warning> misplaced_files(const Node& node) {
    std::vector<Warning> warnings;
    for (const auto& bind : node.binds) {
        const fs::path target = bind.target;
        const bool is_in_folder = target.parent_path() == config_folder;
        const bool is_misnamed = is_in_folder && !is_read_by_frr(target.filename()) &&
                                 target.filename() != "support_bundle_commands.conf";
        const bool is_elsewhere = !is_within(target, config_folder) && is_read_by_frr(target.filename());
        if (!(is_misnamed || is_elsewhere) || is_named_in_commands(node, bind.target))
            continue;
        if (const auto file = load_config_file(node, bind.target); !file.statements.empty())
            warnings.push_back(never_read(file, fmt::format("it does not look for {}", bind.target)));
    }
    if (!node.startup_config.empty() && !is_own_kind(node.kind))
        warnings.push_back(never_read(
            {.node = node.name, .shown = as_the_user_knows(node.startup_config)},
            fmt::format("kind '{}' ignores startup-config; bind it to {}", node.kind, config_file)));
    return warnings;
}

} // namespace

Strings missing_basic_daemons(const Node& node, const Processes& processes) {
    auto missing = switched_on_but_missing(DaemonsFile(daemons_file_text(node)), processes);
    std::erase_if(missing, std::not_fn(is_in_every_build));
    return missing;
}

Command crash_log(const std::string& daemon) {
    return Command::shell(fmt::format("cat /var/tmp/frr/{}.*/crashlog", shell_line({daemon})));
}

BootFindings review_daemons(const RunningRouter& router, Script& script) {
    const auto& node = router.node;
    BootFindings findings;
    const auto switches = switches_on(node, script);
    auto missing = switched_on_but_missing(switches, router.daemons);
    if (is_older_than(router.software, 9, 0))
        std::erase(missing, "mgmtd");
    const auto dead = installed_among(std::move(missing), script);
    for (const auto& daemon : dead) {
        const auto& crash = script.run(crash_log(daemon));
        const bool has_crashed = crash.succeeded() && !crash.output.empty();
        findings.errors.push_back(
            {.node = node.name,
             .what = daemon + " is switched on, but is not running",
             .cause = has_crashed ? "it crashed: " + one_line(lines(crash.output).front()) : ""});
    }

    findings.warnings = misplaced_files(node);
    auto files = exec_configuration(router.topology, node);
    if (has_integrated_config(node))
        files.push_back(load_config_file(node, std::string(config_file)));
    else
        for (const auto& daemon : daemon_names())
            files.push_back(load_config_file(node, config_file_of(daemon)));
    for (const auto& daemon : daemon_names()) {
        if (has_process(router.daemons, daemon) || is_in(daemon, dead))
            continue;
        const auto cause = switches.enabled(daemon)
                               ? daemon + " is not installed"
                               : fmt::format("{0} is switched off; set {0}=yes in its daemons file", daemon);
        for (const auto& file : files) {
            if (auto error = lines_for(daemon, file, cause))
                findings.errors.push_back(std::move(*error));
            else if (file.daemon() == daemon && std::ranges::any_of(file.statements, is_more_than_preamble))
                findings.warnings.push_back(never_read(file, cause));
        }
    }
    return findings;
}

} // namespace netdryrun::platform::frr
