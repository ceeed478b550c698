#pragma once

#include "netdryrun/net/query.hpp"
#include "netdryrun/topology/topology.hpp"

namespace netdryrun::engine {

/// One look at BGP across a lab.
struct BgpView {
    std::map<std::string, net::Sessions> sessions;
    std::map<std::string, std::string> unreadable;     ///< The reason, by node.
    std::map<std::string, net::Interfaces> interfaces; ///< Only needed while some session is down.

    bool has_down_session() const;

    /// The lab node at the other end of a session, if there is one.
    std::optional<std::string> peer_of(const std::string& node, const net::Session& session,
                                       const topology::Topology& topology) const;

    /// Changes whenever a session comes or goes, or one of its counts moves.
    std::string fingerprint() const;

    /// The longest time for which a timer can hold an update back: at one hop, and at every hop in turn.
    Seconds longest_delay() const;
    Seconds total_delay() const;

    Seconds longest_hold_time() const;
};

/// Whether a session that is down is meant to be, or can be seen to stay so.
using Excuse = std::function<bool(const std::string& node, const net::Session&)>;

/// What BGP has yet to do between lab nodes, each as a phrase. A session that is shut down or excused is not
/// awaited, nor is its far end.
Strings awaited_in(const BgpView& view, const topology::Topology& topology, const Excuse& excuse);

/// "r1 to 10.0.0.2"
std::string session_name(const std::string& node, const net::Session& session);

} // namespace netdryrun::engine
