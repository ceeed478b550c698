#pragma once

#include "netdryrun/engine/bgp_view.hpp"
#include "netdryrun/engine/site.hpp"

/// Looks at a whole lab at once.
namespace netdryrun::engine {

Task<BgpView> survey_bgp(Site& site);

/// Adds every node's addresses to `view`. A router that gives none becomes unreadable.
Task<> survey_interfaces(Site& site, BgpView& view);

} // namespace netdryrun::engine
