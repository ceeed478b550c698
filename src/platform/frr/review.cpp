#include "netdryrun/platform/frr/review.hpp"

#include "netdryrun/platform/frr/rejections.hpp"
#include "netdryrun/platform/frr/vtysh.hpp"

namespace netdryrun::platform::frr {
namespace {

// A daemon gets what mgmtd read for it, and may refuse it, only some time after it has connected.
constexpr std::string_view await_mgmtd_handover =
    R"(for daemon; do until vtysh -c 'show mgmt backend-adapter all' | grep -qw "$daemon"; do sleep 0.1; done; done
until sleep 0.2; vtysh -c 'show mgmt transaction all' | grep -q 'Total: 0'; do :; done)";

// None if FRR has not started: an `exec` line may yet start it.
Strings answering_daemons(Script& script) {
    const auto& answer = script.run(vtysh("show daemons"));
    if (contains(answer.failure + answer.output, "failed to connect to any daemons"))
        return {};
    if (!answer.succeeded())
        throw Error("cannot reach its FRR daemons: {}", answer.complaint());
    const auto names = words(answer.output);
    return {names.begin(), names.end()};
}

class RunningConfig {
public:
    RunningConfig(const Node& node, Strings daemons, Script& script)
        : daemons_(std::move(daemons)), switches_(daemons_file_text(node)) {
        if (daemons_.empty())
            return;
        const auto& text = script.must_run(vtysh("show running-config"), "read its running configuration");
        statements_ = parse_statements(text);
        if (statements_.empty() || !is_in("end", lines(text)))
            throw Error("cannot read its running configuration: {}", one_line(text));
    }

    /// Without the lines for daemons that are off, which are looked at once the `exec` lines have run.
    std::vector<Absence> lacks(const ConfigFile& file) const {
        auto absences = absent_from(statements_, file.statements);
        std::erase_if(absences, [&](const Absence& absence) {
            const std::string daemon(absence.statement.daemon);
            return daemons_.empty() ||
                   !(daemon.empty() || is_in(daemon, daemons_) || switches_.enabled(daemon));
        });
        return absences;
    }

    /// Whether mgmtd has read the file, as it does with some even beside a frr.conf.
    bool has_taken(const ConfigFile& file) const {
        return is_in("mgmtd", daemons_) && is_one_of(file.daemon(), {"zebra", "staticd", "ripd", "ripngd"}) &&
               std::ranges::none_of(lacks(file), &Absence::is_certain);
    }

private:
    Strings daemons_;
    DaemonsFile switches_;
    Statements statements_;
};

BootFindings findings_in(const ConfigFile& file, const LoadLog& log, const std::vector<Absence>& absences) {
    BootFindings findings{find_rejections(file, log, absences)};
    if (const auto lost = std::ranges::find(log.refusals, Refusal::Kind::log_file, &Refusal::kind);
        lost != log.refusals.end())
        findings.warnings.push_back(
            {"log_not_written", file.node,
             fmt::format(
                 "{}:{}: FRR cannot open its '{}'; the user frr must be able to write it as the node starts",
                 file.shown, lost->line, lost->text)});
    return findings;
}

// vtysh reads its own file first, and numbers those lines the same way.
BootErrors take_vtysh_conf_refusals(const Node& node, LoadLog& log) {
    const auto file = load_config_file(node, "/etc/frr/vtysh.conf");
    LoadLog own;
    std::erase_if(log.refusals, [&](const Refusal& refusal) {
        const bool is_own = std::ranges::any_of(file.statements, [&](auto& statement) {
            return statement.line == refusal.line && statement.text == refusal.text;
        });
        if (is_own)
            own.refusals.push_back(refusal);
        return is_own;
    });
    return find_rejections(file, own, {});
}

// What a daemon prints about its own file is lost, so a second one reads the file, where it has no network.
void add_dry_run(const ConfigFile& file, const std::vector<Absence>& absences, LoadLog& log, Script& script) {
    const auto dry_run = fmt::format("PATH=$PATH:{} exec unshare -n {} --dryrun --config_file {}",
                                     join(program_folders(), ":"), file.daemon(), file.path);
    const auto& outcome = script.run(Command::shell(dry_run));
    if (!outcome.succeeded())
        return;
    // Without zebra it refuses some lines that the real one took.
    auto said = read_load_log(outcome.output);
    for (const auto& refusal : said.refusals)
        if (std::ranges::any_of(absences,
                                [&](auto& absence) { return absence.statement.line == refusal.line; }))
            log.refusals.push_back(refusal);
    const auto reasons = std::ranges::count(said.refusals, Refusal::Kind::refused, &Refusal::kind);
    if (std::ssize(said.remarks) > reasons)
        for (const auto& remark : said.remarks)
            log.remarks.push_back({remark.text, false});
}

} // namespace

