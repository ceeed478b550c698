// Tries many flows at once, with pings of several sizes, the start of a TCP connection and a datagram.
#include "probe.hpp"

#include <algorithm>
#include <cstring>
#include <set>
#include <sstream>

#include <netinet/icmp6.h>
#include <netinet/ip_icmp.h>
#include <netinet/tcp.h>
#include <netinet/udp.h>
#include <sys/random.h>

namespace netdryrun::probe {
namespace {

// A first packet can be lost to address resolution, or its answer to path MTU discovery. And a router may
// be just replacing the route.
constexpr int tries = 3;
constexpr auto wait_after_try = 300ms;
// In place of a size. A filter on the way can answer a SYN too, so its target's echo reports its arrival.
constexpr std::size_t tcp_opening = 0, tcp_arrival = 1, udp_datagram = 2;

std::vector<std::string> items_of(const std::string& list) {
    std::vector<std::string> items;
    std::istringstream text(list);
    for (std::string item; std::getline(text, item, ',');)
        items.push_back(item);
    return items;
}

struct SweptFlow {
    Endpoint source, target;
    std::set<std::size_t> awaited, answered;

    std::size_t ip_header() const { return target.is_v6() ? 40 : 20; }
    int icmp() const { return target.is_v6() ? int{IPPROTO_ICMPV6} : IPPROTO_ICMP; }
    int protocol_of(std::size_t size) const {
        return size == tcp_opening ? IPPROTO_TCP : size == udp_datagram ? IPPROTO_UDP : icmp();
    }

    // The pseudo headers of both families add up alike.
    std::uint16_t checksum(char protocol, const std::string& packet) const {
        return internet_checksum(std::string(source.bytes()).append(target.bytes()) +
                                 std::string{0, protocol, 0, static_cast<char>(packet.size())} + packet);
    }
};

class Sweep {
public:
    explicit Sweep(Options& options)
        : origin_(options), tcp_port_(static_cast<std::uint16_t>(std::stoi(options["tcp"]))),
          udp_port_(static_cast<std::uint16_t>(std::stoi(options["udp"]))) {
        checked(getrandom(&id_, sizeof id_, 0), "choose an id");
        for (const auto& pair : items_of(options["flows"]))
            flows_.push_back(
                {Endpoint(pair.substr(0, pair.find('-'))), Endpoint(pair.substr(pair.find('-') + 1))});
        for (const auto& size : items_of(options["sizes"]))
            sizes_.insert(std::stoul(size));
    }

    std::string run() {
        for (auto& flow : flows_) {
            if (socket_for(flow, flow.icmp()).is_open())
                flow.awaited = sizes_.empty() ? std::set{small_ping}
                                              : std::set{small_ping, tcp_opening, tcp_arrival, udp_datagram};
        }
        exchange();
        for (auto& flow : flows_)
            flow.awaited = flow.answered.contains(small_ping) ? sizes_ : std::set<std::size_t>();
        exchange();
        sizes_.insert(small_ping);
        std::vector<Answer> answers;
        for (const auto& flow : flows_)
            answers.push_back(account_of(flow));
        return Answer().with("flows", answers).str();
    }

private:
    using SocketKey = std::pair<std::string, int>; // A source, and a protocol.

    // Not open if the node does not have the source address.
    const Socket& socket_for(const SweptFlow& flow, int protocol) {
        const auto [entry, is_new] = sockets_.try_emplace({std::string(flow.source.bytes()), protocol});
        if (!is_new)
            return entry->second;
        Socket socket(flow.source.family(), SOCK_RAW | SOCK_NONBLOCK, protocol);
        forbid_fragments(socket, flow.source.is_v6());
        if (protocol == IPPROTO_UDP)
            admit_only_port(socket, flow.source.is_v6(), sweep_port);
        else if (protocol != IPPROTO_TCP) // Other nodes' requests would crowd the replies out of its buffer.
            admit_only_type(socket, flow.source.is_v6(),
                            flow.source.is_v6() ? ICMP6_ECHO_REPLY : ICMP_ECHOREPLY);
        if (bind(socket.get(), flow.source.raw(), flow.source.size()) == 0)
            entry->second = std::move(socket);
        else if (errno != EADDRNOTAVAIL)
            checked(-1, "send from " + flow.source.str());
        return entry->second;
    }

    // A flow's SYN and its pings carry it.
    std::uint32_t tag_of(std::uint16_t flow) const { return htonl(std::uint32_t{id_} << 16U | flow); }

    bool is_waiting() const {
        return std::ranges::any_of(flows_, [](const SweptFlow& flow) { return !flow.awaited.empty(); });
    }

    bool has_way_out(const SweptFlow& flow) {
        origin_.source = flow.source.str();
        return origin_.obstacle_to(flow.target).empty();
    }

    void exchange() {
        for (int tried = 0; tried < tries && is_waiting(); ++tried) {
            for (std::size_t number = 0; number < flows_.size(); ++number) {
                if (flows_[number].awaited.empty() || !has_way_out(flows_[number]))
                    continue;
                send_awaited(static_cast<std::uint16_t>(number));
                receive(Clock::now()); // Before the answers outgrow a socket's buffer.
            }
            for (const auto deadline = Clock::now() + wait_after_try;
                 is_waiting() && Clock::now() < deadline;)
                receive(deadline);
        }
    }

