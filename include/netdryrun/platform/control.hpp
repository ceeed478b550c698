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
    Strings communities; ///< Numeric, large ones too.
};

/// Lines that are entered on a running router.
struct Reconfiguration {
    std::string node;
    Strings lines;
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
    /// Whether a process of this name restarts daemons that fall silent.
    virtual bool is_watchdog(std::string_view process) const = 0;
    /// The steps by which the router originates the routes and drops their traffic. `number` sets a
    /// scenario's injections apart. Throws Error if the router cannot.
    virtual std::vector<Change> plan_injection(const Injection& injection, std::size_t number,
                                               Script& script) const = 0;
    /// Ends a session, and makes it try again now.
    virtual Command reset(const net::Session& session) const = 0;
    /// Makes it give the kernel again the next hops that went with a link, if it can forget to.
    virtual void reinstall_next_hops(Script& /*script*/) const {}

    /// The running configuration, for `restore`. It can hold passwords.
    virtual std::string save(Script& script) const = 0;
    /// Takes back every change since. Throws Error if one stays.
    virtual void restore(const std::string& saved, Script& script) const = 0;
    /// Throws Error if the router refuses or drops a line, or if they change nothing.
    virtual void enter(const Strings& lines, const NodeFacts& facts, Script& script) const = 0;
    /// Makes the router announce these routes over its eBGP sessions, whatever its export policy says, and
    /// nothing else to anyone. `sessions` are those of its default VRF.
    virtual void announce_only(const std::vector<Injection>& routes, const net::Sessions& sessions,
                               Script& script) const = 0;
    virtual void lift_prefix_limits(Script& script) const = 0;

    /// Makes BGP break ties by the paths alone, and not by which came first.
    virtual void pin_ties(const NodeFacts& facts, Script& script) const = 0;
};

} // namespace netdryrun::platform
