#pragma once

#include "netdryrun/diff/snapshot.hpp"

namespace netdryrun::diff {

/// Where a snapshot's kernel tables take a packet. Of several equal-cost ways, the worst.
struct Walk {
    /// From best to worst.
    enum class Fate {
        arrives,   ///< At a node that has the address, or on its link.
        at_origin, ///< It ends at a router that announces it, as a lab's stand-in for the Internet does.
        unknown,   ///< It goes on to a node, or into a VRF, whose tables are not followed.
        no_route,
        discarded, ///< By a route.
        stopped,   ///< By a rule, a node that does not forward, or a next hop that nobody has.
        loops,
    };
    struct Step {
        std::string node;
        std::optional<net::Prefix> route; ///< The one that it took there.
        std::string exit;                 ///< The interface by which it left.
    };

    static constexpr auto does_not_forward = "does not forward";

    Fate fate = Fate::unknown;
    std::vector<Step> steps; ///< A loop ends with the node that it has come back to.
    std::string obstacle;

    bool is_lost() const { return fate > Fate::unknown; }
    /// The nodes that a loop goes round.
    std::set<std::string> circle() const;
    /// "h1 > r1 > r2, which has no route"
    std::string str() const;
};

/// Follows packets for one address from any node, and looks at each node once.
class Walker {
public:
    /// A packet without a source matches no rule that asks for one.
    Walker(const Snapshot& snapshot, const net::Address& target, std::optional<net::Address> source = {})
        : snapshot_(snapshot), target_(target), source_(source) {}

    Walk from(const std::string& node) { return arriving({node, "lo"}); }

private:
    Walk arriving(const Place& ingress);
    Walk walk_on(const Place& ingress, const net::NodeState& node);
    Walk over(const std::string& node, const net::NextHop& hop);
    std::optional<Place> owner_of_hop(const std::string& node, const net::NextHop& hop) const;

    const Snapshot& snapshot_;
    net::Address target_;
    std::optional<net::Address> source_;
    std::map<Place, Walk> walks_; ///< By where the packet comes in.
};

/// The longest of the table's prefixes that has the address and whose state `counts`.
std::optional<net::Prefix> longest_match(const net::Table& table, const net::Address& address,
                                         bool (*counts)(const net::PrefixState&));

} // namespace netdryrun::diff
