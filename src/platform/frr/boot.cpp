#include "netdryrun/platform/frr/boot.hpp"

#include "netdryrun/platform/frr/daemons.hpp"
#include "netdryrun/platform/frr/load_log.hpp"
#include "netdryrun/platform/frr/review.hpp"
#include "netdryrun/platform/frr/vtysh.hpp"
#include "netdryrun/platform/frr/watchfrr.hpp"
#include "netdryrun/topology/expand.hpp"

namespace netdryrun::platform::frr {
namespace {

std::string startup_config_of(const Node& node) {
    const auto text =
        node.startup_config.empty() ? node.inline_startup_config : read_file(node.startup_config);
    if (topology::is_template(text))
        throw Error("the startup-config of {} is a Go template; use --runtime containerlab", node.name);
    return topology::expand_environment(text);
}

void prepare_own_kind(const Node& node, NodeSetup& setup) {
    if (!is_own_kind(node.kind))
        return;
    setup.files["/etc/frr/vtysh.conf"] = "";
    setup.files[std::string(daemons_file)] = daemons_file_text(node);
    setup.files[std::string(config_file)] = startup_config_of(node);
    setup.sysctls.emplace("net.ipv6.conf.all.forwarding", "1");
}

std::vector<Strings> daemon_commands(const Node& node, const fs::path& folder) {
    const DaemonsFile daemons(daemons_file_text(node));
    std::vector<Strings> commands;
    for (const auto& name : daemon_names()) {
        if (!daemons.enabled(name) || !fs::exists(folder / name))
            continue;
        auto options = daemons.setting("frr_global_options") + " " + daemons.setting(name + "_options");
        if (const auto profile = daemons.setting("frr_profile"); !profile.empty())
            options += " -F " + profile;
        options += " --log file:" + boot_log_of(name);
        auto instances = daemons.instances(name);
        instances.resize(std::max<std::size_t>(instances.size(), 1));
        for (const auto& instance : instances) {
            auto argv = topology::split_command(
                instance.empty() ? options : fmt::format("{} -n {}", options, instance));
            argv.insert(argv.begin(), {(folder / name).string(), "-d"});
            commands.push_back(std::move(argv));
        }
    }
    return commands;
}

// Gives what the new start printed.
std::string start_again(const Node& node, const std::string& because, Script& script,
                        BootFindings& findings) {
    const auto& start = script.run({watchfrr::orderly_start()});
    if (!start.succeeded())
        throw Error("{}, and FRR could not be started again: {}", because, start.complaint());
    findings.warnings.push_back({"frr_restarted", node.name, because + ", so FRR was started again"});
    return start.output;
}

// What FRR printed in a start that nothing disturbed, which may take a second one.
std::string orderly_log(const Node& node, std::string_view log, const Processes& processes, Script& script,
                        BootFindings& findings) {
    const auto undisturbed = watchfrr::log_before_interference(log);
    const bool can_start_again = watchfrr::can_start_again(node, log);
    // containerlab adds links while FRR starts, and now and then FRR 10.3's zebra crashes on one.
    if (can_start_again && (undisturbed || !has_process(processes, "zebra")))
        if (const auto& crash = script.run(crash_log("zebra")); crash.succeeded() && !crash.output.empty())
            return start_again(
                node, fmt::format("zebra crashed as it started ({})", one_line(lines(crash.output).front())),
                script, findings);
    if (!undisturbed)
        return std::string(watchfrr::log_of_start(log));
    if (!can_start_again)
        throw watchfrr::lost_configuration();
    return std::string(watchfrr::log_of_start(*undisturbed)) +
           start_again(node, std::string(watchfrr::interfered), script, findings);
}

// In the log of a start by another script than the image's, most of what is unknown is from other programs.
std::string without_chatter(std::string_view log) {
    std::string kept;
    for (const auto entry : lines(log))
        if (const auto read = read_load_log(entry); read.remarks.empty() || read.remarks.front().is_complaint)
            kept += fmt::format("{}\n", entry);
    return kept;
}

} // namespace

void prepare_node(const Node& node, NodeSetup& setup) {
    setup.folders.insert(setup.folders.end(), {"/run/frr", "/var/lib/frr", "/var/log/frr", "/var/tmp/frr"});
    // FRR's accounts are root, the one id that an ordinary user's namespace has.
    setup.files["/etc/passwd"] += "frr:x:0:0::/run/frr:/bin/false\n";
    setup.files["/etc/group"] += "frr:x:0:\nfrrvty:x:0:frr\n";
    setup.files["/etc/pam.d/frr"] = "auth sufficient pam_permit.so\naccount sufficient pam_permit.so\n";
    setup.files["/etc/frr/vtysh.conf"] = "";
    setup.files[std::string(daemons_file)] = daemons_file_text(node);
    prepare_own_kind(node, setup);
    // The images' own start command, which a `cmd` may end with. Here FRR is started anyway.
    if (contains(join(node.command), "docker-start"))
        setup.files["/usr/lib/frr/docker-start"] = "#!/bin/sh\nexec sleep infinity\n";
}

void prepare_own_image(const Node& node, NodeSetup& setup) {
    prepare_own_kind(node, setup);
    // FRR's start script evaluates this in front of the last daemon that joins mgmtd. The time for that,
    // which start_daemons explains, would not pass on a clock that stands while the script works.
    setup.environment["staticd_wrap"] =
        R"(joined() { "$@" && { [ ! -x "$D_PATH/mgmtd" ] || sleep 0.35; }; }; joined)";
    const auto equals = quick_start.find('=');
    setup.environment.emplace(quick_start.substr(0, equals), quick_start.substr(equals + 1));
}

BootFindings start_daemons(const Node& node, const fs::path& folder, Script& script) {
    // Daemons join mgmtd on timers of 250 and 50 ms. It can crash if it is configured before they have.
    const bool has_mgmtd = fs::exists(folder / "mgmtd");
    Strings starts;
    for (const auto& command : daemon_commands(node, folder))
        starts.push_back(fmt::format("{} {} || {{ echo {} did not start; exit 1; }}", quick_start,
                                     shell_line(command), fs::path(command.front()).filename().string()));
    // Entering a node costs as much as a small daemon's start, so it is done once where it can be.
    for (const auto& start : has_mgmtd ? starts : Strings{join(starts, "\n")}) {
        script.must_run(Command::shell(start), "start FRR");
        if (has_mgmtd)
            script.let_time_pass(Seconds(0.15));
    }
    if (!has_integrated_config(node))
        return review_daemon_configs(node, script);
    const auto& load = script.run({{"env", std::string(quick_start), "vtysh", "--boot"}});
    if (!load.failure.empty())
        throw Error("cannot load its FRR configuration: {}", load.failure);
    auto findings = review_integrated_config(node, load.output, script);
    if (!load.succeeded() && findings.errors.empty() && read_load_log(load.output).refusals.empty())
        throw Error("cannot load its FRR configuration: {}", load.complaint());
    return findings;
}

std::map<std::string, std::string> image_environment(const Node& node) {
    if (config_files(node).empty())
        return {};
    // FRR's start script evaluates this for each daemon, unless the daemons file sets it.
    return {{"frr_global_options", "--log file:" + boot_log_of("$daemon")}};
}

BootFindings review_image_start(const Node& node, std::string_view log, const Processes& processes,
                                Script& script) {
    BootFindings findings;
    auto printed = orderly_log(node, log, processes, script, findings);
    if (!has_integrated_config(node)) {
        findings.add(review_daemon_configs(node, script));
        return findings;
    }
    if (!watchfrr::is_in_foreground(log)) // What vtysh printed may have gone elsewhere.
        printed = without_chatter(printed) + lint(std::string(config_file), script);
    findings.add(review_integrated_config(node, printed, script));
    return findings;
}

Strings log_files_of(const Node& node) {
    Strings files;
    std::ranges::transform(daemon_names(), std::back_inserter(files), boot_log_of);
    const auto configuration = configuration_text(node);
    for (const auto line : lines(configuration))
        if (const auto parts = words(line);
            parts.size() > 2 && parts[0] == "log" && parts[1] == "file" && !is_in(parts[2], files))
            files.emplace_back(parts[2]);
    return files;
}

BootFindings review_late_start(const Node& node, Script& script) {
    return {has_integrated_config(node) ? review_integrated_config(node, "", script).errors
                                        : review_daemon_configs(node, script).errors};
}

} // namespace netdryrun::platform::frr
