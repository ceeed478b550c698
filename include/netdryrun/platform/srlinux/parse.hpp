#pragma once

#include "netdryrun/net/state.hpp"
#include "netdryrun/platform/json.hpp"

/// SR Linux's JSON as state. Each throws Unready for a shape that it does not know.
namespace netdryrun::platform::srlinux::parse {

/// The part of an answer at the end of `path`, which starts below the network-instance. Releases up to
/// 24.10 answer from the root, later ones from the last step. An empty answer gives an empty view.
Json descend(Json answer, const Strings& path);

net::Sessions sessions(Json neighbors, const std::string& instance);

net::Routes routes(Json rows, const net::Prefix& prefix);

/// Whether import policy and loop detection let this row of the BGP RIB in.
bool is_accepted(Json row);

/// A row of the BGP RIB, without its attributes.
net::Path path(Json row);

void read_attributes(Json set, net::Path& path);

/// The prefixes accepted from `session`, given its counter and the rows of the whole RIB.
std::uint64_t accepted_prefixes(const net::Session& session, const net::SessionFamily& family, Json rows);

} // namespace netdryrun::platform::srlinux::parse
