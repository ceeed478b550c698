#include "netdryrun/runtime/netns/clock/netlink.hpp"

#include "netdryrun/runtime/netns/checked.hpp"

#include <array>

#include <linux/netlink.h>
#include <sys/socket.h>

namespace netdryrun::runtime::netns::clock {
namespace {

// Messages and attributes both start on multiples of four.
std::string_view after(std::string_view bytes, std::size_t length) {
    return bytes.substr(std::min<std::size_t>(NLMSG_ALIGN(length), bytes.size()));
}

} // namespace

std::string_view attribute(std::string_view attributes, unsigned type) {
    for (;;) {
        const auto header = read_as<nlattr>(attributes);
        if (header.nla_len < sizeof header)
            return {};
        if ((header.nla_type & NLA_TYPE_MASK) == type)
            return after(attributes.substr(0, header.nla_len), sizeof header);
        attributes = after(attributes, header.nla_len);
    }
}

Netlink::Netlink(int protocol, std::initializer_list<int> groups)
    : socket_(checked(socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC, protocol), "make a netlink socket")) {
    const sockaddr_nl address{.nl_family = AF_NETLINK};
    checked(bind(descriptor(), reinterpret_cast<const sockaddr*>(&address), sizeof address),
            "bind a netlink socket");
    for (const int group : groups)
        checked(setsockopt(descriptor(), SOL_NETLINK, NETLINK_ADD_MEMBERSHIP, &group, sizeof group),
                "listen to the kernel");
    // That one has come is all that matters.
    if (const int least = 0; groups.size() > 0)
        setsockopt(descriptor(), SOL_SOCKET, SO_RCVBUF, &least, sizeof least);
}

void Netlink::send(std::uint16_t type, std::uint16_t flags, std::string_view message) {
    const nlmsghdr header{static_cast<std::uint32_t>(sizeof(nlmsghdr) + message.size()), type, flags};
    const auto whole = std::string(bytes_of(header)).append(message);
    checked(::send(descriptor(), whole.data(), whole.size(), 0), "ask the kernel");
}

void Netlink::request(std::uint16_t type, std::string_view message) {
    send(type, NLM_F_REQUEST, message);
    drain();
}

void Netlink::drain() {
    while (recv(descriptor(), nullptr, 0, MSG_DONTWAIT | MSG_TRUNC) > 0 || errno == ENOBUFS)
        errno = 0;
}

void Netlink::dump_bytes(std::uint16_t type, std::string_view request,
                         const std::function<void(std::string_view)>& each) {
    static std::array<char, 32768> block; // The most that the kernel sends at once.
    send(type, NLM_F_REQUEST | NLM_F_DUMP, request);
    for (;;) {
        const auto size = checked(recv(descriptor(), block.data(), block.size(), 0), "hear the kernel");
        for (std::string_view rest(block.data(), static_cast<std::size_t>(size)); !rest.empty();) {
            const auto header = read_as<nlmsghdr>(rest);
            const auto body = after(rest.substr(0, header.nlmsg_len), sizeof header);
            if (header.nlmsg_type == NLMSG_DONE || header.nlmsg_type == NLMSG_ERROR) {
                errno = -read_as<int>(body);
                checked(-errno, "read the kernel's tables");
                return;
            }
            each(body);
            rest = after(rest, std::max<std::size_t>(header.nlmsg_len, sizeof header));
        }
    }
}

} // namespace netdryrun::runtime::netns::clock
