#pragma once

#include "netdryrun/engine/lab_state.hpp"
#include "netdryrun/engine/site.hpp"

/// Looks at a whole lab at once.
namespace netdryrun::engine {

Task<BgpView> survey_bgp(Site& site);

/// Adds every node's addresses to `view`. A router that gives none becomes unreadable.
Task<> survey_interfaces(Site& site, BgpView& view);

/// BGP and the IGPs and, if wanted, every node's ports and addresses.
Task<LabState> survey_lab(Site& site, bool with_wiring);

} // namespace netdryrun::engine
