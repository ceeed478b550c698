#pragma once

#include "netdryrun/explain/hop.hpp"
#include "netdryrun/explain/inquiry.hpp"

namespace netdryrun::explain {

/// A line of a route map that changed a route.
struct Change {
    std::string node;
    Ruling::Action action;
    std::size_t leg = 0; ///< Where on the way.
};

/// How a BGP path came to a router, by the routers' own tables.
struct Way {
    struct Leg {
        Peering peering;
        net::Path before, after; ///< As the sender has it, and as the receiver does.
        std::vector<Screening> outbound, inbound;
        bool is_only_sent = false; ///< What the receiver does with it is beside the point.
    };
    net::Prefix prefix;
    Speaker origin;
    bool is_complete = false;              ///< Otherwise `origin` is as far back as it can be followed.
    const net::ConfigLine* line = nullptr; ///< That originates it.
    bool is_redistributed = false;
    std::vector<Change> changes; ///< In order.
    std::vector<Leg> legs;       ///< From the origin on.

    /// Adds a session that the path has yet to cross, as the model has it.
    void extend(const Survey& survey, const Peering& peering, const net::Path& path);
    /// The part of it that ends at the node.
    Way up_to(const std::string& node) const;
    /// The last leg between two ASes, or null.
    const Leg* entry() const;
    /// The router by which it entered its last AS, or its origin.
    const std::string& ingress() const { return entry() ? entry()->peering.far.node : origin.node; }
    /// The last change to an attribute, or null. Local preference and weight last only so far.
    const Change* last_change(net::Setting setting) const;
    /// "r3 originates it by 'network …' (r3.conf:9), and it comes by way of r2"
    std::string describe(const Survey& survey) const;
};

Way way_of(Inquiry& inquiry, const Speaker& speaker, const net::Prefix& prefix, const net::Path& path);

/// Blames the router for the line.
Cause blame_change(const Change& change);

} // namespace netdryrun::explain
