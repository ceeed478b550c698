#pragma once

#include "netdryrun/net/query.hpp"
#include "netdryrun/platform/linux/kernel_routes.hpp"

namespace netdryrun::platform::frr {

/// Finds one prefix in a router's tables: by asking for it, or in a listing that is shared by all who ask
/// together, whichever costs the router less.
class RouteLookup {
public:
    /// Nothing while the size of the table is awaited.
    static Pending<RouteLookup> plan(const net::RouteQuery& query, Dialogue& dialogue);

    /// The routes that zebra has.
    Pending<net::Routes> routes();

    /// Corrects them by what the kernel has. False while a reply is awaited.
    bool confirm_in_kernel(net::Routes& routes);

    /// Whether a shared listing shows that BGP has no path. If not, it may have one.
    Pending<bool> rules_out_paths();

    /// Whether some session's paths may have outlived it.
    Pending<bool> may_hold_stale_paths();

private:
    RouteLookup(const net::RouteQuery& query, Dialogue& dialogue) : query_(query), dialogue_(dialogue) {}

    bool is_worth_listing(std::uint64_t more_routes = 0) const;

    const net::RouteQuery& query_;
    Dialogue& dialogue_;
    std::optional<std::uint64_t> table_size_; ///< Asked for only if many prefixes are sought.
};

/// Why a route is inactive, where zebra and the kernel disagree.
inline constexpr std::string_view not_in_kernel = "selected, but not in the kernel",
                                  unknown_to_zebra = "unknown to zebra";

Pending<linux_host::KernelTable> kernel_table_of(const std::string& vrf, Dialogue& dialogue);

/// `show ip route … json`, where `what` is a prefix, an address, "summary", or empty for all.
Command route_command(const std::string& vrf, bool is_v6, const std::string& what);

} // namespace netdryrun::platform::frr
