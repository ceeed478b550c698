#include "netdryrun/runtime/netns/netns.hpp"

#include "netdryrun/engine/census.hpp"
#include "netdryrun/platform/frr/files.hpp"
#include "netdryrun/platform/frr/rejections.hpp"
#include "netdryrun/process/loop.hpp"
#include "netdryrun/runtime/hosted_lab.hpp"
#include "netdryrun/runtime/netns/layout.hpp"
#include "netdryrun/runtime/netns/support.hpp"

#include <fstream>

namespace netdryrun::runtime {
namespace {

using topology::Node;

fs::path installed(const std::string& program, std::string_view package) {
    const auto folders =
        fmt::format("{}:/usr/lib/frr:/usr/libexec/frr:/usr/local/lib/frr", process::system_path);
    for (const auto folder : split(folders, ':'))
        if (auto path = fs::path(folder) / program; fs::exists(path))
            return path;
    throw Error("the netns runtime needs {}, which is not installed: run 'sudo apt-get install {}', or use "
                "--runtime containerlab",
                program, package);
}

// Like a container's command, it stays in the background and its failure stops the node. A program that is
// not there is reported at once.
constexpr std::string_view start_in_background =
    R"(command -v "$1" >/dev/null || { echo "$1: not found"; exit 127; }
{ "$@" || kill -USR1 1; } </dev/null >/var/log/cmd.log 2>&1 &)";

// A daemon gets what mgmtd read for it, and may refuse it, only some time after it has connected.
constexpr std::string_view await_mgmtd_handover =
    R"(until vtysh -c 'show mgmt backend-adapter all' | grep -qw "$0"; do sleep 0.1; done
until sleep 0.2; vtysh -c 'show mgmt transaction all' | grep -q 'Total: 0'; do :; done)";

class NetnsLab final : public HostedLab {
public:
    using HostedLab::HostedLab;

    std::string runtime() const override { return "netns"; }

    Task<Boot> deploy(Stop stop) override {
        netns::refuse_unsupported(file());
        installed("ip", "iproute2");
        nsenter_ = installed("nsenter", "util-linux");
        if (std::ranges::any_of(topology().nodes, [&](auto& node) { return netns::runs_frr(file(), node); }))
            frr_folder_ = installed("zebra", "frr").parent_path();
        const auto layout = netns::lay_out(file());
        co_await start_keeper(layout.plan, stop);

        const auto wire = [&](const Node& node) {
            return set_up(node, layout.setup_scripts.at(node.name), stop);
        };
        co_await process::for_each(topology().nodes, wire);
        Boot boot;
        const auto start = [&](const Node& node) { return boot_node(node, boot, stop); };
        co_await process::for_each(topology().nodes, start);
        co_return boot;
    }

    Task<bool> attach(Stop stop) override {
        const auto keeper = netns::connect_to_keeper(netns::socket_name_for(topology().file));
        if (!keeper)
            co_return false;
        const auto line = co_await read_line(keeper, stop);
        if (!line.ends_with('\n'))
            co_return false;
        pids_ = netns::parse_pids(line);
        nsenter_ = installed("nsenter", "util-linux");
        start_times_ = living_nodes();
        co_return true;
    }

    Task<> keep() override {
        close_sessions();
        keeper_->write(netns::keep_request);
        co_await keeper_says(Stop());
        keeper_->release();
        keeper_.reset();
    }

    Task<> destroy() override {
        close_sessions();
        if (keeper_) {
            keeper_->close_input();
            co_await keeper_->exit(process::steady_now() + boot_step_limit, Stop());
            keeper_.reset();
        } else if (!pids_.empty()) {
            const auto keeper = netns::connect_to_keeper(netns::socket_name_for(topology().file));
            netns::checked(write(keeper.get(), netns::destroy_request.data(), netns::destroy_request.size()),
                           "reach the lab");
            for (bool is_open = true; is_open;) {
                const auto line = co_await read_line(keeper, Stop());
                is_open = !line.empty();
            }
        }
        pids_.clear();
    }

    Task<std::map<std::string, std::string>> incarnations(Stop /*stop*/) override {
        co_return living_nodes();
    }

