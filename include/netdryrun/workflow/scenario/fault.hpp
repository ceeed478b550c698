#pragma once

#include "netdryrun/check/scenario.hpp"
#include "netdryrun/engine/live_lab.hpp"

namespace netdryrun::workflow {

/// Something done to a running lab. Its commands are never interrupted, so that they can always be undone.
/// Each step throws Error if a command fails.
class Fault {
public:
    virtual ~Fault() = default;

    virtual Task<> apply(const net::LabState& before) = 0;

    /// What has yet to happen before the fault can be said to have taken effect.
    virtual Task<Strings> unproven(const net::LabState& before, const net::LabState& now) = 0;

    /// Undoes as much as was done.
    virtual Task<> undo() = 0;
};

/// The `halted` nodes' daemons stop before the links go.
std::unique_ptr<Fault> make_link_failure(engine::LiveLab& lab, const std::vector<topology::Endpoint>& cuts,
                                         Strings halted = {});
std::unique_ptr<Fault> make_reconfiguration(engine::LiveLab& lab, const platform::Reconfiguration& change);
std::unique_ptr<Fault> make_route_injection(engine::LiveLab& lab, const platform::Injection& injection,
                                            std::size_t number);

} // namespace netdryrun::workflow
