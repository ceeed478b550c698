#pragma once

#include "netdryrun/platform/igp_neighbors.hpp"
#include "netdryrun/platform/json.hpp"
#include "netdryrun/platform/whole_tables.hpp"

/// SR Linux's JSON as state. Each throws Unready for a shape that it does not know.
namespace netdryrun::platform::srlinux::parse {

/// The part of an answer at the end of `path`, which starts below the network-instance. Releases up to
/// 24.10 answer from the root, later ones from the last step. An empty answer gives an empty view.
Json descend(Json answer, const Strings& path);

/// Each network-instance's part of an answer about them all.
using Instances = std::map<std::string, Json>;
Instances instances(Json answer);
std::string instance_name(Json name);

/// A list's entries by their `index`. They live as long as the reply.
using Indexed = std::map<std::string, Json>;
const Indexed& indexed(const Reply& reply, const Strings& path);
Json entry_of(const Indexed& entries, Json index);

/// ethernet-1/1.0, for that without its 0 and for containerlab's e1-1. Any other name stays.
std::string subinterface_name(const std::string& name);

/// The session that `key` of a row is about.
std::string neighbor_of(Json row, std::string_view key);

net::Sessions sessions(Json neighbors, const std::string& instance);

// Of a row of the route table. The route has no next hops.
net::Prefix prefix_of(Json row, bool is_v6);
net::Route route(Json row);
std::vector<net::NextHop> next_hops(Json row, const Indexed& groups, const Indexed& hops);

/// Whether import policy and loop detection let this row of the BGP RIB in.
bool is_accepted(Json row);

/// A row of the BGP RIB, without its attributes.
net::Path path(Json row);

void read_attributes(Json set, net::Path& path);

/// The prefixes accepted from `session`, given its counter and the rows of the whole RIB.
std::uint64_t accepted_prefixes(const net::Session& session, const net::SessionFamily& family, Json rows);
std::set<net::Prefix> listed_prefixes(const net::Session& session, const net::SessionFamily& family,
                                      Json rows);

// `running` lists the protocol's instances, and `heard` their neighbors.
NeighborListing ospf_neighbors(const std::string& protocol, const Instances& running, const Instances& heard);
NeighborListing isis_neighbors(const Instances& running, const Instances& heard);
NeighborListing bfd_peers(const Instances& heard);

} // namespace netdryrun::platform::srlinux::parse
