#pragma once

#include "netdryrun/check/scenario.hpp"
#include "netdryrun/engine/lab_state.hpp"
#include "netdryrun/engine/site.hpp"

namespace netdryrun::engine {

/// Something done to a running lab. Its commands are never interrupted, so that they can always be undone.
/// Each step throws Error if a command fails.
class Fault {
public:
    virtual ~Fault() = default;

    virtual Task<> apply(const LabState& before) = 0;

    /// What has yet to happen before the fault can be said to have taken effect.
    virtual Task<Strings> unproven(const LabState& before, const LabState& now) = 0;

    /// Undoes as much as was done.
    virtual Task<> undo() = 0;
};

std::unique_ptr<Fault> make_link_failure(Site& site, const std::vector<topology::Endpoint>& cuts);
std::unique_ptr<Fault> make_route_injection(Site& site, const check::Injection& injection,
                                            std::size_t number);

} // namespace netdryrun::engine
