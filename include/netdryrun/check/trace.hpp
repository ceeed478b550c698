#pragma once

#include "netdryrun/check/lab_map.hpp"

namespace netdryrun::check {

/// Every way that a packet can take through the lab, by the nodes' own forwarding tables.
class Trace {
public:
    /// Follows it as far as `state` tells.
    Trace(const LabMap& map, const net::LabState& state, const std::string& node, const net::Packet& packet);

    /// What it takes to follow it further. The rest means something only once this is empty.
    net::Questions questions;

    struct Fault {
        Strings branch; ///< The nodes up to the one where the packet is lost, or that it comes to again.
        std::string what;
    };
    /// The first black hole or loop, if there is any.
    std::optional<Fault> fault;

    std::set<std::string> switches; ///< Nodes that bridge it from one hop to the next.
    std::string unknown_segment;    ///< "from h1 to h2", where more than one may.

    /// Some of the branches, as the nodes from the first to the last.
    std::vector<Strings> branches(std::size_t most) const;
    /// A branch that passes the node, or else one that does not. Empty if there is none.
    Strings branch_that(bool passes, const std::string& node) const;

private:
    using Place = std::pair<std::string, net::Packet>;
    struct Visit {
        std::vector<Place> next;
        bool is_finished = false;
    };

    void visit(const Place& place);
    std::vector<Place> follow(const Place& from, const net::Forwarding::Hop& hop);
    void note_crossing(const std::string& from, const topology::Endpoint* next_to_it, const Place& to);
    void note_fault(std::string what);

    const LabMap& map_;
    const net::LabState& state_;
    Place start_;
    std::map<Place, Visit> visits_;
    Strings branch_;
};

} // namespace netdryrun::check
