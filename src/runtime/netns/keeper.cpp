#include "netdryrun/runtime/netns/keeper.hpp"

#include "netdryrun/base/error.hpp"
#include "netdryrun/process/child.hpp"
#include "netdryrun/process/loop.hpp"
#include "netdryrun/runtime/images/cache.hpp"
#include "netdryrun/runtime/netns/clock/timekeeper.hpp"
#include "netdryrun/runtime/netns/node_root.hpp"

#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/read.hpp>
#include <boost/describe/class.hpp>
#include <boost/json.hpp>

#include <csignal>
#include <fstream>
#include <iostream>

#include <fcntl.h>
#include <poll.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/wait.h>

namespace netdryrun::runtime::netns {

namespace clock {
BOOST_DESCRIBE_STRUCT(ControlPaths, (), (memory, bell, process))
}
BOOST_DESCRIBE_STRUCT(Label, (), (name, topology, since))
BOOST_DESCRIBE_STRUCT(BindPlan, (), (source, target, copy))
BOOST_DESCRIBE_STRUCT(NodePlan, (), (name, hostname, folders, files, binds, settings, image))
BOOST_DESCRIBE_STRUCT(Plan, (), (socket_name, name, topology, nodes, wiring, clock))

namespace {

using process::Descriptor;

constexpr std::string_view namespaces_refused =
    "the netns runtime needs user namespaces, and this system restricts them. Run as root, or use "
    "--runtime containerlab, or allow them: on Ubuntu 24.04 'sudo sysctl "
    "kernel.apparmor_restrict_unprivileged_userns=0', elsewhere 'sudo sysctl user.max_user_namespaces=15000'";

void put(int descriptor, std::string_view text) {
    dprintf(descriptor, "%s", std::string(text).c_str());
}

std::string read_all(const Descriptor& source) {
    boost::asio::io_context context;
    boost::asio::posix::stream_descriptor stream(context, dup(source.get()));
    std::string text;
    boost::system::error_code end;
    boost::asio::read(stream, boost::asio::dynamic_buffer(text), end);
    return text;
}

bool write_setting(const fs::path& path, std::string_view value) {
    return static_cast<bool>(std::ofstream(path) << value << std::flush);
}

// The pipes to the run must close when the keeper is done with them.
void detach_standard_streams() {
    const Descriptor null(open("/dev/null", O_RDWR));
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
        dup2(null.get(), stream);
}

// Like fork, but the child is the first process of new namespaces, and ends when `body` does.
pid_t fork_into(unsigned long namespaces, const std::function<void()>& body) {
    const auto pid = static_cast<pid_t>(syscall(SYS_clone, namespaces | SIGCHLD, 0, 0, 0, 0));
    if (pid != 0)
        return pid;
    try {
        body();
    } catch (const std::exception& error) {
        put(STDERR_FILENO, error.what() + std::string("\n"));
    }
    _exit(1);
}

// The node's first process. It reaps orphans, and takes the node down on SIGUSR1.
void be_node(const NodePlan& node, bool on_lab_clock, Descriptor& ready) {
    const auto host_pid = fs::read_symlink("/proc/self").string();
    for (const auto& [path, value] : node.settings)
        write_setting(path, value); // The run sets them again once the links exist, and reports failures.
    checked(sethostname(node.hostname.data(), std::min<std::size_t>(node.hostname.size(), HOST_NAME_MAX)),
            "set the host name");
    enter_node_root(node);
    if (on_lab_clock)
        clock::equip_node();
    if (on_lab_clock && !node.image.empty())
        preload_parts_of_old_glibc();
    prctl(PR_SET_NAME, "init");
    std::signal(SIGCHLD, SIG_IGN);
    std::signal(SIGUSR1, [](int) { _exit(1); });
    detach_standard_streams();
    put(ready.get(), fmt::format("{} {}\n", node.name, host_pid));
    close_range(STDERR_FILENO + 1, ~0U, 0);
    for (;;)
        pause();
}

void wire(Strings wiring, const NodePids& pids) {
    constexpr Seconds longest_wiring{300};
    for (auto& line : wiring)
        for (auto open = line.find('<'); open != std::string::npos; open = line.find('<')) {
            const auto length = line.find('>', open) - open;
            line.replace(open, length + 1, std::to_string(pids.at(line.substr(open + 1, length - 1))));
        }
    // Newer versions of `ip` look a process id up in /proc, which until now is the host's.
    checked(mount("proc", "/proc", "proc", MS_NOSUID | MS_NODEV | MS_NOEXEC, nullptr),
            "mount the lab's /proc");
    setenv("PATH", std::string(process::system_path).c_str(), 1);
    Outcome outcome;
    const auto script = join(wiring, "\n") + "\n";
    process::run_blocking(
        process::into(outcome, process::run({{"ip", "-batch", "-"}}, longest_wiring, Stop(), script)));
    if (!outcome.succeeded())
        throw Error("cannot make the lab's links, for which the kernel needs veth and bridge support: {}",
                    outcome.complaint());
}

// The lab's first process: when it ends, the kernel ends everything in the lab. It never reaps a node, so
// that no other process can get a dead node's id and be entered by mistake.
void be_lab(const Plan& plan, std::optional<clock::RunLink>& run, Descriptor& mapped, Descriptor& answer) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (read_all(mapped).empty())
        return;
    if (mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr) != 0)
        throw Error("{}", namespaces_refused);
    write_setting("/proc/sys/net/ipv6/conf/default/disable_ipv6", "1");
    if (run)
        clock::prepare_lab();

