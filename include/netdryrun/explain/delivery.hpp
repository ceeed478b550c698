#pragma once

#include "netdryrun/explain/link.hpp"

/// What becomes of a packet, by the nodes' own forwarding tables.
namespace netdryrun::explain {

struct Delivery {
    struct Step {
        Place from, to;
        std::uint64_t overhead = 0; ///< The bytes that a tunnel has added.
    };
    std::string sender, receiver;
    std::optional<net::Address> source;
    std::vector<Step> steps; ///< Of every branch.
    std::optional<Cause> loss;

    /// Each once, the sender first and the receiver last.
    Strings nodes() const;
    /// The nodes that it reaches from one of them, that one included, without passing any of `avoided`.
    std::set<std::string> beyond(const std::string& node, const Strings& avoided = {}) const;
};

/// The packet's VRF is the sender's.
Delivery follow_packet(Inquiry& inquiry, const Speaker& sender, net::Packet packet);

/// Why traffic, or the answer to it, does not arrive. `size` is that of a packet that must not be fragmented.
Cause why_no_answer(Inquiry& inquiry, const Speaker& sender, const Traffic& traffic,
                    std::optional<std::uint64_t> size);

inline bool discards(const net::Route& route) {
    return std::ranges::any_of(
        route.next_hops, [](const net::NextHop& hop) { return hop.action != net::NextHop::Action::forward; });
}

/// The prefix by which a router is meant to reach an address.
net::Prefix prefix_for(const Survey& survey, const std::string& node, const net::Address& address);

Cause why_no_route_to(Inquiry& inquiry, const Speaker& speaker, const net::Address& address);

/// A static route on one of the nodes that takes the place of a learned one.
std::optional<Cause> overriding_static_route(Inquiry& inquiry, const Strings& nodes,
                                             const net::Address& address);

} // namespace netdryrun::explain