std::string boot_log_of(std::string_view daemon) {
    return fmt::format("/run/frr/{}.boot", daemon);
}

std::string lint(const std::string& path, Script& script) {
    const auto& outcome = script.run({{"vtysh", "--dryrun", "--inputfile", path}});
    if (!outcome.failure.empty())
        throw Error("cannot check {}: {}", path, outcome.failure);
    return outcome.output;
}

BootFindings review_integrated_config(const Node& node, std::string_view printed, Script& script) {
    const RunningConfig running(node, answering_daemons(script), script);
    const auto file = load_config_file(node, std::string(config_file));
    auto log = read_load_log(printed);
    BootFindings findings{take_vtysh_conf_refusals(node, log)};
    const auto absences = running.lacks(file);
    if (!find_rejections(file, log, absences).empty()) {
        const auto& logged = script.run(Command::shell("grep -h 'error processing' " + boot_log_of("*")));
        std::ranges::move(route_map_refusals(file, logged.output), std::back_inserter(log.refusals));
    }
    findings.add(findings_in(file, log, absences));
    for (const auto& daemon : daemon_names()) {
        const auto beside = load_config_file(node, config_file_of(daemon));
        if (!beside.statements.empty() && !is_named_in_commands(node, beside.path) &&
            !running.has_taken(beside))
            findings.warnings.push_back(never_read(beside, "frr.conf is there; move its lines into that"));
    }
    return findings;
}

BootFindings review_daemon_configs(const Node& node, Script& script) {
    const auto paths = config_files(node);
    if (paths.empty())
        return {};
    // Each daemon has read its own file by the time that it answers vtysh.
    const auto daemons = answering_daemons(script);
    const auto boot_log = [&](std::string_view daemon) {
        const auto& log = script.run({{"cat", boot_log_of(daemon)}});
        return log.succeeded() ? log.output : "";
    };
    const auto mgmtd_log = is_in("mgmtd", daemons) ? boot_log("mgmtd") : "";
    const Strings wait{"sh", "-c", std::string(await_mgmtd_handover), "sh"};
    auto handover = wait;
    for (const auto& path : paths)
        if (const auto daemon = fs::path(path).stem().string();
            is_in("mgmtd", daemons) && is_in(daemon, daemons) && is_read_by_mgmtd(path, mgmtd_log))
            handover.push_back(daemon);
    if (handover != wait)
        script.must_run({handover}, "see mgmtd configure its daemons");

    const RunningConfig running(node, daemons, script);
    BootFindings findings;
    for (const auto& path : paths) {
        const auto file = load_config_file(node, path);
        auto logged = boot_log(file.daemon());
        const bool is_unlogged = logged.empty();
        const bool has_spoken = contains(logged, "write error on fd");
        if (is_read_by_mgmtd(path, mgmtd_log))
            logged = joint_log(path, read_file(node.bound_file(path).value()), logged, mgmtd_log);
        auto log = read_load_log(is_unlogged ? logged + lint(path, script) : logged);
        std::erase_if(log.remarks, [](const Remark& remark) { return !remark.is_complaint; });
        const auto absences = running.lacks(file);
        // Others would take the sockets of the ones that are running.
        const bool can_run_dry = is_one_of(file.daemon(), {"bgpd", "ospfd", "ospf6d", "isisd"});
        if (can_run_dry && !absences.empty())
            add_dry_run(file, absences, log, script);
        else if (has_spoken && log.refusals.empty())
            log.remarks.push_back({file.daemon() + " printed a message, which it does not log", false});
        findings.add(findings_in(file, log, absences));
    }
    return findings;
}

} // namespace netdryrun::platform::frr
