// Checks that aim at one port together share one listener: a process in the background, which lives as long
// as any of them holds it. With one each, a check would take another's for the user's, and lose it midway.
#include "probe.hpp"

#include <array>
#include <cstring>
#include <memory>

#include <fcntl.h>
#include <netinet/udp.h>
#include <poll.h>
#include <sys/un.h>

namespace netdryrun::probe {
namespace {

constexpr auto longest_hold = 120s; // Of a run that was killed.
constexpr std::string_view hold_request = "hold ", release_request = "release ";

std::string receive_text(const Socket& socket) {
    std::array<char, 512> text{};
    const auto size = recv(socket.get(), text.data(), text.size(), 0);
    return {text.data(), size < 0 ? 0 : static_cast<std::size_t>(size)};
}

bool has_tcp_listener(unsigned port) {
    constexpr unsigned listening = 10;
    for (const auto* table : {"/proc/self/net/tcp", "/proc/self/net/tcp6"}) {
        const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(table, "r"), std::fclose);
        for (std::array<char, 512> line{}; file && std::fgets(line.data(), line.size(), file.get());) {
            unsigned local = 0, state = 0;
            // NOLINTNEXTLINE(cert-err34-c): the kernel wrote these numbers.
            if (std::sscanf(line.data(), "%*d: %*[^:]:%x %*s %x", &local, &state) == 2 && local == port &&
                state == listening)
                return true;
        }
    }
    return false;
}

class Listener {
public:
    explicit Listener(Options& options)
        : is_tcp_(options["protocol"] == "tcp"), address_(options["target"]),
          service_(options["target"], options["port"]),
          port_(static_cast<unsigned>(std::stoi(options["port"]))) {}

    void serve(const Socket& control) {
        do {
            std::array<pollfd, 2> entries{{{control.get(), POLLIN, 0}, {witness_.get(), POLLIN, 0}}};
            if (poll(entries.data(), entries.size(), static_cast<int>(longest_hold / 1ms)) <= 0)
                return;
            answer_datagrams();
            if (entries[0].revents == 0)
                continue;
            const Socket caller(accept(control.get(), nullptr, nullptr));
            const auto answer = handle(receive_text(caller));
            if (holds_.empty())
                socket_ = Socket();
            send(caller.get(), answer.data(), answer.size(), MSG_NOSIGNAL);
        } while (!holds_.empty());
    }

private:
    std::string handle(const std::string& request) {
        const auto token = request.substr(request.find(' ') + 1);
        try {
            if (request.starts_with(hold_request)) {
                open_port();
                holds_[token] = false;
                return Answer().with_flag("by_netdryrun", socket_.is_open()).str();
            }
            const auto hold = holds_.extract(token);
            if (!hold || (is_tcp_ && !has_tcp_listener(port_)))
                return "the listener did not last";
            while (is_tcp_ && socket_.is_open() && drop_connection()) {
            }
            return Answer().with_flag("heard", hold.mapped()).str();
        } catch (const std::exception& error) {
            return error.what();
        }
    }

    // Unless a program of the user's has it.
    void open_port() {
        if (!is_tcp_ && !witness_.is_open()) {
            Socket witness(address_.family(), SOCK_RAW, IPPROTO_UDP);
            if (address_.is_v6())
                witness.set(IPPROTO_IPV6, IPV6_CHECKSUM, offsetof(udphdr, check));
            checked(bind(witness.get(), address_.raw(), address_.size()), "listen at " + address_.str());
            witness_ = std::move(witness);
        }
        if (socket_.is_open())
            return;
        Socket socket(service_.family(), (is_tcp_ ? SOCK_STREAM : SOCK_DGRAM) | SOCK_NONBLOCK);
        socket.set(SOL_SOCKET, SO_REUSEADDR, is_tcp_ ? 1 : 0);
        const int bound = bind(socket.get(), service_.raw(), service_.size());
        const int error = errno;
        if (bound < 0 && error == EADDRINUSE && (!is_tcp_ || has_tcp_listener(port_)))
            return;
        errno = error;
        checked(bound, "listen at " + address_.str());
        if (is_tcp_)
            checked(::listen(socket.get(), SOMAXCONN), "listen");
        socket_ = std::move(socket);
    }

    bool drop_connection() const {
        const Socket connection(accept(socket_.get(), nullptr, nullptr));
        connection.reset_on_close();
        return connection.is_open();
    }

    // A raw socket gets a copy of each datagram that the node's filter lets in, even if the port is another
    // program's. That one would hardly answer, and its silence must not look like a filter.
    void answer_datagrams() {
        Endpoint sender;
        for (std::string packet; witness_.is_open() && !(packet = receive_raw(witness_, sender)).empty();) {
            udphdr header{};
            packet.copy(reinterpret_cast<char*>(&header), sizeof header);
            packet.erase(0, sizeof header);
            if (ntohs(header.dest) != port_ || !packet.starts_with(udp_question))
                continue;
            const auto hold = holds_.find(packet.substr(udp_question.size()));
            if (hold == holds_.end())
                continue;
            hold->second = true;
            packet = std::string(udp_answer) + hold->first;
            std::swap(header.source, header.dest);
            header.len = htons(static_cast<std::uint16_t>(sizeof header + packet.size()));
            header.check = 0;
            packet.insert(0, reinterpret_cast<const char*>(&header), sizeof header);
            sendto(witness_.get(), packet.data(), packet.size(), 0, sender.raw(), sender.size());
        }
    }

    bool is_tcp_;
    Endpoint address_, service_;
    unsigned port_;
    Socket socket_, witness_;
    std::map<std::string, bool> holds_; // Whether a datagram has come, by token.
};

void start_listener(Options& options, const sockaddr* name, socklen_t size) {
    const Socket control(AF_UNIX, SOCK_SEQPACKET);
    if (bind(control.get(), name, size) < 0) // Another has just started one.
        return;
    checked(::listen(control.get(), SOMAXCONN), "start a listener");
    if (checked(fork(), "start a listener") > 0)
        return;
    setsid();
    // Whoever started it reads these to their end.
    const int nowhere = checked(open("/dev/null", O_WRONLY), "start a listener");
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
    Listener(options).serve(control);
    _exit(0);
}

std::string ask_listener(Options& options, std::string_view request) {
    // The name is abstract, and so belongs to the node's network namespace.
    sockaddr_un address{.sun_family = AF_UNIX};
    ("netdryrun " + options["protocol"] + " " + options["target"] + " " + options["port"])
        .copy(&address.sun_path[1], sizeof address.sun_path - 1);
    const auto* name = reinterpret_cast<const sockaddr*>(&address);
    const auto message = std::string(request) + options["token"];
    for (const auto deadline = Clock::now() + 10s; Clock::now() < deadline; usleep(1000)) {
        start_listener(options, name, sizeof address);
        const Socket control(AF_UNIX, SOCK_SEQPACKET);
        if (::connect(control.get(), name, sizeof address) < 0)
            continue;
        send(control.get(), message.data(), message.size(), MSG_NOSIGNAL);
        auto answer = receive_text(control);
        if (answer.starts_with('{'))
            return answer;
        if (!answer.empty()) // Else the listener was just ending.
            throw std::runtime_error(answer);
    }
    throw std::runtime_error("the listener does not answer");
}

} // namespace

std::string listen(Options& options) {
    return ask_listener(options, hold_request);
}

std::string release(Options& options) {
    return ask_listener(options, release_request);
}

} // namespace netdryrun::probe