    // The echo reports a SYN when the next ping comes.
    void send_awaited(std::uint16_t number) {
        auto sizes = flows_[number].awaited;
        if (sizes.erase(tcp_arrival) > 0)
            sizes.insert({tcp_opening, small_ping});
        for (const auto size : sizes)
            send(number, size);
    }

    void send(std::uint16_t number, std::size_t size) {
        auto& flow = flows_[number];
        const auto packet = size == tcp_opening    ? syn(flow, number)
                            : size == udp_datagram ? datagram(flow, number)
                                                   : echo_request(flow, number, size);
        const auto& socket = socket_for(flow, flow.protocol_of(size));
        if (sendto(socket.get(), packet.data(), packet.size(), 0, flow.target.raw(), flow.target.size()) >= 0)
            return;
        if (errno == EMSGSIZE || errno == EPERM) // EPERM is the node's own filter.
            flow.awaited.erase(size);
        else if (errno != EAGAIN && errno != ENOBUFS && !means_no_route(errno))
            checked(-1, "send");
    }

    std::string echo_request(const SweptFlow& flow, std::uint16_t number, std::size_t size) const {
        SweepPing ping{
            {.type = static_cast<std::uint8_t>(flow.target.is_v6() ? ICMP6_ECHO_REQUEST : ICMP_ECHO)},
            tag_of(number)};
        ping.header.un.echo = {id_, number};
        ping.header.checksum = internet_checksum(packet_of(ping, size - flow.ip_header()));
        return packet_of(ping, size - flow.ip_header());
    }

    std::string syn(const SweptFlow& flow, std::uint16_t number) const {
        tcphdr header{};
        header.th_sport = htons(sweep_port);
        header.th_dport = htons(tcp_port_);
        header.th_seq = tag_of(number);
        header.th_off = sizeof header / 4;
        header.th_flags = TH_SYN;
        header.th_win = sweep_mark;
        header.th_sum = flow.checksum(IPPROTO_TCP, packet_of(header));
        return packet_of(header);
    }

    std::string datagram(const SweptFlow& flow, std::uint16_t number) const {
        SweepDatagram datagram{.mark = sweep_mark, .sweep = id_, .flow = number};
        flow.target.bytes().copy(datagram.target.data(), datagram.target.size());
        datagram.header.uh_sport = htons(sweep_port);
        datagram.header.uh_dport = htons(udp_port_);
        datagram.header.uh_ulen = htons(sizeof datagram);
        const auto sum = flow.checksum(IPPROTO_UDP, packet_of(datagram));
        datagram.header.uh_sum = sum == 0 ? UINT16_MAX : sum; // Zero would say that there is none.
        return packet_of(datagram);
    }

    void receive(Clock::time_point deadline) {
        std::vector<pollfd> entries;
        for (const auto& [key, socket] : sockets_)
            entries.push_back({socket.get(), POLLIN, 0});
        poll_until(entries, deadline);
        auto entry = entries.begin();
        for (const auto& [key, socket] : sockets_) {
            Endpoint sender;
            if ((entry++)->revents != 0)
                for (std::string packet; !(packet = receive_raw(socket, sender)).empty();)
                    take(packet, key.second, sender);
        }
    }

    void take(std::string_view packet, int protocol, const Endpoint& sender) {
        if (protocol == IPPROTO_TCP) {
            const auto header = header_at<tcphdr>(packet, 0);
            const auto answered = ntohl(header.th_ack) - 1;
            if (header.th_dport == htons(sweep_port) && answered >> 16U == id_)
                credit(answered & UINT16_MAX, sender, tcp_opening);
        } else if (protocol == IPPROTO_UDP) {
            if (const auto datagram = header_at<SweepDatagram>(packet, 0); datagram.sweep == id_)
                credit(datagram.flow, sender, udp_datagram);
        } else if (const auto header = header_at<icmphdr>(packet, 0);
                   header.type == (sender.is_v6() ? ICMP6_ECHO_REPLY : ICMP_ECHOREPLY) &&
                   header.un.echo.id == id_) {
            credit(header.un.echo.sequence, sender,
                   packet.size() == sizeof header ? tcp_arrival : packet.size() + (sender.is_v6() ? 40 : 20));
        }
    }

    void credit(std::size_t number, const Endpoint& sender, std::size_t size) {
        if (number < flows_.size() && sender.bytes() == flows_[number].target.bytes() &&
            flows_[number].awaited.erase(size) > 0)
            flows_[number].answered.insert(size);
    }

    Answer account_of(const SweptFlow& flow) const {
        const auto lost =
            std::ranges::find_if(sizes_, [&](auto size) { return !flow.answered.contains(size); });
        const auto largest = flow.answered.empty() ? 0 : *flow.answered.rbegin();
        return Answer()
            .with("largest", largest < small_ping ? 0 : static_cast<long>(largest))
            .with("lost", lost == sizes_.end() ? 0 : static_cast<long>(*lost))
            .with_flag("tcp", flow.answered.contains(tcp_opening) && flow.answered.contains(tcp_arrival))
            .with_flag("udp", flow.answered.contains(udp_datagram));
    }

    Origin origin_;
    std::uint16_t tcp_port_, udp_port_, id_ = 0;
    std::vector<SweptFlow> flows_;
    std::set<std::size_t> sizes_;
    std::map<SocketKey, Socket> sockets_;
};

} // namespace

std::string sweep(Options& options) {
    return Sweep(options).run();
}

} // namespace netdryrun::probe