    // The node's own /proc can be read from here, which saves starting a shell on every router twice a run.
    Task<std::string> process_stats(const std::string& node, Stop /*stop*/) override {
        std::string stats;
        std::error_code error;
        for (fs::directory_iterator entry(fmt::format("/proc/{}/root/proc", pids_.at(node)), error), end;
             entry != end; entry.increment(error))
            if (to_number<int>(entry->path().filename().string()))
                stats += first_line_of(entry->path() / "stat") + '\n';
        co_return stats;
    }

    Strings enter(const std::string& node, const Strings& argv, bool with_terminal) const override {
        // Once the lab is gone, the node's process id could be another program's.
        const auto pid = pids_.find(node);
        if (pid == pids_.end() || !start_times_.contains(node) ||
            start_time_of(pid->second) != start_times_.at(node))
            return not_running(node);
        Strings command{nsenter_.string(),
                        "--target",
                        std::to_string(pid->second),
                        "--user",
                        "--mount",
                        "--pid",
                        "--net",
                        "--uts",
                        "--ipc",
                        "--preserve-credentials",
                        "/usr/bin/env",
                        "-i",
                        "HOME=/root",
                        fmt::format("PATH={}", process::system_path)};
        if (const char* terminal = std::getenv("TERM"); terminal && with_terminal)
            command.push_back(fmt::format("TERM={}", terminal));
        for (const auto& [name, value] : topology().find(node)->env)
            command.push_back(fmt::format("{}={}", name, value));
        // `env` would take a first word with `=` in it for one more variable.
        if (contains(argv.front(), "=") || argv.front().starts_with('-'))
            command.insert(command.end(), {"sh", "-c", "exec \"$@\"", "sh"});
        command.insert(command.end(), argv.begin(), argv.end());
        return command;
    }

    std::string hint_for(const Outcome& outcome) const override {
        constexpr int program_not_found = 127;
        return outcome.status == program_not_found
                   ? " (netns nodes have this machine's programs, not their image's)"
                   : "";
    }

private:
    static std::string first_line_of(const fs::path& file) {
        std::string line;
        std::getline(std::ifstream(file), line);
        return line;
    }

    static std::string start_time_of(int pid) {
        const auto processes = parse_process_stats(first_line_of(fmt::format("/proc/{}/stat", pid)));
        return processes.empty() ? "" : processes.begin()->start_time;
    }

    std::map<std::string, std::string> living_nodes() const {
        std::map<std::string, std::string> nodes;
        for (const auto& [node, pid] : pids_)
            if (auto time = start_time_of(pid); !time.empty())
                nodes[node] = std::move(time);
        return nodes;
    }

    static Task<std::string> read_line(const process::Descriptor& socket, Stop stop) {
        std::string line;
        std::array<char, 4096> block{};
        while (!line.ends_with('\n')) {
            co_await process::readable(socket.get(), stop);
            const auto size = stop.stop_requested() ? 0 : read(socket.get(), block.data(), block.size());
            if (size <= 0)
                break;
            line.append(block.data(), static_cast<std::size_t>(size));
        }
        co_return line;
    }

    Task<std::string> keeper_says(Stop stop) {
        const auto deadline = process::steady_now() + boot_step_limit;
        for (bool is_moving = true; !keeper_->output().ends_with('\n');) {
            if (!is_moving) {
                const auto said = lines(keeper_->errors()); // Every node may say the same.
                throw Error("{}", said.empty() ? "the lab's namespaces did not come up"
                                               : one_line(said.front(), 600));
            }
            is_moving = co_await keeper_->progress(deadline, stop);
        }
        co_return std::exchange(keeper_->output(), {});
    }

    Task<> start_keeper(const netns::Plan& plan, Stop stop) {
        const auto place = co_await machine().booting_nodes().enter(stop);
        const process::Program program{{"/proc/self/exe", std::string(netns::keeper_argument)}};
        keeper_ = co_await process::Child::start(program);
        keeper_->write(netns::serialize(plan));
        const auto line = co_await keeper_says(stop);
        pids_ = netns::parse_pids(line);
        start_times_ = living_nodes();
    }

