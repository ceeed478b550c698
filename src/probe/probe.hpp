#pragma once

#include <array>
#include <chrono>
#include <cstring>
#include <map>
#include <set>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include <netinet/in.h>
#include <netinet/ip_icmp.h>
#include <netinet/udp.h>
#include <poll.h>
#include <sys/un.h>
#include <unistd.h>

/// A small program that netdryrun copies into a node, for what the node's own tools may not be able to do.
///
///     netdryrun-probe VERB KEY=VALUE...
///
/// It prints one JSON object. If it cannot do what it was asked, it says why on standard error and fails.
namespace netdryrun::probe {

using Options = std::map<std::string, std::string>;
using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

/// `result`, unless it is negative. Then this throws, with `errno`'s text.
int checked(long result, const std::string& what);

class Socket {
public:
    Socket() = default;
    explicit Socket(int number) : number_(number) {}
    Socket(int family, int type, int protocol = 0);
    Socket(Socket&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    Socket& operator=(Socket&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~Socket() {
        if (number_ >= 0)
            close(number_);
    }

    int get() const { return number_; }
    bool is_open() const { return number_ >= 0; }
    void set(int level, int option, int value) const;
    /// Closing it then leaves nothing behind that would keep the port taken.
    void reset_on_close() const;
    /// False if the deadline comes first.
    bool await(short events, Clock::time_point deadline) const;

private:
    int number_ = -1;
};

/// Whether any is ready. It looks once even if the deadline has passed.
bool poll_until(std::span<pollfd> entries, Clock::time_point deadline);

/// An address and a port.
class Endpoint {
public:
    Endpoint() = default;
    explicit Endpoint(const std::string& address, const std::string& port = "0");
    Endpoint(int family, std::string_view address_bytes);

    int family() const { return storage_.ss_family; }
    bool is_v6() const { return family() == AF_INET6; }
    std::string_view bytes() const;
    std::string str() const;
    sockaddr* raw() { return reinterpret_cast<sockaddr*>(&storage_); }
    const sockaddr* raw() const { return reinterpret_cast<const sockaddr*>(&storage_); }
    socklen_t size() const { return is_v6() ? sizeof(sockaddr_in6) : sizeof(sockaddr_in); }

private:
    sockaddr_storage storage_{};
};

/// The next packet on a raw socket, less its IP header. Empty if there is none.
std::string receive_raw(const Socket& socket, Endpoint& sender);

/// All zero if the packet ends too soon.
template <class Header>
Header header_at(std::string_view packet, std::size_t offset) {
    Header header{};
    if (packet.size() >= offset + sizeof header)
        std::memcpy(&header, &packet[offset], sizeof header);
    return header;
}

/// Padded to `size`.
template <class Header>
std::string packet_of(const Header& header, std::size_t size = sizeof(Header)) {
    std::string packet(size, 'n');
    std::memcpy(packet.data(), &header, sizeof header);
    return packet;
}

/// In network byte order.
std::uint16_t internet_checksum(std::string_view bytes);

/// Its packets then leave whole or not at all, whatever path MTU the node has learned.
void forbid_fragments(const Socket& socket, bool is_v6);

/// An abstract name for a socket, which belongs to the node's network namespace.
sockaddr_un name_in_node(const std::string& name);

/// Forks. True in the child, which has let go of whoever started the probe.
bool go_into_background();

/// What a sweep's segments and datagrams come from. NAT can change that, so they also have a mark: a segment
/// as its window.
inline constexpr std::uint16_t sweep_port = 61443, sweep_mark = 0xd7d7;

/// The size of the whole IP packet of a flow's first ping.
inline constexpr std::size_t small_ping = 100;

struct SweepPing {
    icmphdr header;
    std::uint32_t syn; ///< The sequence number of its flow's SYN, as that has it.
};

struct SweepDatagram {
    udphdr header;
    std::uint16_t mark, sweep, flow;
    std::array<char, sizeof(in6_addr)> target; ///< Where it was sent, whatever NAT makes of that.
};

/// For a raw ICMP socket.
void admit_only_type(const Socket& socket, bool is_v6, std::uint8_t type);
/// For a raw UDP or TCP socket, by where packets go to.
void admit_only_port(const Socket& socket, bool is_v6, std::uint16_t port);

/// Builds a JSON object.
class Answer {
public:
    Answer& with(const char* key, std::string_view text);
    Answer& with(const char* key, long number) { return with_json(key, std::to_string(number)); }
    Answer& with_flag(const char* key, bool flag) { return with_json(key, flag ? "true" : "false"); }
    Answer& with(const char* key, const std::vector<Answer>& list);
    std::string str() const { return "{" + members_ + "}\n"; }

private:
    Answer& with_json(const char* key, const std::string& json);

    std::string members_;
};

/// Whether `error` is how the kernel says that it has no route, or one that drops packets.
bool means_no_route(int error);

/// Moves this process into a network namespace that `ip netns` knows. False if there is none of that name.
bool enter_namespace(const std::string& name);

/// The VRF devices in which the address is, with 0 for the default VRF. That is also for one that is in none.
std::set<int> vrfs_with(const Endpoint& address);

/// Where packets start: what the options `vrf`, `source` and `avoid` say.
class Origin {
public:
    explicit Origin(Options& options);

    Socket open(int family, int type, int protocol = 0) const;
    /// Why nothing may or can be sent to the target. Empty if it can.
    std::string obstacle_to(const Endpoint& target) const;

    std::string source;
    int vrf_device = 0;
    int avoided_device = 0; ///< The management interface, by which nothing may leave.
};

std::string ping(Options& options);
std::string connect(Options& options);
std::string listen(Options& options);
std::string release(Options& options);
std::string route(Options& options);
std::string sweep(Options& options);
std::string echo(Options& options);

// What a UDP `connect` sends before its token, and what the listener answers before it.
inline constexpr std::string_view udp_question = "netdryrun asks ", udp_answer = "netdryrun heard ";

} // namespace netdryrun::probe
