// Sockets' time limits and time stamps.
#include "preload.hpp"

#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

using namespace netdryrun::runtime::netns::clock;

namespace {

std::atomic<bool> sets_receive_limits; // Few programs do, and the others need not ask for each packet.

Nanoseconds receive_limit_of(int socket) {
    timeval limit{};
    socklen_t size = sizeof limit;
    return getsockopt(socket, SOL_SOCKET, SO_RCVTIMEO, &limit, &size) == 0 ? nanoseconds(limit) : 0;
}

// `receive()` is one of the C library's calls, with its arguments bound.
template <class Receive>
auto within_receive_limit(int socket, int flags, const Receive& receive) {
    const bool may_wait =
        sets_receive_limits && (flags & (MSG_DONTWAIT | MSG_ERRQUEUE)) == 0 && is_time_kept();
    const auto limit = may_wait ? receive_limit_of(socket) : 0;
    if (limit == 0 || (fcntl(socket, F_GETFL) & O_NONBLOCK) != 0)
        return receive();
    const Wait wait(now() + limit);
    auto result = receive();
    while (result < 0 && errno == EAGAIN && !wait.is_over()) // The kernel's limit, in real time.
        result = receive();
    if (result < 0 && errno == EINTR && wait.is_over())
        errno = EAGAIN;
    return result;
}

// While the time stands, a packet is read at the moment that it came.
Nanoseconds in_lab_time(Nanoseconds stamp) {
    const auto age = is_time_kept() ? 0 : real_time(CLOCK_REALTIME) - stamp;
    return now() + offset_of(CLOCK_REALTIME) - age;
}

void correct_time_stamps(msghdr& message) {
    // Not CMSG_NXTHDR, which calls a function of glibc's.
    auto* const control = static_cast<char*>(message.msg_control);
    for (std::size_t at = 0; control && at + sizeof(cmsghdr) <= message.msg_controllen;) {
        auto* const header = reinterpret_cast<cmsghdr*>(control + at);
        const bool has_time =
            header->cmsg_level == SOL_SOCKET && header->cmsg_len == CMSG_LEN(sizeof(timeval));
        if (has_time && header->cmsg_type == SCM_TIMESTAMP) {
            auto& stamp = *reinterpret_cast<timeval*>(CMSG_DATA(header));
            stamp = to_timeval(in_lab_time(nanoseconds(stamp)));
        } else if (has_time && header->cmsg_type == SCM_TIMESTAMPNS) {
            auto& stamp = *reinterpret_cast<timespec*>(CMSG_DATA(header));
            stamp = to_timespec(in_lab_time(nanoseconds(stamp)));
        }
        at += CMSG_ALIGN(std::max(header->cmsg_len, sizeof(cmsghdr)));
    }
}

} // namespace

// A small write would wait for the peer's delayed ACK, which takes real time and no lab time.
REPLACEMENT int socket(int family, int type, int protocol) noexcept {
    const int made = ORIGINAL(socket)(family, type, protocol);
    const bool is_tcp =
        (family == AF_INET || family == AF_INET6) && (type & ~(SOCK_CLOEXEC | SOCK_NONBLOCK)) == SOCK_STREAM;
    if (const int on = 1; made >= 0 && is_tcp && is_time_kept())
        setsockopt(made, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    return made;
}

REPLACEMENT int setsockopt(int socket, int level, int option, const void* value, socklen_t size) noexcept {
    if (level == SOL_SOCKET && option == SO_RCVTIMEO)
        sets_receive_limits = true;
    return ORIGINAL(setsockopt)(socket, level, option, value, size);
}

REPLACEMENT ssize_t recvmsg(int socket, msghdr* message, int flags) {
    const auto size =
        within_receive_limit(socket, flags, [&] { return ORIGINAL(recvmsg)(socket, message, flags); });
    if (size >= 0)
        correct_time_stamps(*message);
    return size;
}

REPLACEMENT ssize_t recvfrom(int socket, void* buffer, size_t size, int flags, sockaddr* sender,
                             socklen_t* sender_size) {
    return within_receive_limit(
        socket, flags, [&] { return ORIGINAL(recvfrom)(socket, buffer, size, flags, sender, sender_size); });
}

REPLACEMENT ssize_t recv(int socket, void* buffer, size_t size, int flags) {
    return recvfrom(socket, buffer, size, flags, nullptr, nullptr);
}

REPLACEMENT int accept4(int socket, sockaddr* peer, socklen_t* peer_size, int flags) {
    return within_receive_limit(socket, 0, [&] { return ORIGINAL(accept4)(socket, peer, peer_size, flags); });
}

REPLACEMENT int accept(int socket, sockaddr* peer, socklen_t* peer_size) {
    return accept4(socket, peer, peer_size, 0);
}

REPLACEMENT ssize_t read(int descriptor, void* buffer, size_t size) {
    return within_receive_limit(descriptor, 0, [&] { return ORIGINAL(read)(descriptor, buffer, size); });
}
