#pragma once

#include "netdryrun/runtime/netns/clock/netlink.hpp"
#include "netdryrun/runtime/netns/clock/shared_memory.hpp"

#include <map>
#include <vector>

namespace netdryrun::runtime::netns::clock {

/// One end of a TCP connection.
struct Connection {
    struct End {
        std::array<std::uint32_t, 4> address; ///< IPv4 as mapped into IPv6.
        std::uint16_t port;
        auto operator<=>(const End&) const = default;
    };

    End local, remote;
    bool is_opening = false;
    bool has_unacknowledged = false, has_unsent = false, has_unread = false;
    std::uint64_t bytes_sent = 0, bytes_received = 0; ///< Each counted once.
    Nanoseconds next_retry = 0;                       ///< From now, in real time.
};

/// Adds those of the namespace that `diagnostics` was made in.
void list_connections(Netlink& diagnostics, std::vector<Connection>& connections);

/// TCP sends lost data again in real time. The lab waits for one more try after each change that could let it
/// through, and not for the others, so that a path that stays broken costs little.
class Retransmissions {
public:
    void note_change() { awaited_.clear(); }

    /// `connections` are those of the whole lab.
    bool are_awaited(const std::vector<Connection>& connections, Nanoseconds real_time);

private:
    struct Try {
        std::uint64_t bytes_arrived;
        Nanoseconds over_at;
    };
    using Ends = std::pair<Connection::End, Connection::End>;

    std::map<Ends, Try> awaited_;
};

} // namespace netdryrun::runtime::netns::clock
