#pragma once

#include "netdryrun/net/bgp.hpp"
#include "netdryrun/platform/dialogue.hpp"
#include "netdryrun/platform/script.hpp"
#include "netdryrun/topology/topology.hpp"

namespace netdryrun::platform {

/// Routes that a router is made to originate.
struct Injection {
    std::string node;
    std::vector<net::Prefix> prefixes;
    std::string as_path; ///< What follows the router's own AS.
};

/// One step of a change to a running router.
struct Change {
    Command apply, undo;
};

/// How to change a platform's routers while they run.
class Control {
public:
    virtual ~Control() = default;

    /// False if the node's files show that it runs no BGP.
    virtual bool may_run_bgp(const topology::Node& node) const = 0;
    /// The steps by which the router originates the routes and drops their traffic. `number` sets a
    /// scenario's injections apart. Throws Error if the router cannot.
    virtual std::vector<Change> plan_injection(const Injection& injection, std::size_t number,
                                               Script& script) const = 0;
    /// Makes a session that is down try again now.
    virtual Command reset(const net::Session& session) const = 0;
    /// Makes BGP break ties by the paths alone, and not by which came first.
    virtual void pin_ties(const NodeFacts& facts, Script& script) const = 0;
};

} // namespace netdryrun::platform
