#include "netdryrun/runtime/netns/netns.hpp"

#include "netdryrun/process/stream.hpp"
#include "netdryrun/runtime/await_router.hpp"
#include "netdryrun/runtime/hosted_lab.hpp"
#include "netdryrun/runtime/netns/clock/lab_clock.hpp"
#include "netdryrun/runtime/netns/command_log.hpp"
#include "netdryrun/runtime/netns/image_node.hpp"
#include "netdryrun/runtime/netns/image_programs.hpp"
#include "netdryrun/runtime/netns/layout.hpp"
#include "netdryrun/runtime/netns/support.hpp"
#include "netdryrun/runtime/probe_image.hpp"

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
    bool runs_host_software(const std::string& node) const override { return !digests_.contains(node); }
    std::string image_digest(const std::string& node) const override { return or_empty(digests_, node); }

    Task<Boot> deploy(Stop stop) override {
        const auto images = netns::find_images(definition(), machine().image_choice(), images::Cache());
        for (const auto& [node, image] : images)
            digests_[node] = image->digest;
        netns::refuse_unsupported(definition(), images);
        installed("ip", "iproute2");
        nsenter_ = installed("nsenter", "util-linux");
        for (const auto& node : topology().nodes)
            if (const auto* startup = startup_of(node); startup && runs_host_software(node.name))
                installed(startup->host_software());

        auto layout = netns::lay_out(definition(), images);
        layout.plan.nodes.front().files[boot_record_file] = boot_record;
        if (lab_clock_)
            layout.plan.clock = lab_clock_->paths();
        co_await start_keeper(layout.plan, stop);

        const auto wire = [&](const Node& node) {
            return set_up(node, layout.setup_scripts.at(node.name), stop);
        };
        co_await process::for_each(topology().nodes, wire);
        Boot boot;
        const auto start = [&](const Node& node) {
            return boot_node(node, or_empty(images, node.name).get(), boot, stop);
        };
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
        for (const auto& [node, pid] : pids_) {
            if (const auto file = fmt::format("/proc/{}/root{}", pid, boot_record_file); std::ifstream(file))
                boot_record = read_file(file);
            if (auto digest = first_line_of(fmt::format("/proc/{}/root{}", pid, netns::image_node::digest));
                !digest.empty())
                digests_[node] = std::move(digest);
        }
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
        if (!is_running(node))
            return not_running(node);
        const auto terminal = with_terminal ? environment("TERM") : "";
        if (!runs_host_software(node))
            return launch(node, "run", terminal, argv);
        auto command = in_all_namespaces(node);
        command.insert(command.end(),
                       {"/usr/bin/env", "-i", "HOME=/root", fmt::format("PATH={}", process::system_path)});
        if (!terminal.empty())
            command.push_back("TERM=" + terminal);
        for (const auto& [name, value] : topology().find(node)->env)
            command.push_back(fmt::format("{}={}", name, value));
        // `env` would take a first word with `=` in it for one more variable.
        if (contains(argv.front(), "=") || argv.front().starts_with('-'))
            command.insert(command.end(), {"sh", "-c", "exec \"$@\"", "sh"});
        command.insert(command.end(), argv.begin(), argv.end());
        return command;
    }

    Task<std::string> console_log(const std::string& node, Stop stop) override {
        if (is_running(node) && !runs_host_software(node))
            co_return netns::CommandLog(pids_.at(node)).read();
        const Strings print{"sh", "-c", "cat /var/log/cmd.log 2>/dev/null || true"};
        auto log = co_await run_once(node, print, stop);
        if (!log.succeeded())
            throw Error("{}", log.complaint());
        co_return std::move(log.output);
    }

    std::string pull_advice(const std::string& node) const override {
        return machine().image_choice() == ImageChoice::host || topology().find(node)->image.empty()
                   ? ""
                   : fmt::format("; '{}' fetches that", pull_command(definition()));
    }

    std::string hint_for(const std::string& node, const Outcome& outcome) const override {
        return outcome.lacks_program() && runs_host_software(node)
                   ? "; the node has this machine's programs, not its image's" + pull_advice(node)
                   : "";
    }

    std::string_view probe_for(const std::string& node) const override {
        return runs_host_software(node) ? dynamic_probe() : netns::probe_in_image();
    }