    process::Pipe ready;
    NodePids pids_in_lab, pids_on_host;
    for (const auto& node : plan.nodes)
        pids_in_lab[node.name] =
            checked(fork_into(CLONE_NEWNS | CLONE_NEWPID | CLONE_NEWNET | CLONE_NEWUTS | CLONE_NEWIPC,
                              [&] { be_node(node, run.has_value(), ready.writer); }),
                    "make a node's namespaces");
    ready.writer.close();
    const auto roll = read_all(ready.reader);
    for (const auto line : lines(roll))
        pids_on_host[std::string(words(line).front())] = to_number<int>(words(line).back()).value();
    if (pids_on_host.size() != plan.nodes.size())
        return;
    wire(plan.wiring, pids_in_lab);
    std::optional<clock::Timekeeper> timekeeper;
    if (run)
        timekeeper.emplace(std::move(*run), pids_in_lab);
    detach_standard_streams();
    put(answer.get(), boost::json::serialize(boost::json::value_from(pids_on_host)) + "\n");
    shutdown(answer.get(), SHUT_WR);
    if (timekeeper)
        timekeeper->run();
    for (;;)
        pause();
}

// An ordinary user becomes root in the lab. Root keeps every id, and so can still read other users' files.
void map_ids(pid_t lab) {
    const auto folder = fs::path("/proc") / std::to_string(lab);
    const bool is_root = geteuid() == 0;
    if (!is_root)
        write_setting(folder / "setgroups", "deny");
    for (const auto& [file, own] : {std::pair{"uid_map", geteuid()}, {"gid_map", getegid()}}) {
        std::string map = is_root ? "" : fmt::format("0 {} 1\n", own);
        std::ifstream ours(fs::path("/proc/self") / file);
        for (std::string first, outside, count; is_root && ours >> first >> outside >> count;)
            map += fmt::format("{0} {0} {1}\n", first, count);
        if (!write_setting(folder / file, map))
            throw Error("{}", namespaces_refused);
    }
}

Descriptor abstract_socket(const std::string& name, decltype(&connect) attach) {
    Descriptor socket(checked(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0), "make a socket"));
    sockaddr_un address{.sun_family = AF_UNIX};
    name.copy(address.sun_path + 1, sizeof address.sun_path - 1);
    return attach(socket.get(), reinterpret_cast<sockaddr*>(&address), sizeof address) == 0
               ? std::move(socket)
               : Descriptor();
}

