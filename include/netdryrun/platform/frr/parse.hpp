#pragma once

#include "netdryrun/net/state.hpp"
#include "netdryrun/platform/json.hpp"

/// FRR's JSON, 8.4 to 10.x, as state. Each throws Unready for a shape that it does not know.
namespace netdryrun::platform::frr::parse {

/// A prefix that is a key in a listing.
net::Prefix prefix_of(const std::string& key);

/// Whether bgpd answers that the VRF has no BGP instance, or nothing at all.
bool has_no_instance(Json answer);

/// One VRF's part of `show bgp neighbors json`.
net::Sessions sessions(Json neighbors, const std::string& vrf);

/// `show bgp vrf all neighbors json`.
net::Sessions sessions_of_all_vrfs(Json vrfs);

/// One prefix's entries in `show ip route json`.
net::Routes routes(Json entries);

/// One prefix's detailed paths, less those that are withdrawn.
net::Paths paths(const std::vector<Json>& entries);

/// Whether a prefix in a listing has a path that is neither stale nor withdrawn.
bool has_live_path(Json entries);

/// How many prefixes of `show bgp neighbors X routes json` have a path that is neither stale nor withdrawn.
std::uint64_t live_prefixes(Json listing);

} // namespace netdryrun::platform::frr::parse
