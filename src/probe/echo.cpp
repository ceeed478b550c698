// Answers other nodes' sweeps. A closed port's own answer would not do: a filter can forge it, and the kernel
// limits its rate. Raw sockets leave the ports to the user's programs.
#include "probe.hpp"

#include <algorithm>

#include <linux/filter.h>
#include <netinet/icmp6.h>
#include <netinet/tcp.h>

namespace netdryrun::probe {
namespace {

/// A packet that has come in on a raw socket.
class Arrival {
public:
    explicit Arrival(const Socket& socket) {
        std::array<char, 256> buffer{};
        iovec content{buffer.data(), buffer.size()};
        msghdr message{sender_.raw(), sizeof(sockaddr_storage), &content, 1, info_.data(), info_.size()};
        const auto size = recvmsg(socket.get(), &message, 0);
        if (size <= 0)
            return;
        info_size_ = message.msg_controllen;
        packet.assign(buffer.data(), static_cast<std::size_t>(size));
        packet.erase(0, is_v6() ? 0 : (static_cast<std::size_t>(packet[0]) & 0xfU) * 4);
    }

    bool is_v6() const { return sender_.is_v6(); }

    std::string_view destination() const {
        return is_v6() ? std::string_view(&info_[sizeof(cmsghdr)], sizeof(in6_addr))
                       : std::string_view(&info_[sizeof(cmsghdr) + offsetof(in_pktinfo, ipi_addr)],
                                          sizeof(in_addr));
    }

    // From the address that it was sent to. The answer is routed like any other, and need not leave where
    // the question came in.
    void answer(const Socket& socket, std::string reply) {
        if (auto* info = &info_[sizeof(cmsghdr)]; is_v6())
            reinterpret_cast<in6_pktinfo*>(info)->ipi6_ifindex = 0;
        else
            reinterpret_cast<in_pktinfo*>(info)->ipi_ifindex = 0;
        iovec content{reply.data(), reply.size()};
        const msghdr message{sender_.raw(), sender_.size(), &content, 1, info_.data(), info_size_};
        sendmsg(socket.get(), &message, 0);
    }

    std::string packet; ///< Less its IP header.

private:
    Endpoint sender_;
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(in6_pktinfo))> info_{};
    std::size_t info_size_ = 0;
};

void attach_filter(const Socket& socket, std::span<sock_filter> steps) {
    const sock_fprog filter{static_cast<std::uint16_t>(steps.size()), steps.data()};
    checked(setsockopt(socket.get(), SOL_SOCKET, SO_ATTACH_FILTER, &filter, sizeof filter),
            "set up a socket");
}

// A few large pings would fill its buffer.
void admit_only_small(const Socket& socket) {
    std::array<sock_filter, 4> steps{{
        BPF_STMT(BPF_LD | BPF_LEN, 0),
        BPF_JUMP(BPF_JMP | BPF_JGT, small_ping, 1, 0),
        BPF_STMT(BPF_RET, UINT16_MAX),
        BPF_STMT(BPF_RET, 0),
    }};
    attach_filter(socket, steps);
}

Socket open_watch(int family, int protocol) {
    Socket socket(family, SOCK_RAW | SOCK_NONBLOCK, protocol);
    if (family == AF_INET6)
        socket.set(IPPROTO_IPV6, IPV6_RECVPKTINFO, 1);
    else
        socket.set(IPPROTO_IP, IP_PKTINFO, 1);
    return socket;
}

/// For one address family.
struct Echo {
    Echo(int family, Options& options)
        : udp(open_watch(family, IPPROTO_UDP)), tcp(open_watch(family, IPPROTO_TCP)),
          icmp(open_watch(family, family == AF_INET6 ? int{IPPROTO_ICMPV6} : IPPROTO_ICMP)) {
        const bool is_v6 = family == AF_INET6;
        admit_only_port(udp, is_v6, static_cast<std::uint16_t>(std::stoi(options["udp"])));
        admit_only_port(tcp, is_v6, static_cast<std::uint16_t>(std::stoi(options["tcp"])));
        admit_only_type(icmp, is_v6, is_v6 ? ICMP6_ECHO_REQUEST : ICMP_ECHO);
        admit_only_small(icmp);
    }

