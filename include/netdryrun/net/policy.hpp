#pragma once

#include "netdryrun/net/prefix_range.hpp"
#include "netdryrun/net/settings.hpp"

#include <functional>
#include <vector>

/// Route maps, and the lists that they and neighbors filter by.
namespace netdryrun::net {

struct PolicyName {
    enum class Kind {
        route_map,
        prefix_list,
        ipv6_prefix_list,
        access_list,
        ipv6_access_list,
        as_path_list,
        community_list,
        large_community_list,
        extended_community_list,
        filter,
    };
    Kind kind = Kind::route_map;
    std::string name;

    bool is_about_communities() const {
        return kind == Kind::community_list || kind == Kind::large_community_list;
    }
    /// "prefix list CUSTOMERS"
    std::string str() const;
    auto operator<=>(const PolicyName&) const = default;
};

/// An entry of a list. If it has no range, pattern or communities, it is not understood.
struct ListEntry {
    ConfigLine line; ///< Its value is what follows `permit` or `deny`.
    bool permits = false;
    std::optional<PrefixRange> range;
    std::optional<std::string> pattern;
    std::vector<std::string> communities; ///< Numeric. A route must have them all.
};

struct RouteMapEntry {
    struct Match {
        ConfigLine line;
        std::optional<PolicyName> list; ///< Nothing for any other kind of condition.
    };
    ConfigLine line;
    bool permits = false;
    std::vector<Match> matches;
    Settings actions;
    std::string calls;                         ///< Another route map.
    std::optional<std::uint64_t> continues_at; ///< The least sequence number to go on with after a match.
};
using RouteMap = std::map<std::uint64_t, RouteMapEntry>;

/// A route on its way through policies. What is not known about it matches nothing for certain.
struct Announcement {
    std::string family;
    std::optional<Prefix> prefix;
    std::string as_path;
    std::optional<std::set<std::string>> communities = std::set<std::string>();
};

/// A policy that is a program in a router's own language, so that only its platform can follow it.
struct Filter {
    /// The lines live as long as the filter.
    struct Trace {
        bool permits = false;
        const ConfigLine* line = nullptr;  ///< The one that decides.
        const ConfigLine* doubt = nullptr; ///< A test that cannot be decided, and could reverse the result.
        std::string reason;                ///< For a denial.
        std::vector<std::pair<Setting, const ConfigLine*>> actions;
    };
    bool is_selective = false; ///< It stops some routes, or its like on the same router do.
    std::function<Trace(Announcement& route)> run;
};

struct Policies {
    struct Use {
        PolicyName name;
        ConfigLine line;
    };
    std::map<std::string, RouteMap> route_maps;
    std::map<PolicyName, std::vector<ListEntry>> lists; ///< A running router has the entries in order.
    std::map<std::string, Filter> filters;
    std::vector<Use> uses;

    bool defines(const PolicyName& name) const;
    /// The names of all route maps and lists that are defined.
    std::vector<PolicyName> names() const;
};

} // namespace netdryrun::net
