#pragma once

#include "netdryrun/explain/search.hpp"

namespace netdryrun::explain {

/// `protocol` is empty for any.
Cause why_route_is_missing(Inquiry& inquiry, const Speaker& speaker, const net::Prefix& prefix,
                           const std::string& protocol = "");

Cause why_bgp_path_is_missing(Inquiry& inquiry, const Speaker& speaker, const net::Prefix& prefix);

/// Where the prefix stops on its way to the speaker, or on the way over `last` if that is given.
std::vector<Standstill> standstills(Inquiry& inquiry, const Speaker& speaker, const net::Prefix& prefix,
                                    const Peering* last = nullptr);

/// What keeps the near end's best path from being usable at the far end, as both ends confirm it.
Obstacle obstacle_on(Inquiry& inquiry, const Peering& peering, const net::Prefix& prefix);

/// Follows an obstacle back to the router that has made the route unwelcome there, which may be another.
Cause root_of(Inquiry& inquiry, const Peering& peering, const net::Prefix& prefix, const Obstacle& obstacle);

/// Two routers in one AS, of which `receiver` refuses the routes of the other.
Cause why_as_is_shared(const Survey& survey, const Peering& last, const std::string& other,
                       const std::string& family);

/// The longest static route of the speaker's that covers the address, or null.
const net::StaticRoute* static_route_to(const Survey& survey, const Speaker& speaker,
                                        const net::Address& address);

} // namespace netdryrun::explain
