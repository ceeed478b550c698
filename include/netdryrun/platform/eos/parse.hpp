#pragma once

#include "netdryrun/platform/eos/cli.hpp"
#include "netdryrun/platform/igp_neighbors.hpp"
#include "netdryrun/platform/whole_tables.hpp"

/// EOS's JSON as state. Each throws Unready for a shape that it does not know.
namespace netdryrun::platform::eos::parse {

/// Adds what one family's summary says. It lists the neighbors that the family is configured for.
void add_summary(const Reply& summary, const std::string& family, net::Sessions& sessions);

/// Adds what a listing of neighbors says. It must come after the summaries.
void add_neighbors(const Reply& neighbors, net::Sessions& sessions);

/// From one VRF's part of `show ip route`.
net::Table routes(Json part);

/// From one VRF's part of `show rib route`: every protocol's route, without next hops.
net::Routes offered_routes(Json part, const net::Prefix& prefix);

/// From one VRF's part of `show ip bgp`. Only the forms with detail have communities.
net::Table paths(Json part, bool with_communities);

/// Whether every next hop of the route is on the management network.
bool leaves_by_management(const net::Route& route);

NeighborListing neighbors(const Reply& reply, const std::string& protocol);

} // namespace netdryrun::platform::eos::parse
