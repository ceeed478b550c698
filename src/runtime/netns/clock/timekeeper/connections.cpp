#include "netdryrun/runtime/netns/clock/connections.hpp"

#include <netinet/in.h>
//
#include <linux/inet_diag.h>
#include <linux/sock_diag.h>
#include <linux/tcp.h>

namespace netdryrun::runtime::netns::clock {
namespace {

// As in <netinet/tcp.h>, whose tcp_info is too old.
constexpr unsigned established = 1, syn_sent = 2, syn_received = 3, close_wait = 8;
constexpr unsigned retransmit_timer = 1, probe_timer = 4;

Connection::End end_of(int family, const std::uint32_t* address, std::uint16_t port) {
    if (family == AF_INET)
        return {{0, 0, htonl(0xffff), address[0]}, port};
    return {{address[0], address[1], address[2], address[3]}, port};
}

} // namespace

void list_connections(Netlink& diagnostics, std::vector<Connection>& connections) {
    // The request's first form, which gives both families in one walk of the kernel's table.
    const inet_diag_req request{.idiag_ext = 1U << (INET_DIAG_INFO - 1U),
                                .idiag_states = 1U << established | 1U << syn_sent | 1U << syn_received |
                                                1U << close_wait};
    diagnostics.dump<inet_diag_msg>(TCPDIAG_GETSOCK, request, [&](const auto& socket, auto attributes) {
        const auto info = read_as<tcp_info>(attribute(attributes, INET_DIAG_INFO));
        const bool will_retry = socket.idiag_timer == retransmit_timer || socket.idiag_timer == probe_timer;
        connections.push_back(
            {.local = end_of(socket.idiag_family, socket.id.idiag_src, socket.id.idiag_sport),
             .remote = end_of(socket.idiag_family, socket.id.idiag_dst, socket.id.idiag_dport),
             .is_opening = socket.idiag_state == syn_sent || socket.idiag_state == syn_received,
             .has_unacknowledged = socket.idiag_wqueue > 0,
             .has_unsent = info.tcpi_notsent_bytes > 0,
             .has_unread = socket.idiag_rqueue > 0,
             .bytes_sent = info.tcpi_bytes_sent - info.tcpi_bytes_retrans,
             .bytes_received = info.tcpi_bytes_received,
             .next_retry = will_retry ? socket.idiag_expires * millisecond : 0});
    });
}

bool Retransmissions::are_awaited(const std::vector<Connection>& connections, Nanoseconds real_time) {
    std::map<Ends, const Connection*> by_ends;
    std::map<Ends, Try> awaited;
    for (const auto& own : connections) {
        if (!own.is_opening && !own.has_unacknowledged)
            continue;
        if (by_ends.empty())
            for (const auto& each : connections)
                by_ends[{each.local, each.remote}] = &each;
        const auto far = by_ends.find({own.remote, own.local});
        const auto arrived = far == by_ends.end() ? 0 : far->second->bytes_received;
        // Only the ACK is outstanding, or the program at the far end is not reading.
        if (!own.is_opening && far != by_ends.end() &&
            ((!own.has_unsent && arrived >= own.bytes_sent) || far->second->has_unread))
            continue;
        // The kernel's timers may be an eighth late.
        Try next{arrived, real_time + own.next_retry + own.next_retry / 8 + 10 * millisecond};
        const Ends ends{own.local, own.remote};
        if (const auto known = awaited_.find(ends);
            known != awaited_.end() && known->second.bytes_arrived == arrived)
            next = known->second;
        awaited[ends] = next;
    }
    awaited_ = std::move(awaited);
    return std::ranges::any_of(awaited_, [&](const auto& entry) { return real_time < entry.second.over_at; });
}

} // namespace netdryrun::runtime::netns::clock
