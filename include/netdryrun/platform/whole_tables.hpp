#pragma once

#include "netdryrun/net/state.hpp"
#include "netdryrun/platform/dialogue.hpp"

/// For platforms that list their tables in one piece.
namespace netdryrun::platform {

using VrfTables = std::map<std::string, net::Table>;

void add_routes(net::Table& table, const net::Prefix& prefix, const net::Routes& routes);
void add_paths(net::Table& table, const net::Prefix& prefix, const net::Paths& paths);

/// Adds the paths of `more`.
void add_paths(VrfTables& tables, const VrfTables& more);

/// A `table_version`.
std::string version_of_routes(const VrfTables& tables);

/// The prefixes to which the session has brought a path that is not stale. Throws Unready if the table has
/// fewer paths from it than its counter, as some would then be missing.
std::set<net::Prefix> prefixes_from(const net::Session& session, const std::string& family,
                                    const net::Table& table);

/// Sets the family's `prefixes` from its counter or, where that may be too high, from the list of accepted
/// ones. False while that list is pending.
bool count_prefixes(net::Session& session, const std::string& family,
                    const std::function<Pending<std::set<net::Prefix>>()>& list);

/// Throws Unready if nothing is listed although the session's counter says that something was sent.
std::set<net::Prefix> confirm_advertised(const net::SessionFamily& family, std::set<net::Prefix> listed);

/// The address families in use that are not IPv4 or IPv6 unicast.
std::set<std::string> other_families(const net::Sessions& sessions);

} // namespace netdryrun::platform