private:
    // Once the lab is gone, the node's process id could be another program's.
    bool is_running(const std::string& node) const {
        return pids_.contains(node) && start_times_.contains(node) &&
               start_time_of(pids_.at(node)) == start_times_.at(node);
    }

    Strings in_network_of(const std::string& node) const {
        return {nsenter_.string(),        "--target", std::to_string(pids_.at(node)),
                "--preserve-credentials", "--user",   "--net"};
    }

    Strings in_all_namespaces(const std::string& node) const {
        auto command = in_network_of(node);
        command.insert(command.end(), {"--mount", "--pid", "--uts", "--ipc"});
        return command;
    }

    Strings launch(const std::string& node, const std::string& verb, const std::string& terminal,
                   const Strings& argv) const {
        auto command = in_all_namespaces(node);
        command.insert(command.end(), {netns::image_node::launcher, verb, terminal});
        command.insert(command.end(), argv.begin(), argv.end());
        return command;
    }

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

    // With this machine's tools, which an image may lack. The lab's clock cannot see them, and stands
    // meanwhile.
    Task<> set_up(const Node& node, const std::string& script, Stop stop) {
        process::Program program{in_network_of(node.name),
                                 Strings{fmt::format("PATH={}", process::system_path)}, true};
        program.argv.insert(program.argv.end(), {"sh", "-c", script});
        const auto outcome = co_await machine().run(program, boot_step_limit, stop);
        if (!outcome.succeeded())
            throw Error("{}: cannot set its sysctls and links: {}", node.name, outcome.complaint());
    }

    Task<> boot_node(const Node& node, const images::Image* image, Boot& boot, Stop stop) {
        if (node.startup_delay > Seconds(0))
            co_await clock().sleep_until(clock().now() + node.startup_delay, stop);
        if (image)
            co_await start_image(node, *image, boot, stop);
        else
            co_await start_host_software(node, boot, stop);
        if (lab_clock_ && startup_of(node))
            lab_clock_->stagger(pids_.at(node.name));
        co_await finish_boot(node, boot, stop);
    }

    Task<> start_command(const Node& node, const Strings& starter, Boot& boot, Stop stop) {
        const process::Program program{.argv = starter, .merge_errors = true};
        const auto outcome = co_await machine().run(program, boot_step_limit, stop, clock());
        if (!outcome.succeeded())
            boot.errors.push_back({.node = node.name,
                                   .what = "its cmd did not start",
                                   .cause = outcome.complaint() + hint_for(node.name, outcome)});
    }

    Task<> start_host_software(const Node& node, Boot& boot, Stop stop) {
        if (!node.command.empty()) {
            Strings command{"sh", "-c", std::string(start_in_background), "sh"};
            command.insert(command.end(), node.command.begin(), node.command.end());
            const auto starter = enter(node.name, command, false);
            co_await start_command(node, starter, boot, stop);
        }
        if (const auto* startup = startup_of(node)) {
            const auto folder = installed(startup->host_software()).parent_path();
            const BootStep start = [&](platform::Script& script) {
                return startup->start(node, folder, script);
            };
            co_await run_boot_step(node, start, boot, stop);
        }
    }

    Task<> start_image(const Node& node, const images::Image& image, Boot& boot, Stop stop) {
        // Start scripts give up on a slow daemon. Only a clock that stands lets all routers start at once.
        process::Limit::Place turn;
        if (clock().is_real() && startup_of(node))
            turn = co_await machine().starting_images().enter(stop);
        const netns::CommandLog log(pids_.at(node.name));
        const auto command = netns::command_in(image, node);
        if (!command.empty()) {
            const auto starter = launch(node.name, "start", "", command);
            co_await start_command(node, starter, boot, stop);
        }
        constexpr Seconds time_to_show_itself{1};
        if (!startup_of(node) && !command.empty())
            co_await clock().sleep_until(clock().now() + time_to_show_itself, stop);
        co_await identify(node, stop);
        const auto* startup = startup_of(node);
        platform::Processes running;
        if (startup)
            running = co_await await_router(*this, node, *startup, boot_step_limit, stop);
        const auto printed = log.read();
        const bool has_stopped = !is_running(node.name);
        if (has_stopped && startup)
            if (const auto refusals = startup->fatal_refusals(node, printed); !refusals.empty())
                throw Error("{}: {}", node.name, refusals.front().str());
        if (has_stopped)
            throw Error("node {} is not running: its command '{}' failed{}", node.name,
                        one_line(shell_line(command)), netns::last_words_in(printed));
        const BootStep review = [&](platform::Script& script) {
            return startup->review_start(node, printed, running, script);
        };
        if (startup)
            co_await run_boot_step(node, review, boot, stop);
    }

    std::map<std::string, std::string> digests_; // Of the nodes that run their own image.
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
