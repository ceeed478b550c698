#include "probe.hpp"

#include <array>
#include <cstring>

#include <poll.h>

namespace netdryrun::probe {
namespace {

constexpr auto patience = 1500ms; // TCP repeats its first packet after a second.

// Each gives 0, or the error that ended the attempt.
int connect_tcp(const Socket& socket, const Endpoint& target) {
    socket.reset_on_close();
    if (::connect(socket.get(), target.raw(), target.size()) < 0 && errno != EINPROGRESS)
        return errno;
    if (!socket.await(POLLOUT, Clock::now() + patience))
        return ETIMEDOUT;
    int error = 0;
    socklen_t size = sizeof error;
    checked(getsockopt(socket.get(), SOL_SOCKET, SO_ERROR, &error, &size), "connect");
    return error == ECONNRESET || error == EPIPE ? 0 : error; // Those two follow a handshake.
}

int exchange_udp(const Socket& socket, const Endpoint& target, const std::string& token) {
    constexpr int tries = 3;
    const auto question = std::string(udp_question) + token, expected = std::string(udp_answer) + token;
    if (::connect(socket.get(), target.raw(), target.size()) < 0)
        return errno;
    for (int i = 0; i < tries; ++i) {
        if (send(socket.get(), question.data(), question.size(), 0) < 0)
            return errno;
        for (const auto deadline = Clock::now() + patience / tries; socket.await(POLLIN, deadline);) {
            std::array<char, 128> answer{};
            const auto size = recv(socket.get(), answer.data(), answer.size(), 0);
            if (size < 0 && errno != EAGAIN)
                return errno;
            if (size > 0 && std::string_view(answer.data(), static_cast<std::size_t>(size)) == expected)
                return 0;
        }
    }
    return ETIMEDOUT;
}

} // namespace

std::string connect(Options& options) {
    const Origin origin(options);
    const Endpoint target(options["target"], options["port"]);
    const bool is_tcp = options["protocol"] == "tcp";
    const auto socket = origin.open(target.family(), (is_tcp ? SOCK_STREAM : SOCK_DGRAM) | SOCK_NONBLOCK);
    if (const auto obstacle = origin.obstacle_to(target); !obstacle.empty())
        return Answer().with("no_route", obstacle).str();

    const int error = is_tcp ? connect_tcp(socket, target) : exchange_udp(socket, target, options["token"]);
    if (error == 0)
        return Answer().with_flag("connected", true).str();
    // Any other error is this node's trouble, and says nothing about the network.
    for (const int networks :
         {ETIMEDOUT, ECONNREFUSED, EHOSTUNREACH, ENETUNREACH, EACCES, EPERM, ENOPROTOOPT})
        if (error == networks)
            return Answer().with_flag("connected", false).with("error", std::strerror(error)).str();
    throw std::runtime_error(std::string("cannot connect: ") + std::strerror(error));
}

} // namespace netdryrun::probe
