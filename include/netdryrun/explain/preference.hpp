#pragma once

#include "netdryrun/explain/way.hpp"

/// A route is there, but not as it should be.
namespace netdryrun::explain {

inline constexpr std::uint64_t usual_local_pref = 100;

/// Why the far end of the session does not use the near end for the prefix.
Cause why_not_taken(Inquiry& inquiry, const Peering& peering, const net::Prefix& prefix,
                    bool is_to_share = false);

/// Why the speaker prefers its best path to `loser`. If `is_to_share`, it is meant to use both.
Cause why_path_loses(Inquiry& inquiry, const Speaker& speaker, const net::Prefix& prefix,
                     const net::Path& loser, bool is_to_share = false);

/// The sessions by which the speaker's AS can learn the prefix, from routers that have it by another way.
std::vector<Peering> entries_for(Inquiry& inquiry, const Speaker& speaker, const net::Prefix& prefix);

/// For a `bgp_route` check whose best path has other attributes than it wants.
Cause why_attributes_differ(Inquiry& inquiry, const check::Check& check, const check::BgpRouteGoal& goal);

/// For a route with other next hops than are wanted.
Cause why_next_hops_differ(Inquiry& inquiry, const std::string& node, const check::RouteGoal& goal);

/// For a packet that arrives, but not by the wanted way.
Cause why_way_differs(Inquiry& inquiry, const std::string& node, const check::ForwardingGoal& goal);

} // namespace netdryrun::explain
