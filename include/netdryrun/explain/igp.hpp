#pragma once

#include "netdryrun/explain/inquiry.hpp"

/// The link-state protocols: ospf, ospf6 and isis.
namespace netdryrun::explain {

/// A link on which at least one of two routers looks for a neighbor, in one direction.
struct IgpLink {
    Place near, far;
    bool is_usable = false; ///< Adjacent, and able to carry routes of the family.
};

/// The protocols in which the router takes part, and that can carry the family.
Strings igps_of(const Survey& survey, const std::string& node, bool is_v6);

/// An interface's settings with those that it takes from its router and its area. It has an `area` if the
/// protocol runs on it for IPv4, or is OSPFv3.
net::Settings igp_settings(const Survey& survey, const std::string& protocol, const Place& place);
bool runs_on(const net::Settings& settings, const std::string& protocol, bool is_v6);

/// Whether the interface has a neighbor that is up. The protocol may also be bfd.
bool is_adjacent(Inquiry& inquiry, const std::string& protocol, const Place& place);

std::vector<IgpLink> igp_links(Inquiry& inquiry, const std::string& protocol, bool is_v6);

Cause why_link_is_unusable(Inquiry& inquiry, const std::string& protocol, const IgpLink& link, bool is_v6);
Cause why_bfd_is_down(Inquiry& inquiry, const Place& near, const Place& far);

/// The routers that are configured to announce the prefix.
Strings igp_sources(const Survey& survey, const std::string& protocol, const net::Prefix& prefix);

/// For a prefix that has sources.
Cause why_igp_route_is_missing(Inquiry& inquiry, const std::string& protocol, const std::string& node,
                               const net::Prefix& prefix);

/// The shortest paths between two routers.
struct ShortestPaths {
    std::set<std::string> first_hops;      ///< Interfaces.
    std::set<std::string> on_some, on_all; ///< Routers.
};

/// The link or cost which, if it were like the rest, would make the shortest paths as wanted.
std::optional<Cause> igp_detour(Inquiry& inquiry, const std::string& from, const std::string& to, bool is_v6,
                                const std::function<bool(const ShortestPaths&)>& is_wanted);

} // namespace netdryrun::explain
