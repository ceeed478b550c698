// Returns the datagrams of other nodes' sweeps. A closed port's own answer would not do: the kernel limits
// the rate of those. Raw sockets leave the port to the user's programs.
#include "probe.hpp"

#include <algorithm>
#include <array>

#include <linux/filter.h>
#include <poll.h>

namespace netdryrun::probe {
namespace {

Socket open_echo(int family, std::uint16_t port) {
    Socket socket(family, SOCK_RAW | SOCK_NONBLOCK, IPPROTO_UDP);
    admit_only_datagrams(socket, family == AF_INET6, sweep_port, port);
    if (family == AF_INET6)
        socket.set(IPPROTO_IPV6, IPV6_RECVPKTINFO, 1);
    else
        socket.set(IPPROTO_IP, IP_PKTINFO, 1);
    return socket;
}

// From the address that it was sent to. Swapping both ends leaves the checksum right.
void return_datagram(const Socket& socket) {
    std::array<char, 256> packet{};
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(in6_pktinfo))> arrival{};
    Endpoint sender;
    iovec content{packet.data(), packet.size()};
    msghdr message{sender.raw(), sizeof(sockaddr_storage), &content, 1, arrival.data(), arrival.size()};
    const auto size = recvmsg(socket.get(), &message, 0);
    if (size <= 0)
        return;
    // The answer is routed like any other, and need not leave where the question came in.
    if (auto* info = &arrival[sizeof(cmsghdr)]; sender.is_v6())
        reinterpret_cast<in6_pktinfo*>(info)->ipi6_ifindex = 0;
    else
        reinterpret_cast<in_pktinfo*>(info)->ipi_ifindex = 0;
    const std::size_t ip_header = sender.is_v6() ? 0 : (static_cast<std::size_t>(packet[0]) & 0xfU) * 4;
    auto* ports = &packet[ip_header];
    std::swap_ranges(ports, ports + 2, ports + 2);
    content = {ports, static_cast<std::size_t>(size) - ip_header};
    sendmsg(socket.get(), &message, 0);
}

} // namespace

void admit_only_datagrams(const Socket& socket, bool is_v6, std::uint16_t from_port, std::uint16_t to_port) {
    // Only in IPv4 does a raw socket's filter see the IP header.
    const std::uint16_t skip_ip_header = is_v6 ? BPF_LDX | BPF_IMM : BPF_LDX | BPF_B | BPF_MSH;
    std::array<sock_filter, 5> steps{{
        BPF_STMT(skip_ip_header, 0),
        BPF_STMT(BPF_LD | BPF_IND, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ, std::uint32_t{from_port} << 16U | to_port, 0, 1),
        BPF_STMT(BPF_RET, UINT16_MAX),
        BPF_STMT(BPF_RET, 0),
    }};
    const sock_fprog filter{steps.size(), steps.data()};
    checked(setsockopt(socket.get(), SOL_SOCKET, SO_ATTACH_FILTER, &filter, sizeof filter),
            "set up a socket");
}

std::string echo(Options& options) {
    const auto port = static_cast<std::uint16_t>(std::stoi(options["udp"]));
    const Socket claim(AF_UNIX, SOCK_DGRAM);
    if (const auto name = name_in_node("netdryrun echo");
        bind(claim.get(), reinterpret_cast<const sockaddr*>(&name), sizeof name) < 0) // One runs already.
        return Answer().str();
    std::vector<Socket> sockets;
    std::vector<pollfd> entries;
    for (const int family : {AF_INET, AF_INET6})
        if (Socket(socket(family, SOCK_DGRAM, 0)).is_open())
            entries.push_back({sockets.emplace_back(open_echo(family, port)).get(), POLLIN, 0});
    if (!go_into_background())
        return Answer().str();
    while (poll(entries.data(), entries.size(), -1) > 0)
        for (std::size_t i = 0; i < sockets.size(); ++i)
            if (entries[i].revents != 0)
                return_datagram(sockets[i]);
    _exit(0);
}

} // namespace netdryrun::probe