    // Swapping both ends leaves the checksum right.
    void return_datagram() const {
        Arrival arrival(udp);
        auto datagram = header_at<SweepDatagram>(arrival.packet, 0);
        if (datagram.mark != sweep_mark ||
            !std::ranges::equal(arrival.destination(),
                                std::span(datagram.target).first(arrival.destination().size())))
            return;
        std::swap(datagram.header.uh_sport, datagram.header.uh_dport);
        arrival.answer(udp, packet_of(datagram));
    }

    void note_syns() {
        Endpoint sender;
        for (std::string packet; !(packet = receive_raw(tcp, sender)).empty();)
            if (const auto syn = header_at<tcphdr>(packet, 0);
                syn.th_flags == TH_SYN && syn.th_win == sweep_mark)
                syns.insert(syn.th_seq);
    }

    // By a second, empty reply to a ping. A segment of our own would not pass a stateful filter.
    void report_syn() {
        Arrival arrival(icmp);
        note_syns();
        auto [reply, syn] = header_at<SweepPing>(arrival.packet, 0);
        if (reply.type != (arrival.is_v6() ? ICMP6_ECHO_REQUEST : ICMP_ECHO) || syns.erase(syn) == 0)
            return;
        reply.type = arrival.is_v6() ? ICMP6_ECHO_REPLY : ICMP_ECHOREPLY;
        reply.checksum = 0;
        reply.checksum = internet_checksum(packet_of(reply));
        arrival.answer(icmp, packet_of(reply));
    }

    Socket udp, tcp, icmp;
    std::set<std::uint32_t> syns; ///< Those that are yet to be reported.
};

} // namespace

void admit_only_type(const Socket& socket, bool is_v6, std::uint8_t type) {
    constexpr int icmp_filter = 1; // Its header cannot be used beside those of the C library.
    if (!is_v6)
        return socket.set(SOL_RAW, icmp_filter, static_cast<int>(~(1U << type)));
    icmp6_filter filter{};
    ICMP6_FILTER_SETBLOCKALL(&filter);
    ICMP6_FILTER_SETPASS(type, &filter);
    checked(setsockopt(socket.get(), IPPROTO_ICMPV6, ICMP6_FILTER, &filter, sizeof filter),
            "set up a socket");
}

void admit_only_port(const Socket& socket, bool is_v6, std::uint16_t port) {
    // Only in IPv4 does a raw socket's filter see the IP header.
    const std::uint16_t skip_ip_header = is_v6 ? BPF_LDX | BPF_IMM : BPF_LDX | BPF_B | BPF_MSH;
    std::array<sock_filter, 5> steps{{
        BPF_STMT(skip_ip_header, 0),
        BPF_STMT(BPF_LD | BPF_H | BPF_IND, offsetof(udphdr, uh_dport)),
        BPF_JUMP(BPF_JMP | BPF_JEQ, port, 0, 1),
        BPF_STMT(BPF_RET, UINT16_MAX),
        BPF_STMT(BPF_RET, 0),
    }};
    attach_filter(socket, steps);
}

std::string echo(Options& options) {
    const Socket claim(AF_UNIX, SOCK_DGRAM);
    if (const auto name = name_in_node("netdryrun echo");
        bind(claim.get(), reinterpret_cast<const sockaddr*>(&name), sizeof name) < 0) // One runs already.
        return Answer().str();
    std::vector<Echo> echoes;
    std::vector<pollfd> entries;
    for (const int family : {AF_INET, AF_INET6}) {
        if (!Socket(socket(family, SOCK_DGRAM, 0)).is_open())
            continue;
        const auto& added = echoes.emplace_back(family, options);
        entries.insert(entries.end(), {{added.udp.get(), POLLIN, 0}, {added.icmp.get(), POLLIN, 0}});
    }
    if (!go_into_background())
        return Answer().str();
    while (poll(entries.data(), entries.size(), -1) > 0) {
        for (auto& each : echoes) {
            each.return_datagram();
            each.report_syn();
        }
    }
    _exit(0);
}

} // namespace netdryrun::probe
