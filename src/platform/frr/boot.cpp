#include "netdryrun/platform/frr/boot.hpp"

#include "netdryrun/platform/frr/rejections.hpp"
#include "netdryrun/platform/frr/watchfrr.hpp"
#include "netdryrun/topology/expand.hpp"

namespace netdryrun::platform::frr {
namespace {

// A daemon gets what mgmtd read for it, and may refuse it, only some time after it has connected.
constexpr std::string_view await_mgmtd_handover =
    R"(until vtysh -c 'show mgmt backend-adapter all' | grep -qw "$0"; do sleep 0.1; done
until sleep 0.2; vtysh -c 'show mgmt transaction all' | grep -q 'Total: 0'; do :; done)";

std::string startup_config_of(const Node& node) {
    const auto text =
        node.startup_config.empty() ? node.inline_startup_config : read_file(node.startup_config);
    if (topology::is_template(text))
        throw Error("the startup-config of {} is a Go template; use --runtime containerlab", node.name);
    return topology::expand_environment(text);
}

// Where a daemon logs what it makes of a configuration file of its own.
std::string boot_log_of(const std::string& daemon) {
    return "/run/frr/" + daemon + ".boot";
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
        if (!has_integrated_config(node))
            options += " --log file:" + boot_log_of(name);
        const auto instances = daemons.setting(name + "_instances");
        for (const auto instance : split(instances, ',')) {
            auto argv = topology::split_command(
                instance.empty() ? options : fmt::format("{} -n {}", options, instance));
            argv.insert(argv.begin(), {(folder / name).string(), "-d"});
            commands.push_back(std::move(argv));
        }
    }
    return commands;
}

// Has vtysh parse the files without applying them.
void lint_files(const Node& node, Script& script, BootErrors& errors) {
    for (const auto& path : config_files(node)) {
        const auto& outcome = script.run({{"vtysh", "--dryrun", "--inputfile", path}});
        if (!outcome.failure.empty())
            throw Error("cannot check {}: {}", path, outcome.failure);
        note_rejected_lines(node, path, outcome.output, errors);
    }
}

void load_integrated_config(const Node& node, Script& script, BootErrors& errors) {
    const auto& outcome = script.run({{"vtysh", "--boot"}});
    note_rejected_lines(node, std::string(config_file), outcome.output, errors);
    if (!outcome.succeeded() && errors.empty())
        throw Error("cannot load its FRR configuration: {}", outcome.complaint());
}

// Each daemon has read its own file by the time that it answers vtysh.
void review_daemon_configs(const Node& node, bool has_mgmtd, Script& script, BootErrors& errors) {
    const auto boot_log = [&](const std::string& daemon) {
        return script.run({{"cat", boot_log_of(daemon)}}).output;
    };
    const auto& running = script.must_run({{"vtysh", "-c", "show daemons"}}, "reach its FRR daemons");
    if (has_mgmtd && !contains(running, "mgmtd"))
        throw Error("FRR's mgmtd died while it was loading the daemons' files");
    lint_files(node, script, errors);

    const auto mgmtd_log = has_mgmtd ? boot_log("mgmtd") : "";
    for (const auto& path : config_files(node)) {
        const auto daemon = fs::path(path).stem().string();
        const bool is_shared = is_read_by_mgmtd(path, mgmtd_log);
        if (is_shared && contains(running, daemon))
            script.must_run({{"sh", "-c", std::string(await_mgmtd_handover), daemon}},
                            "see mgmtd configure its daemons");
        auto log = boot_log(daemon);
        if (is_shared)
            log = joint_log(path, read_file(node.bound_file(path).value()), log, mgmtd_log);
        note_rejected_lines(node, path, log, errors);
    }
}

// The log by which to tell whether the configuration was taken.
std::string log_of_orderly_start(const Node& node, std::string_view log, Script& script,
                                 BootFindings& findings) {
    const auto undisturbed = watchfrr::log_before_interference(log);
    if (!undisturbed)
        return std::string(log);
    if (!watchfrr::can_start_again(node, log))
        throw watchfrr::lost_configuration();
    const auto& start = script.run({watchfrr::orderly_start()});
    if (!start.succeeded())
        throw Error("{}, and FRR could not be started again: {}", watchfrr::interfered, start.complaint());
    findings.warnings.push_back(
        {"frr_restarted", node.name, fmt::format("{}, so FRR was started again", watchfrr::interfered)});
    return std::string(*undisturbed) + start.output;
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
    if (is_own_kind(node.kind)) {
        setup.files[std::string(config_file)] = startup_config_of(node);
        setup.sysctls.emplace("net.ipv6.conf.all.forwarding", "1");
    }
    // The images' own start command, which a `cmd` may end with. Here FRR is started anyway.
    if (contains(join(node.command), "docker-start"))
        setup.files["/usr/lib/frr/docker-start"] = "#!/bin/sh\nexec sleep infinity\n";
}

BootFindings start_daemons(const Node& node, const fs::path& folder, Script& script) {
    for (const auto& command : daemon_commands(node, folder))
        script.must_run({command}, "start " + fs::path(command.front()).filename().string());
    BootFindings findings;
    if (has_integrated_config(node))
        load_integrated_config(node, script, findings.errors);
    else
        review_daemon_configs(node, fs::exists(folder / "mgmtd"), script, findings.errors);
    return findings;
}

BootFindings review_image_start(const Node& node, std::string_view log, Script& script) {
    BootFindings findings;
    const auto orderly_log = log_of_orderly_start(node, log, script, findings);
    if (has_integrated_config(node))
        note_rejected_lines(node, std::string(config_file), orderly_log, findings.errors);
    lint_files(node, script, findings.errors);
    return findings;
}

} // namespace netdryrun::platform::frr
