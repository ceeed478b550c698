#include "probe.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <functional>

namespace netdryrun::probe {
namespace {

constexpr auto patience = 1500ms; // TCP repeats its first packet after a second.

/// Tries a port from several of its own at once. Routers hash those to different equal-cost paths.
class Attempts {
public:
    Attempts(const Origin& origin, const Endpoint& target, int type, std::size_t count) : target_(target) {
        while (sockets_.size() < count)
            sockets_.push_back(origin.open(target.family(), type | SOCK_NONBLOCK));
    }

    // Each gives 0 if one got through, or else the error that ended one.
    int connect_tcp() {
        for_each_open([&](const Socket& socket) {
            socket.reset_on_close();
            return ::connect(socket.get(), target_.raw(), target_.size()) < 0 && errno != EINPROGRESS
                       ? errno
                       : EAGAIN;
        });
        await(POLLOUT, patience, [](const Socket& socket) {
            int error = 0;
            socklen_t size = sizeof error;
            checked(getsockopt(socket.get(), SOL_SOCKET, SO_ERROR, &error, &size), "connect");
            return error == ECONNRESET || error == EPIPE ? 0 : error; // Those two follow a handshake.
        });
        return error_;
    }

    int exchange_udp(const std::string& token) {
        constexpr int tries = 3;
        const auto question = std::string(udp_question) + token, expected = std::string(udp_answer) + token;
        for_each_open([&](const Socket& socket) {
            return ::connect(socket.get(), target_.raw(), target_.size()) < 0 ? errno : EAGAIN;
        });
        for (int i = 0; i < tries && is_undecided(); ++i) {
            for_each_open([&](const Socket& socket) {
                return send(socket.get(), question.data(), question.size(), 0) < 0 ? errno : EAGAIN;
            });
            await(POLLIN, patience / tries, [&](const Socket& socket) {
                std::array<char, 128> answer{};
                const auto size = recv(socket.get(), answer.data(), answer.size(), 0);
                if (size < 0)
                    return errno;
                return std::string_view(answer.data(), static_cast<std::size_t>(size)) == expected ? 0
                                                                                                   : EAGAIN;
            });
        }
        return error_;
    }

private:
    using Step = std::function<int(const Socket&)>; // Gives 0, an error, or EAGAIN to go on.

    bool is_undecided() const { return error_ != 0 && std::ranges::any_of(sockets_, &Socket::is_open); }

    void take(const Step& step, Socket& socket) {
        const int error = step(socket);
        if (error == EAGAIN)
            return;
        error_ = error_ == 0 ? 0 : error;
        socket = Socket();
    }

    void for_each_open(const Step& step) {
        for (auto& socket : sockets_)
            if (socket.is_open())
                take(step, socket);
    }

    void await(short events, std::chrono::milliseconds length, const Step& step) {
        for (const auto deadline = Clock::now() + length; is_undecided() && Clock::now() < deadline;) {
            std::vector<pollfd> entries;
            for (const auto& socket : sockets_)
                entries.push_back({socket.get(), events, 0});
            poll_until(entries, deadline);
            for (std::size_t i = 0; i < entries.size(); ++i)
                if (entries[i].revents != 0)
                    take(step, sockets_[i]);
        }
    }

    const Endpoint& target_;
    std::vector<Socket> sockets_;
    int error_ = ETIMEDOUT;
};

} // namespace

std::string connect(Options& options) {
    const Origin origin(options);
    const Endpoint target(options["target"], options["port"]);
    const bool is_tcp = options["protocol"] == "tcp";
    Attempts attempts(origin, target, is_tcp ? SOCK_STREAM : SOCK_DGRAM, std::stoul(options["flows"]));
    if (const auto obstacle = origin.obstacle_to(target); !obstacle.empty())
        return Answer().with("no_route", obstacle).str();

    const int error = is_tcp ? attempts.connect_tcp() : attempts.exchange_udp(options["token"]);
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
