#include "netdryrun/runtime/netns/netns.hpp"

#include "netdryrun/process/stream.hpp"
#include "netdryrun/runtime/hosted_lab.hpp"
#include "netdryrun/runtime/netns/clock/lab_clock.hpp"
#include "netdryrun/runtime/netns/layout.hpp"
#include "netdryrun/runtime/netns/support.hpp"

#include <fstream>

namespace netdryrun::runtime {
namespace {

using topology::Node;

constexpr auto boot_record_file = "/netdryrun-boot-record"; // On one of the nodes.

fs::path installed(const platform::HostSoftware& software) {
    const auto folders = fmt::format("{}:{}", process::system_path, join(software.folders, ":"));
    for (const auto folder : split(folders, ':'))
        if (auto path = fs::path(folder) / software.program; !folder.empty() && fs::exists(path))
            return path;
    throw Error("the netns runtime needs {}, which is not installed: run 'sudo apt-get install {}', or use "
                "--runtime containerlab",
                software.program, software.package);
}

fs::path installed(std::string program, std::string package) {
    return installed({.program = std::move(program), .package = std::move(package)});
}

// Like a container's command, it stays in the background and its failure stops the node. A program that is
// not there is reported at once.
constexpr std::string_view start_in_background =
    R"(command -v "$1" >/dev/null || { echo "$1: not found"; exit 127; }
{ "$@" || kill -USR1 1; } </dev/null >/var/log/cmd.log 2>&1 &)";

class NetnsLab final : public HostedLab {
public:
    NetnsLab(const platform::LabDefinition& definition, Machine& machine, bool on_lab_clock)
        : HostedLab(definition, machine) {
        if (on_lab_clock)
            lab_clock_.emplace();
    }

    std::string runtime() const override { return "netns"; }
    process::Clock& clock() override { return lab_clock_ ? *lab_clock_ : process::real_clock(); }
    bool runs_host_software(const std::string& /*node*/) const override { return true; }

    Task<Boot> deploy(Stop stop) override {
        netns::refuse_unsupported(definition());
        installed("ip", "iproute2");
        nsenter_ = installed("nsenter", "util-linux");
        for (const auto& node : topology().nodes)
            if (const auto* startup = startup_of(node))
                installed(startup->host_software());

        auto layout = netns::lay_out(definition());
        layout.plan.nodes.front().files[boot_record_file] = boot_record;
        if (lab_clock_)
            layout.plan.clock = lab_clock_->paths();
        co_await start_keeper(layout.plan, stop);

        const auto wire = [&](const Node& node) {
            return set_up(node, layout.setup_scripts.at(node.name), stop);
        };
        co_await process::for_each(topology().nodes, wire);
        Boot boot;
        const auto start = [&](const Node& node) { return boot_node(node, boot, stop); };
        co_await process::for_each(topology().nodes, start);
        if (lab_clock_)
            lab_clock_->finish_boot();
        co_return boot;
    }

    Task<bool> attach(Stop stop) override {
        auto keeper = netns::connect_to_keeper(netns::socket_name_for(topology().file));
        if (!keeper)
            co_return false;
        const auto executor = co_await boost::asio::this_coro::executor;
        process::LineReader answers(executor, std::move(keeper), largest_input);
        const auto line = co_await answers.next(stop);
        if (!line)
            co_return false;
        pids_ = netns::parse_pids(*line);
        nsenter_ = installed("nsenter", "util-linux");
        start_times_ = living_nodes();
        for (const auto& [node, pid] : pids_)
            if (const auto file = fmt::format("/proc/{}/root{}", pid, boot_record_file); std::ifstream(file))
                boot_record = read_file(file);
        co_return true;
    }

    Task<> keep() override {
        close_channels();
        if (lab_clock_)
            co_await lab_clock_->release();
        keeper_->write(netns::keep_request);
        co_await keeper_says(Stop());
        keeper_->release();
        keeper_.reset();
    }

    Task<> destroy() override {
        close_channels();
        if (keeper_) {
            keeper_->close_input();
            co_await keeper_->exit(process::steady_now() + boot_step_limit, Stop());
            keeper_.reset();
        } else if (!pids_.empty()) {
            auto keeper = netns::connect_to_keeper(netns::socket_name_for(topology().file));
            netns::checked(write(keeper.get(), netns::destroy_request.data(), netns::destroy_request.size()),
                           "reach the lab");
            const auto executor = co_await boost::asio::this_coro::executor;
            process::LineReader answers(executor, std::move(keeper), largest_input);
            for (bool is_open = true; is_open;) {
                const auto line = co_await answers.next(Stop());
                is_open = line.has_value();
            }
        }
        pids_.clear();
    }

