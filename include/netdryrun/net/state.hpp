#pragma once

#include "netdryrun/base/outcome.hpp"
#include "netdryrun/net/configuration.hpp"
#include "netdryrun/net/evpn_route.hpp"
#include "netdryrun/net/flow.hpp"
#include "netdryrun/net/forwarding.hpp"
#include "netdryrun/net/igp.hpp"
#include "netdryrun/net/interface.hpp"
#include "netdryrun/net/kernel.hpp"
#include "netdryrun/net/kernel_routing.hpp"
#include "netdryrun/net/service.hpp"
#include "netdryrun/net/table.hpp"
#include "netdryrun/net/vni.hpp"

/// What devices report, in terms that no vendor owns.
namespace netdryrun::net {

struct PingResult {
    std::uint64_t sent = 0;
    std::uint64_t replies = 0;
    std::string no_route; ///< Why nothing could be sent, if so.
    std::string too_big;  ///< What a router on the way said of its size.
    bool is_too_big_to_send = false;
};

/// Something that has yet to happen, and that keeps a lab from being at rest.
struct Underway {
    std::string what;
    Seconds timer{0};              ///< The longest that it takes, if a timer says so.
    bool may_never_happen = false; ///< Then it is awaited only until the timer has run out.
};

/// What is known about a node. Each query fills in some of it, and the rest stays empty.
struct NodeState {
    std::string software; ///< Its name and version.

    Sessions sessions;
    bool has_all_sessions = false;
    std::optional<BgpLeniency> bgp_leniency;
    IgpState igp;
    std::vector<Underway> underway;
    Seconds update_delay{0};   ///< The longest that a timer, other than a session's, can hold a change back.
    std::string table_version; ///< Differs after any change to a route table. It means nothing else.

    std::map<std::string, Table> vrfs;
    std::set<std::string> unread_tables; ///< Address families and BGP views in use, but not in `vrfs`.
    std::map<std::string, std::string> unread_details; ///< Why `vrfs` lacks one, such as `communities`.
    std::string too_large; ///< Why `vrfs` was not read, if a table is past the limit.
    std::set<std::pair<std::string, Address>> unrouted; ///< In a VRF, an address that no route leads to.
    std::set<Prefix> originated;
    std::set<std::string> recipients;           ///< The neighbors to which a prefix is advertised.
    std::optional<Configuration> configuration; ///< The running one.

    Interfaces interfaces;
    Ports ports;
    Kernel kernel;
    KernelRouting kernel_routing;
    std::vector<PingResult> pings;
    Traffic traffic;

    std::set<std::string> router_names; ///< Its host name, and the IDs that its IGPs are given.
    std::map<std::uint64_t, Vni> vnis;
    EvpnRoutes evpn_routes;
    std::map<Packet, Forwarding> forwarding;
    std::optional<Listener> listener;
    std::optional<Connection> connection;
    std::optional<bool> has_heard; ///< Whether the listener got the attempt's datagram.
    bool ignores_ports = false;    ///< It has equal-cost next hops, and still chooses by addresses alone.
    Outcome command;

    /// Empty if the node knows nothing about the prefix.
    const PrefixState& about(const std::string& vrf, const Prefix& prefix) const;
};

/// The one kind of state: checks, comparisons, recordings and scenarios all ask for parts of it.
struct LabState {
    std::map<std::string, NodeState> nodes;
    std::map<std::string, std::string> unreadable; ///< Why a node gave no usable state.

    /// Empty for a node that was not read.
    const NodeState& of(const std::string& node) const;
    /// What has become of a session from an earlier state, or null.
    const Session* find(const std::string& node, const Session& session) const;
};

} // namespace netdryrun::net
