// Checks that aim at one port together share one listener: a process in the background, which lives as long
// as any of them holds it. With one each, a check would take another's for the user's, and lose it midway.
#include "probe.hpp"

#include <array>
#include <cstring>
#include <memory>

#include <netinet/udp.h>
#include <poll.h>

namespace netdryrun::probe {
namespace {

constexpr auto longest_hold = 120s; // Of a run that was killed.
constexpr std::string_view hold_request = "hold ", release_request = "release ";
constexpr auto did_not_last = "the listener did not last";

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

using Holds = std::map<std::string, bool>; // Whether a datagram has come, by token.

/// The port in one VRF.
class Port {
public:
    Port(Options& options, int vrf_device)
        : is_tcp_(options["protocol"] == "tcp"), address_(options["target"]),
          service_(options["target"], options["port"]),
          port_(static_cast<unsigned>(std::stoi(options["port"]))), vrf_device_(vrf_device) {}

    bool is_ours() const { return socket_.is_open(); }
    int witness() const { return witness_.get(); }

    // Unless a program of the user's has it.
    void open() {
        if (!is_tcp_ && !witness_.is_open()) {
            auto witness = make_socket(SOCK_RAW, IPPROTO_UDP);
            if (address_.is_v6())
                witness.set(IPPROTO_IPV6, IPV6_CHECKSUM, offsetof(udphdr, check));
            checked(bind(witness.get(), address_.raw(), address_.size()), "listen at " + address_.str());
            witness_ = std::move(witness);
        }
        if (socket_.is_open())
            return;
        auto socket = make_socket((is_tcp_ ? SOCK_STREAM : SOCK_DGRAM) | SOCK_NONBLOCK, 0);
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

    void end_attempt() const {
        if (is_tcp_ && !has_tcp_listener(port_))
            throw std::runtime_error(did_not_last);
        while (is_tcp_ && socket_.is_open() && drop_connection()) {
        }
    }

    // A raw socket gets a copy of each datagram that the node's filter lets in, even if the port is another
    // program's. That one would hardly answer, and its silence must not look like a filter.
    void answer_datagrams(Holds& holds) const {
        Endpoint sender;
        for (std::string packet; witness_.is_open() && !(packet = receive_raw(witness_, sender)).empty();) {
            udphdr header{};
            packet.copy(reinterpret_cast<char*>(&header), sizeof header);
            packet.erase(0, sizeof header);
            if (ntohs(header.dest) != port_ || !packet.starts_with(udp_question))
                continue;
            const auto hold = holds.find(packet.substr(udp_question.size()));
            if (hold == holds.end())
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

private:
    Socket make_socket(int type, int protocol) const {
        Socket socket(address_.family(), type, protocol);
        if (vrf_device_ != 0)
            socket.set(SOL_SOCKET, SO_BINDTOIFINDEX, vrf_device_);
        return socket;
    }

    bool drop_connection() const {
        const Socket connection(accept(socket_.get(), nullptr, nullptr));
        connection.reset_on_close();
        return connection.is_open();
    }

    bool is_tcp_;
    Endpoint address_, service_;
    unsigned port_;
    int vrf_device_;
    Socket socket_, witness_;
};

/// It listens in every VRF that has the address: a port that is closed in one would pass for a filter.
class Listener {
public:
    explicit Listener(Options& options) : options_(options) {}

    void serve(const Socket& control) {
        do {
            std::vector<pollfd> entries{{control.get(), POLLIN, 0}};
            for (const auto& [vrf, port] : ports_)
                entries.push_back({port.witness(), POLLIN, 0});
            if (poll(entries.data(), entries.size(), static_cast<int>(longest_hold / 1ms)) <= 0)
                return;
            for (const auto& [vrf, port] : ports_)
                port.answer_datagrams(holds_);
            if (entries[0].revents == 0)
                continue;
            const Socket caller(accept(control.get(), nullptr, nullptr));
            const auto answer = handle(receive_text(caller));
            if (holds_.empty())
                ports_.clear();
            send(caller.get(), answer.data(), answer.size(), MSG_NOSIGNAL);
        } while (!holds_.empty());
    }

private:
    std::string handle(const std::string& request) {
        const auto token = request.substr(request.find(' ') + 1);
        try {
            return request.starts_with(hold_request) ? hold(token) : release(token);
        } catch (const std::exception& error) {
            return error.what();
        }
    }

    std::string hold(const std::string& token) {
        bool is_ours = false;
        for (const int vrf : vrfs_with(Endpoint(options_["target"]))) {
            auto& port = ports_.try_emplace(vrf, options_, vrf).first->second;
            port.open();
            is_ours |= port.is_ours();
        }
        holds_[token] = false;
        return Answer().with_flag("by_netdryrun", is_ours).str();
    }

    std::string release(const std::string& token) {
        const auto held = holds_.extract(token);
        if (!held)
            return did_not_last;
        for (const auto& [vrf, port] : ports_)
            port.end_attempt();
        return Answer().with_flag("heard", held.mapped()).str();
    }

    Options& options_;
    std::map<int, Port> ports_;
    Holds holds_;
};

void start_listener(Options& options, const sockaddr* name, socklen_t size) {
    const Socket control(AF_UNIX, SOCK_SEQPACKET);
    if (bind(control.get(), name, size) < 0) // Another has just started one.
        return;
    checked(::listen(control.get(), SOMAXCONN), "start a listener");
    if (!go_into_background())
        return;
    Listener(options).serve(control);
    _exit(0);
}

std::string ask_listener(Options& options, std::string_view request) {
    const auto address =
        name_in_node("netdryrun " + options["protocol"] + " " + options["target"] + " " + options["port"]);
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