    Task<std::map<std::string, std::string>> incarnations(Stop /*stop*/) override {
        co_return living_nodes();
    }

    // The node's own /proc can be read from here, which saves starting a shell on every router twice a run.
    Task<platform::Processes> processes(const std::string& node, Stop /*stop*/) override {
        std::string stats;
        std::error_code error;
        for (fs::directory_iterator entry(fmt::format("/proc/{}/root/proc", pids_.at(node)), error), end;
             entry != end; entry.increment(error))
            if (to_number<int>(entry->path().filename().string()))
                stats += first_line_of(entry->path() / "stat") + '\n';
        co_return platform::parse_process_stats(stats);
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

    Task<std::string> console_log(const std::string& node, Stop stop) override {
        const Strings print{"sh", "-c", "cat /var/log/cmd.log 2>/dev/null || true"};
        auto log = co_await run_once(node, print, stop);
        if (!log.succeeded())
            throw Error("{}", log.complaint());
        co_return std::move(log.output);
    }

    std::string hint_for(const Outcome& outcome) const override {
        constexpr int program_not_found = 127;
        return outcome.status == program_not_found
                   ? "; netns nodes have this machine's programs, not their image's"
                   : "";
    }

private:
    static std::string first_line_of(const fs::path& file) {
        std::string line;
        std::getline(std::ifstream(file), line);
        return line;
    }

    static std::string start_time_of(int pid) {
        const auto processes =
            platform::parse_process_stats(first_line_of(fmt::format("/proc/{}/stat", pid)));
        // A node that is ending has lost its root, but is no zombie until its last process is reaped.
        std::error_code ignored;
        return processes.empty() || !fs::exists(fmt::format("/proc/{}/root", pid), ignored)
                   ? ""
                   : processes.begin()->start_time;
    }

    std::map<std::string, std::string> living_nodes() const {
        std::map<std::string, std::string> nodes;
        for (const auto& [node, pid] : pids_)
            if (auto time = start_time_of(pid); !time.empty())
                nodes[node] = std::move(time);
        return nodes;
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
        if (lab_clock_)
            co_await lab_clock_->connect();
    }

    Task<> set_up(const Node& node, const std::string& script, Stop stop) {
        const Strings command{"sh", "-c", script};
        const auto outcome = co_await run_once(node.name, command, stop);
        if (!outcome.succeeded())
            throw Error("{}: cannot set its sysctls and links: {}", node.name, outcome.complaint());
    }

    Task<> boot_node(const Node& node, Boot& boot, Stop stop) {
        if (node.startup_delay > Seconds(0))
            co_await clock().sleep_until(clock().now() + node.startup_delay, stop);
        if (!node.command.empty()) {
            Strings command{"sh", "-c", std::string(start_in_background), "sh"};
            command.insert(command.end(), node.command.begin(), node.command.end());
            const auto outcome = co_await run_once(node.name, command, stop);
            if (!outcome.succeeded())
                boot.errors.push_back({.node = node.name,
                                       .what = "its cmd did not start",
                                       .cause = outcome.complaint() + hint_for(outcome)});
        }
        if (const auto* startup = startup_of(node)) {
            const auto folder = installed(startup->host_software()).parent_path();
            const BootStep start = [&](platform::Script& script) {
                return startup->start(node, folder, script);
            };
            co_await run_boot_step(node, start, boot, stop);
            if (lab_clock_)
                lab_clock_->stagger(pids_.at(node.name));
        }
        co_await finish_boot(node, boot, stop);
    }

    std::optional<netns::clock::LabClock> lab_clock_;
    fs::path nsenter_;
    std::optional<process::Child> keeper_;
    netns::NodePids pids_;
    std::map<std::string, std::string> start_times_;
};

} // namespace

std::unique_ptr<Lab> make_netns_lab(const platform::LabDefinition& definition, Machine& machine,
                                    bool on_lab_clock) {
    return std::make_unique<NetnsLab>(definition, machine, on_lab_clock);
}

} // namespace netdryrun::runtime