    Task<std::string> must_run(const Node& node, Strings argv, std::string_view what, Stop stop) {
        auto outcome = co_await run_once(node.name, std::move(argv), stop);
        if (!outcome.succeeded())
            throw Error("{}: cannot {}: {}", node.name, what, outcome.complaint());
        co_return std::move(outcome.output);
    }

    Task<> set_up(const Node& node, const std::string& script, Stop stop) {
        const Strings command{"sh", "-c", script};
        co_await must_run(node, command, "set its sysctls and links", stop);
    }

    Task<> boot_node(const Node& node, Boot& boot, Stop stop) {
        if (node.startup_delay > Seconds(0))
            co_await process::pause(node.startup_delay, stop);
        if (!node.command.empty()) {
            Strings command{"sh", "-c", std::string(start_in_background), "sh"};
            command.insert(command.end(), node.command.begin(), node.command.end());
            const auto outcome = co_await run_once(node.name, command, stop);
            if (!outcome.succeeded())
                boot.faults.push_back(
                    {node.name, "its cmd did not start: " + outcome.complaint() + hint_for(outcome), "cmd"});
        }
        if (netns::runs_frr(file(), node))
            co_await start_frr(node, boot, stop);
        co_await finish_boot(node, boot, stop);
    }

    Task<> start_frr(const Node& node, Boot& boot, Stop stop) {
        const auto place = co_await machine().booting_nodes().enter(stop);
        for (const auto& command : netns::daemon_commands(node, frr_folder_)) {
            const auto what = "start " + fs::path(command.front()).filename().string();
            co_await must_run(node, command, what, stop);
        }
        if (topology::has_integrated_config(node))
            co_await load_integrated_config(node, boot, stop);
        else
            co_await review_daemon_configs(node, boot, stop);
    }

    Task<> load_integrated_config(const Node& node, Boot& boot, Stop stop) {
        const Strings load{"vtysh", "--boot"};
        const auto outcome = co_await run_once(node.name, load, stop);
        note_rejected_lines(node, std::string(topology::frr_config_file), outcome.output, boot.faults);
        if (!outcome.succeeded() &&
            std::ranges::find(boot.faults, node.name, &BootFault::node) == boot.faults.end())
            throw Error("{}: cannot load its FRR configuration: {}", node.name, outcome.complaint());
    }

    // Each daemon has read its own file by the time that it answers vtysh.
    Task<> review_daemon_configs(const Node& node, Boot& boot, Stop stop) {
        const Strings greet{"vtysh", "-c", "show daemons"};
        const auto running = co_await must_run(node, greet, "reach its FRR daemons", stop);
        const bool has_mgmtd = fs::exists(frr_folder_ / "mgmtd");
        if (has_mgmtd && !contains(running, "mgmtd"))
            throw Error("{}: FRR's mgmtd died while it was loading the daemons' files", node.name);
        co_await lint_frr_files(node, boot, stop);
        std::string mgmtd_log;
        if (has_mgmtd)
            mgmtd_log = co_await boot_log(node, "mgmtd", stop);
        for (const auto& path : topology::frr_config_files(node)) {
            const auto daemon = fs::path(path).stem().string();
            const bool is_shared = is_read_by_mgmtd(path, mgmtd_log);
            if (is_shared && contains(running, daemon)) {
                const Strings wait{"sh", "-c", std::string(await_mgmtd_handover), daemon};
                co_await must_run(node, wait, "see mgmtd configure its daemons", stop);
            }
            auto log = co_await boot_log(node, daemon, stop);
            if (is_shared)
                log = joint_log(path, read_file(node.bound_file(path).value()), log, mgmtd_log);
            note_rejected_lines(node, path, log, boot.faults);
        }
    }

    Task<std::string> boot_log(const Node& node, std::string daemon, Stop stop) {
        const Strings show{"cat", netns::boot_log_of(daemon)};
        auto outcome = co_await run_once(node.name, show, stop);
        co_return std::move(outcome.output);
    }

    fs::path nsenter_, frr_folder_;
    std::optional<process::Child> keeper_;
    netns::NodePids pids_;
    std::map<std::string, std::string> start_times_;
};

} // namespace

std::unique_ptr<Lab> make_netns_lab(const check::CheckFile& file, Machine& machine) {
    return std::make_unique<NetnsLab>(file, machine);
}

} // namespace netdryrun::runtime
