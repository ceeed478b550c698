#pragma once

#include "netdryrun/platform/igp_neighbors.hpp"
#include "netdryrun/platform/junos/element.hpp"
#include "netdryrun/platform/whole_tables.hpp"

/// Junos's answers as state. Each throws Unready for a shape that it does not know.
namespace netdryrun::platform::junos::parse {

// The default VRF is the instance `master`, and its tables are inet.0 and inet6.0.
std::string instance_of(const std::string& vrf);
std::string vrf_of(const std::string& instance);
std::string table_of(const std::string& vrf, bool is_v6);

/// Whether Junos keeps this instance for itself or for its management.
bool is_internal(std::string_view instance);

/// From `bgp-information`.
net::Sessions sessions(const Element& information);
/// The sessions in it that have updates yet to send.
std::vector<net::Underway> unsent_updates(const Element& information);

/// The unicast tables in `route-information`, in any style. Only those with detail have paths.
VrfTables tables(const Element& information);
/// The same without routes that only make the router listen to a multicast group.
VrfTables unicast_routes(const Element& information);
/// The prefixes that it lists in one table.
std::set<net::Prefix> prefixes(const Element& information, const std::string& table);
bool hides_routes(const Element& information);

NeighborListing neighbors(const Reply& reply, const std::string& protocol, const std::string& vrf);

} // namespace netdryrun::platform::junos::parse
