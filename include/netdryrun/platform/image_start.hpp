#pragma once

#include "netdryrun/platform/boot_error.hpp"
#include "netdryrun/platform/dialogue.hpp"
#include "netdryrun/platform/script.hpp"
#include "netdryrun/topology/topology.hpp"

namespace netdryrun::platform {

/// The start of a router that only its own image can start.
class ImageStart {
public:
    virtual ~ImageStart() = default;

    /// Throws Unready while the router is still starting.
    virtual void require_ready(Script& script) const = 0;
    /// Once it is ready: finds what it refused, and takes out what the runtime has added to its network.
    virtual BootFindings review(const topology::Node& /*node*/, Script& /*script*/) const { return {}; }
    /// Whether `review` can tell that the router refused its configuration.
    virtual bool finds_refusals() const { return false; }

protected:
    /// Throws Error if the node lacks the program, which no waiting would mend.
    static Reply ask(const Command& command, Script& script) {
        Reply reply{script.run(command)};
        if (reply.did_not_start())
            throw Error("cannot run {}: {}", command.argv.front(), reply.complaint());
        return reply;
    }
};

} // namespace netdryrun::platform
