#pragma once

#include "netdryrun/base/files.hpp"
#include "netdryrun/base/text.hpp"
#include "netdryrun/process/descriptor.hpp"
#include "netdryrun/runtime/netns/checked.hpp"
#include "netdryrun/runtime/netns/clock/control.hpp"

#include <map>

/// The keeper is this program, started again to make and hold a lab's namespaces:
///
///     keeper ── lab (user, PID and network namespaces) ── node (mount, PID, network, UTS and IPC) ...
///
/// It reads a `Plan` as one line, answers with the nodes' process ids as one line, and ends the lab when its
/// input ends, however that comes about. Told to keep the lab, it answers on an abstract socket instead, so
/// a kept lab has no state on disk that could go stale.
namespace netdryrun::runtime::netns {

inline constexpr std::string_view keeper_argument = "--hold-lab";

struct BindPlan {
    std::string source, target;
    bool copy = true; ///< Else it is mounted read-only.
};

struct NodePlan {
    std::string name, hostname;
    Strings folders;
    std::map<std::string, std::string> files; ///< Content by path. Binds go on top.
    std::vector<BindPlan> binds;
    std::map<std::string, std::string> settings; ///< Values by path in /proc/sys, set before links exist.
    std::string image; ///< The root of its own image. Empty if it has this machine's programs.
};

struct Plan {
    std::string socket_name;
    std::string name, topology; ///< For a list of kept labs.
    std::vector<NodePlan> nodes;
    Strings wiring;            ///< Lines for `ip -batch`, in which `<name>` stands for a node's namespace.
    clock::ControlPaths clock; ///< Empty for a lab on the real clock.
};

using NodePids = std::map<std::string, int>;

struct Label {
    std::string name, topology;
    std::time_t since = 0;
};

Label parse_label(std::string_view line);
std::string serialize(const Plan& plan);
NodePids parse_pids(std::string_view line);

/// The socket by which this user's kept lab of this topology is found.
std::string socket_name_for(const fs::path& topology);

/// The sockets of all this user's kept labs.
Strings kept_socket_names();

/// A connection to the keeper of a kept lab, or none. The keeper sends a line with the process ids and one
/// with a `Label`, and takes one request to destroy the lab, after which it hangs up.
process::Descriptor connect_to_keeper(const std::string& socket_name);

inline constexpr std::string_view keep_request = "keep\n", kept_answer = "kept\n",
                                  destroy_request = "destroy\n";

int keeper_main();

} // namespace netdryrun::runtime::netns
