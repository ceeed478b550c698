#pragma once

#include "netdryrun/runtime/netns/clock/connections.hpp"
#include "netdryrun/runtime/netns/clock/pace.hpp"

#include <set>
#include <string>

namespace netdryrun::runtime::netns::clock {

/// The kernel forwards the lab's packets, and stays on real time. This tells what it still has to do.
class KernelWatch {
public:
    /// `nodes` has a process of each. Throws Error.
    explicit KernelWatch(const std::map<std::string, int>& nodes);

    /// Throws Error if a node uses something of the kernel's that cannot follow the lab's time.
    Activity activity();

    /// Whether a link, an address or a route has changed since the last call, as far as `activity` has seen.
    bool take_change() { return std::exchange(has_changed_, false); }
    /// Something else may have changed where packets get through, such as a firewall rule.
    void suspect_change();

    /// Whether any packet may be held up by design.
    bool has_shapers() const;

private:
    using Neighbor = std::pair<int, std::string>; ///< An interface, and the bytes of an address.

    struct Network {
        explicit Network(std::string name);

        std::string node;
        Netlink tables, sockets, interface_news, route_news;
        std::set<int> hurried_interfaces, running;
        std::map<Neighbor, Nanoseconds> resolving_since;
        bool has_shaper = false;
    };

    void hear_news();
    bool has_backlog() const;
    static bool are_interfaces_settled(Network& network);
    static bool is_resolving(Network& network);
    static bool is_shaping(Network& network);

    std::vector<Network> networks_;
    process::Descriptor news_, backlogs_;
    std::set<Network*> unsettled_;
    Nanoseconds settled_by_ = 0;
    Retransmissions retransmissions_;
    std::vector<Connection> connections_;
    bool has_changed_ = false;
};

} // namespace netdryrun::runtime::netns::clock