bool is_own_user(const Descriptor& connection) {
    ucred peer{};
    socklen_t size = sizeof peer;
    return getsockopt(connection.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == geteuid();
}

std::string socket_prefix() {
    return fmt::format("netdryrun/{}/", geteuid());
}

class Keeper {
public:
    explicit Keeper(Plan plan) : plan_(std::move(plan)) {}
    Keeper(const Keeper&) = delete;
    Keeper& operator=(const Keeper&) = delete;

    ~Keeper() {
        if (lab_ > 0 && kill(lab_, SIGKILL) == 0)
            waitpid(lab_, nullptr, 0);
    }

    void start() {
        for (const auto& node : plan_.nodes)
            if (!node.image.empty() && !images_.contains(node.image))
                images_[node.image] = images::hold_image(node.image);
        std::optional<clock::RunLink> run;
        if (!plan_.clock.memory.empty())
            run.emplace(plan_.clock);
        process::Pipe mapped;
        std::array<int, 2> ends{};
        checked(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), "make a socket");
        lab_link_ = Descriptor(ends[0]);
        Descriptor answer(ends[1]);
        lab_ = fork_into(CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWPID | CLONE_NEWNET, [&] {
            mapped.writer.close();
            be_lab(plan_, run, mapped.reader, answer);
        });
        if (lab_ < 0)
            throw Error("{} ({})", namespaces_refused, std::strerror(errno));
        answer.close();
        map_ids(lab_);
        put(mapped.writer.get(), "go");
        mapped.writer.close();
        pids_ = read_all(lab_link_);
        if (pids_.empty())
            throw Error(""); // The lab has said why.
        put(STDOUT_FILENO, pids_);
    }

    void hold() {
        if (request_on(STDIN_FILENO, -1) != keep_request)
            return;
        const auto listener = abstract_socket(plan_.socket_name, bind);
        if (!listener || listen(listener.get(), SOMAXCONN) != 0)
            throw Error("another lab of this topology is already kept");
        put(STDOUT_FILENO, kept_answer);
        detach_standard_streams();
        checked(chdir("/"), "leave the working folder");
        const Label label{plan_.name, plan_.topology, std::time(nullptr)};
        const auto greeting = pids_ + boost::json::serialize(boost::json::value_from(label)) + "\n";
        while (is_ready(listener.get(), -1)) {
            Descriptor client(accept(listener.get(), nullptr, nullptr));
            if (!is_own_user(client))
                continue;
            put(client.get(), greeting);
            if (request_on(client.get(), client_patience_ms) == destroy_request) {
                client.release(); // Our exit hangs up, so that nothing is left when its request returns.
                return;
            }
        }
    }

private:
    static constexpr int client_patience_ms = 5000;

    // False if the lab ends, or the time does, first.
    bool is_ready(int descriptor, int timeout_ms) const {
        std::array<pollfd, 2> watched{{{descriptor, POLLIN, 0}, {lab_link_.get(), 0, 0}}};
        return poll(watched.data(), watched.size(), timeout_ms) > 0 && watched[1].revents == 0;
    }

    std::string request_on(int descriptor, int timeout_ms) const {
        std::array<char, 16> request{};
        const auto size =
            is_ready(descriptor, timeout_ms) ? read(descriptor, request.data(), request.size()) : 0;
        return {request.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0))};
    }

    Plan plan_;
    std::map<std::string, Descriptor> images_;
    pid_t lab_ = 0;
    Descriptor lab_link_;
    std::string pids_;
};

} // namespace

std::string serialize(const Plan& plan) {
    return boost::json::serialize(boost::json::value_from(plan)) + "\n";
}

NodePids parse_pids(std::string_view line) {
    return boost::json::value_to<NodePids>(boost::json::parse(line));
}

std::string socket_name_for(const fs::path& topology) {
    return socket_prefix() + sha256(topology.string());
}

Strings kept_socket_names() {
    std::set<std::string> names;
    std::ifstream sockets("/proc/net/unix");
    // An abstract socket's name comes last, with an @ for each zero byte.
    for (std::string line; std::getline(sockets, line);)
        if (const auto at = line.find(" @" + socket_prefix()); at != std::string::npos)
            names.insert(replace_all(line.substr(at + 1), "@", ""));
    return {names.begin(), names.end()};
}

Label parse_label(std::string_view line) {
    return boost::json::value_to<Label>(boost::json::parse(line, {}, {.allow_invalid_utf8 = true}));
}

Descriptor connect_to_keeper(const std::string& socket_name) {
    auto connection = abstract_socket(socket_name, connect);
    return connection && is_own_user(connection) ? std::move(connection) : Descriptor();
}

int keeper_main() {
    std::signal(SIGPIPE, SIG_IGN);
    prctl(PR_SET_NAME, "netdryrun-lab");
    umask(S_IWGRP | S_IWOTH);
    try {
        std::string line;
        std::getline(std::cin, line);
        Keeper keeper(
            boost::json::value_to<Plan>(boost::json::parse(line, {}, {.allow_invalid_utf8 = true})));
        keeper.start();
        keeper.hold();
        return 0;
    } catch (const std::exception& error) {
        put(STDERR_FILENO, error.what());
        return 1;
    }
}

} // namespace netdryrun::runtime::netns
