// Pings of a given size. BusyBox cannot forbid fragmenting, and iputils goes by the path MTU that it has
// learned.
#include "probe.hpp"

#include <cstring>
#include <set>

#include <netinet/icmp6.h>
#include <netinet/ip_icmp.h>
#include <poll.h>
#include <sys/random.h>

namespace netdryrun::probe {
namespace {

class Pinger {
public:
    Pinger(const Origin& origin, const Endpoint& target, std::size_t size, bool may_fragment)
        : target_(target), is_v6_(target.is_v6()), ip_header_(is_v6_ ? 40 : 20),
          socket_(origin.open(target.family(), SOCK_RAW, is_v6_ ? int{IPPROTO_ICMPV6} : IPPROTO_ICMP)),
          request_(std::max(size, ip_header_ + sizeof(icmphdr)) - ip_header_, 'n') {
        checked(getrandom(&id_, sizeof id_, 0), "choose an id");
        if (!may_fragment)
            forbid_fragments(socket_, is_v6_);
        else if (is_v6_)
            socket_.set(IPPROTO_IPV6, IPV6_MTU_DISCOVER, IPV6_PMTUDISC_DONT);
        else
            socket_.set(IPPROTO_IP, IP_MTU_DISCOVER, IP_PMTUDISC_DONT);
    }

    /// False if the packet does not fit the node's own link.
    bool send(std::uint16_t sequence) {
        icmphdr header{.type = static_cast<std::uint8_t>(is_v6_ ? ICMP6_ECHO_REQUEST : ICMP_ECHO)};
        header.un.echo = {id_, htons(sequence)};
        std::memcpy(request_.data(), &header, sizeof header);
        header.checksum = internet_checksum(request_); // For IPv6 the kernel replaces it.
        std::memcpy(request_.data(), &header, sizeof header);
        const auto sent =
            sendto(socket_.get(), request_.data(), request_.size(), 0, target_.raw(), target_.size());
        if (sent < 0 && errno == EMSGSIZE)
            return false;
        if (sent < 0 && errno != EPERM && !means_no_route(errno)) // The former is the node's own filter.
            checked(sent, "send");
        return true;
    }

    void listen_until(Clock::time_point deadline, std::size_t enough) {
        while (answered.size() < enough && socket_.await(POLLIN, deadline)) {
            Endpoint sender;
            const auto packet = receive_raw(socket_, sender);
            const auto header = header_at<icmphdr>(packet, 0);
            const bool is_too_big = is_v6_
                                        ? header.type == ICMP6_PACKET_TOO_BIG
                                        : header.type == ICMP_DEST_UNREACH && header.code == ICMP_FRAG_NEEDED;
            if (is_too_big && header_at<icmphdr>(packet, sizeof header + ip_header_).un.echo.id == id_)
                too_big = sender.str() + " can forward only " + std::to_string(ntohs(header.un.frag.mtu)) +
                          " bytes";
            else if (header.type == (is_v6_ ? ICMP6_ECHO_REPLY : ICMP_ECHOREPLY) &&
                     header.un.echo.id == id_ && packet.size() == request_.size() &&
                     sender.bytes() == target_.bytes())
                answered.insert(header.un.echo.sequence);
        }
    }

    std::set<std::uint16_t> answered;
    std::string too_big;

private:
    Endpoint target_;
    bool is_v6_;
    std::size_t ip_header_;
    Socket socket_;
    std::string request_;
    std::uint16_t id_ = 0;
};

} // namespace

std::string ping(Options& options) {
    const Origin origin(options);
    const Endpoint target(options["target"]);
    Pinger pinger(origin, target, std::stoul(options["size"]), options["fragment"] == "yes");
    if (const auto obstacle = origin.obstacle_to(target); !obstacle.empty())
        return Answer().with("no_route", obstacle).str();

    const auto count = std::stoul(options["count"]);
    for (std::size_t sent = 1; sent <= count; ++sent) {
        if (!pinger.send(static_cast<std::uint16_t>(sent)))
            return Answer().with_flag("fits_own_link", false).str();
        pinger.listen_until(Clock::now() + (sent == count ? 1000ms : 200ms), count);
    }
    Answer answer;
    answer.with("sent", static_cast<long>(count)).with("replies", std::ssize(pinger.answered));
    return (pinger.too_big.empty() ? answer : answer.with("too_big", pinger.too_big)).str();
}

} // namespace netdryrun::probe
