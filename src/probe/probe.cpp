#include "probe.hpp"

#include <array>
#include <cstring>

#include <arpa/inet.h>
#include <fcntl.h>
#include <sched.h>

namespace netdryrun::probe {

int checked(long result, const std::string& what) {
    if (result < 0)
        throw std::runtime_error("cannot " + what + ": " + std::strerror(errno));
    return static_cast<int>(result);
}

Socket::Socket(int family, int type, int protocol)
    : number_(checked(socket(family, type, protocol), "open a socket")) {}

void Socket::set(int level, int option, int value) const {
    checked(setsockopt(number_, level, option, &value, sizeof value), "set up a socket");
}

void Socket::reset_on_close() const {
    const linger not_at_all{.l_onoff = 1, .l_linger = 0};
    setsockopt(number_, SOL_SOCKET, SO_LINGER, &not_at_all, sizeof not_at_all);
}

bool Socket::await(short events, Clock::time_point deadline) const {
    pollfd entry{number_, events, 0};
    return Clock::now() < deadline && poll_until({&entry, 1}, deadline);
}

bool poll_until(std::span<pollfd> entries, Clock::time_point deadline) {
    const auto left = std::max(std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now()), 0ms);
    return checked(poll(entries.data(), entries.size(), static_cast<int>(left.count())), "wait") > 0;
}

Endpoint::Endpoint(const std::string& address, const std::string& port) {
    const int family = address.find(':') == std::string::npos ? AF_INET : AF_INET6;
    std::array<char, sizeof(in6_addr)> bytes{};
    if (inet_pton(family, address.c_str(), bytes.data()) != 1)
        throw std::runtime_error("'" + address + "' is no address");
    *this = Endpoint(family, {bytes.data(), bytes.size()});
    // Both families have their port in the same place.
    reinterpret_cast<sockaddr_in&>(storage_).sin_port = htons(static_cast<std::uint16_t>(std::stoi(port)));
}

Endpoint::Endpoint(int family, std::string_view address_bytes) {
    storage_.ss_family = static_cast<sa_family_t>(family);
    address_bytes.copy(const_cast<char*>(bytes().data()), bytes().size());
}

std::string_view Endpoint::bytes() const {
    const auto* start = reinterpret_cast<const char*>(&storage_);
    return is_v6() ? std::string_view(start + offsetof(sockaddr_in6, sin6_addr), sizeof(in6_addr))
                   : std::string_view(start + offsetof(sockaddr_in, sin_addr), sizeof(in_addr));
}

std::string Endpoint::str() const {
    std::array<char, INET6_ADDRSTRLEN> text{};
    return inet_ntop(family(), bytes().data(), text.data(), text.size()) ? text.data() : "";
}

std::string receive_raw(const Socket& socket, Endpoint& sender) {
    static std::array<char, UINT16_MAX> buffer;
    socklen_t room = sizeof(sockaddr_storage);
    const auto size = recvfrom(socket.get(), buffer.data(), buffer.size(), MSG_DONTWAIT, sender.raw(), &room);
    std::string packet(buffer.data(), size < 0 ? 0 : static_cast<std::size_t>(size));
    if (!packet.empty() && !sender.is_v6())
        packet.erase(0, (static_cast<std::size_t>(packet[0]) & 0xfU) * 4);
    return packet;
}

std::uint16_t internet_checksum(std::string_view bytes) {
    std::uint32_t sum = 0;
    for (std::size_t i = 0; i < bytes.size(); ++i)
        sum += std::uint32_t{static_cast<unsigned char>(bytes[i])} << (i % 2 == 0 ? 8U : 0U);
    while (sum > UINT16_MAX)
        sum = (sum >> 16U) + (sum & UINT16_MAX);
    return htons(static_cast<std::uint16_t>(~sum));
}

void forbid_fragments(const Socket& socket, bool is_v6) {
    if (is_v6) {
        socket.set(IPPROTO_IPV6, IPV6_MTU_DISCOVER, IPV6_PMTUDISC_PROBE);
        socket.set(IPPROTO_IPV6, IPV6_DONTFRAG, 1);
    } else {
        socket.set(IPPROTO_IP, IP_MTU_DISCOVER, IP_PMTUDISC_PROBE);
    }
}

sockaddr_un name_in_node(const std::string& name) {
    sockaddr_un address{.sun_family = AF_UNIX};
    name.copy(&address.sun_path[1], sizeof address.sun_path - 1);
    return address;
}

bool go_into_background() {
    if (checked(fork(), "start a listener") > 0)
        return false;
    setsid();
    // Whoever started it reads these to their end.
    const int nowhere = checked(open("/dev/null", O_WRONLY), "start a listener");
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
    return true;
}

Answer& Answer::with(const char* key, std::string_view text) {
    std::string json = "\"";
    for (const char c : text)
        json += c < ' ' || c == '"' || c == '\\' ? '?' : c;
    return with_json(key, json + '"');
}

Answer& Answer::with(const char* key, const std::vector<Answer>& list) {
    std::string json;
    for (const auto& item : list)
        json += (json.empty() ? "{" : ", {") + item.members_ + "}";
    return with_json(key, "[" + json + "]");
}

Answer& Answer::with_json(const char* key, const std::string& json) {
    members_ += std::string(members_.empty() ? "\"" : ", \"") + key + "\": " + json;
    return *this;
}

bool means_no_route(int error) {
    return error == ENETUNREACH || error == EHOSTUNREACH || error == EINVAL || error == EACCES;
}

bool enter_namespace(const std::string& name) {
    const Socket file(open(("/run/netns/" + name).c_str(), O_RDONLY));
    return file.is_open() && checked(setns(file.get(), CLONE_NEWNET), "enter " + name) == 0;
}

} // namespace netdryrun::probe
