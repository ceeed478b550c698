#include "netdryrun/runtime/netns/clock/kernel_watch.hpp"

#include "netdryrun/base/text.hpp"
#include "netdryrun/runtime/netns/checked.hpp"
#include "netdryrun/runtime/netns/clock/control.hpp"

#include <sys/socket.h>
//
#include <fcntl.h>
#include <linux/if.h>
#include <linux/pkt_sched.h>
#include <linux/rtnetlink.h>
#include <sched.h>
#include <sys/epoll.h>

namespace netdryrun::runtime::netns::clock {
namespace {

using process::Descriptor;

std::string_view text_of(std::string_view value) {
    return value.substr(0, value.find('\0'));
}

void enter_network_of(const Descriptor& space) {
    checked(setns(space.get(), CLONE_NEWNET), "enter a node's network");
}

// The lab waits in real time for ARP and duplicate address detection, so their second between tries is cut.
void hurry(Netlink& tables, int interface) {
    struct [[gnu::packed]] Request {
        ndtmsg header;
        rtattr name_tag{16, NDTA_NAME};
        std::array<char, 12> name;
        rtattr settings_tag{36, NDTA_PARMS}, interface_tag{8, NDTPA_IFINDEX};
        int interface;
        rtattr retry_tag{12, NDTPA_RETRANS_TIME};
        std::uint64_t retry_ms = 10;
        rtattr proxy_tag{12, NDTPA_PROXY_DELAY};
        std::uint64_t proxy_ms = 0;
    };
    tables.request(RTM_SETNEIGHTBL,
                   bytes_of(Request{.header = {AF_INET}, .name = {"arp_cache"}, .interface = interface}));
    tables.request(RTM_SETNEIGHTBL,
                   bytes_of(Request{.header = {AF_INET6}, .name = {"ndisc_cache"}, .interface = interface}));
}

void refuse_kernel_protocols(const std::string& node, std::string_view attributes) {
    const auto about = attribute(attributes, IFLA_LINKINFO);
    const auto kind = text_of(attribute(about, IFLA_INFO_KIND));
    const bool has_stp =
        kind == "bridge" && read_as<int>(attribute(attribute(about, IFLA_INFO_DATA), IFLA_BR_STP_STATE)) != 0;
    if (has_stp || kind == "bond")
        throw Error("{}: {} {}, whose timers are the kernel's", node,
                    text_of(attribute(attributes, IFLA_IFNAME)),
                    has_stp ? "runs spanning tree" : "is a bond");
}

} // namespace

KernelWatch::Network::Network(std::string name)
    : node(std::move(name)), tables(NETLINK_ROUTE), sockets(NETLINK_SOCK_DIAG),
      interface_news(NETLINK_ROUTE, {RTNLGRP_LINK, RTNLGRP_IPV6_IFADDR, RTNLGRP_TC}),
      route_news(NETLINK_ROUTE, {RTNLGRP_IPV4_ROUTE, RTNLGRP_IPV6_ROUTE, RTNLGRP_IPV4_RULE, RTNLGRP_IPV6_RULE,
                                 RTNLGRP_IPV4_NETCONF, RTNLGRP_IPV6_NETCONF, RTNLGRP_NEXTHOP}) {}

KernelWatch::KernelWatch(const std::map<std::string, int>& nodes)
    : news_(checked(epoll_create1(EPOLL_CLOEXEC), "watch the kernel")),
      backlogs_(checked(open("/proc/self/net/softnet_stat", O_RDONLY | O_CLOEXEC), "watch the kernel")) {
    const Descriptor own(open("/proc/self/ns/net", O_RDONLY | O_CLOEXEC));
    networks_.reserve(nodes.size());
    for (const auto& [name, pid] : nodes) {
        enter_network_of(Descriptor(open(fmt::format("/proc/{}/ns/net", pid).c_str(), O_RDONLY | O_CLOEXEC)));
        auto& network = networks_.emplace_back(name);
        for (auto* source : {&network.interface_news, &network.route_news}) {
            epoll_event interest{EPOLLIN, {source}};
            checked(epoll_ctl(news_.get(), EPOLL_CTL_ADD, source->descriptor(), &interest),
                    "watch the kernel");
        }
        are_interfaces_settled(network);
    }
    enter_network_of(own);
}

Activity KernelWatch::activity() {
    hear_news();
    std::erase_if(unsettled_, [&](Network* network) {
        return are_interfaces_settled(*network) || real_now() > settled_by_;
    });
    if (!unsettled_.empty() || has_backlog() || std::ranges::count_if(networks_, is_resolving) > 0)
        return Activity::working;

    connections_.clear();
    for (auto& network : networks_)
        list_connections(network.sockets, connections_);
    const bool awaits_tcp = retransmissions_.are_awaited(connections_, real_now());
    const auto holds_packets = [](Network& network) { return network.has_shaper && is_shaping(network); };
    return awaits_tcp || std::ranges::any_of(networks_, holds_packets) ? Activity::on_real_time
                                                                       : Activity::idle;
}

void KernelWatch::suspect_change() {
    retransmissions_.note_change();
    for (auto& network : networks_)
        network.resolving_since.clear();
}

bool KernelWatch::has_shapers() const {
    return std::ranges::any_of(networks_, &Network::has_shaper);
}

void KernelWatch::hear_news() {
    // Longer than the kernel takes over a link or an address, unless it never will.
    constexpr Nanoseconds patience = 4 * second;
    for (epoll_event event{}; epoll_wait(news_.get(), &event, 1, 0) > 0;) {
        auto* const source = static_cast<Netlink*>(event.data.ptr);
        source->drain();
        has_changed_ = true;
        suspect_change();
        // The far end of a link hears of a change only later.
        if (std::ranges::any_of(networks_,
                                [&](const Network& each) { return source == &each.interface_news; })) {
            for (auto& network : networks_)
                unsettled_.insert(&network);
            settled_by_ = real_now() + patience;
        }
    }
}

// Packets that wait for a busy processor. The count is the whole machine's.
bool KernelWatch::has_backlog() const {
    constexpr std::size_t backlog_column = 11, column_width = 9;
    static std::array<char, 65536> table;
    const auto size = checked(pread(backlogs_.get(), table.data(), table.size(), 0), "watch the kernel");
    return std::ranges::any_of(lines({table.data(), static_cast<std::size_t>(size)}),
                               [](std::string_view row) {
                                   return row.size() > backlog_column * column_width &&
                                          !row.substr(backlog_column * column_width).starts_with("00000000");
                               });
}

bool KernelWatch::are_interfaces_settled(Network& network) {
    struct {
        ifinfomsg header{};
        rtattr tag{8, IFLA_EXT_MASK};
        std::uint32_t mask = RTEXT_FILTER_SKIP_STATS;
    } const brief_links;
    bool is_settled = true;
    std::set<int> all;
    auto& running = network.running = {};
    network.tables.dump<ifinfomsg>(RTM_GETLINK, brief_links, [&](const ifinfomsg& link, auto attributes) {
        refuse_kernel_protocols(network.node, attributes);
        all.insert(link.ifi_index);
        if ((link.ifi_flags & IFF_RUNNING) != 0)
            running.insert(link.ifi_index);
        // The carrier changes at once, and the state that daemons go by in a worker thread.
        is_settled &= ((link.ifi_flags & IFF_LOWER_UP) != 0) == running.contains(link.ifi_index);
    });
    for (const int interface : all)
        if (network.hurried_interfaces.insert(interface).second)
            hurry(network.tables, interface);

    network.tables.dump<ifaddrmsg>(RTM_GETADDR, ifaddrmsg{AF_INET6}, [&](const ifaddrmsg& address, auto) {
        is_settled &= (address.ifa_flags & (IFA_F_TENTATIVE | IFA_F_DADFAILED)) != IFA_F_TENTATIVE ||
                      !running.contains(static_cast<int>(address.ifa_index));
    });
    is_shaping(network);
    return is_settled;
}

// TCP answers each failure to find a neighbor with a new try, so one that stays silent is awaited only once.
bool KernelWatch::is_resolving(Network& network) {
    constexpr Nanoseconds all_tries = 100 * millisecond;
    const auto now = real_now();
    const auto known = std::exchange(network.resolving_since, {});
    network.tables.dump<ndmsg>(RTM_GETNEIGH, ndmsg{}, [&](const ndmsg& neighbor, auto attributes) {
        if ((neighbor.ndm_state & NUD_INCOMPLETE) == 0 || !network.running.contains(neighbor.ndm_ifindex))
            return;
        const Neighbor key{neighbor.ndm_ifindex, attribute(attributes, NDA_DST)};
        network.resolving_since[key] = known.contains(key) ? known.at(key) : now;
    });
    return std::ranges::any_of(network.resolving_since,
                               [&](const auto& entry) { return now - entry.second < all_tries; });
}

// Also notes whether the node has a queue that could.
bool KernelWatch::is_shaping(Network& network) {
    bool holds_packets = false;
    network.has_shaper = false;
    network.tables.dump<tcmsg>(RTM_GETQDISC, tcmsg{}, [&](const tcmsg& /*queue*/, auto attributes) {
        if (is_one_of(text_of(attribute(attributes, TCA_KIND)),
                      {"noqueue", "noop", "ingress", "clsact", "mq", "pfifo_fast", "fq_codel"}))
            return;
        network.has_shaper = true;
        holds_packets |= read_as<tc_stats>(attribute(attributes, TCA_STATS)).qlen > 0;
    });
    return holds_packets;
}

} // namespace netdryrun::runtime::netns::clock
