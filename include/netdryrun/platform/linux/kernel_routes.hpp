#pragma once

#include "netdryrun/net/address.hpp"
#include "netdryrun/platform/dialogue.hpp"

namespace netdryrun::platform::linux_host {

/// One of the kernel's route tables, read with iproute2 or BusyBox.
struct KernelTable {
    static constexpr std::uint32_t main = 254, local = 255;

    /// The cheapest way to find a prefix depends on the table's size and on how many are sought.
    enum class Search {
        filter, ///< List the one prefix. `ip` still goes through the whole table.
        dump,   ///< List the table, which all who ask together share.
        lookup, ///< Look the address up, and filter only if that finds another prefix.
    };

    std::string name_space; ///< Empty for the node's own.
    std::uint32_t id = main;
    Search search = Search::filter;

    /// Whether it has a route to exactly this prefix, over a link that is up.
    Pending<bool> has_route(const net::Prefix& prefix, Dialogue& dialogue) const;

    /// Whether it delivers the prefix to the node itself, as it does a loopback's in place of a route.
    Pending<bool> is_local(const net::Prefix& prefix, Dialogue& dialogue) const;

    /// Lists a table of any size. As its output arrives, it adds each prefix that `has_route` would find.
    Command list_whole(bool is_v6, std::vector<net::Prefix>& prefixes) const;
};

} // namespace netdryrun::platform::linux_host
