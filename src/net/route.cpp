#include "netdryrun/net/route.hpp"

namespace netdryrun::net {

std::string NextHop::str() const {
    if (action != Action::forward)
        return action == Action::blackhole ? "blackhole" : "reject";
    return address ? address->str() + (interface.empty() ? "" : "%" + interface) : interface;
}

void reconcile(Routes& routes, const Paths& paths) {
    const auto is_bgp = [](const Route& route) { return route.protocol.starts_with("bgp"); };
    bool learned = false, usable = false, stale_in_use = false, fresh_in_use = false;
    for (const auto& path : paths) {
        if (path.from.empty())
            continue;
        learned = true;
        usable |= path.usable;
        (path.stale ? stale_in_use : fresh_in_use) |= path.best || path.multipath;
    }
    if (learned && std::ranges::none_of(routes, is_bgp))
        routes.push_back({"bgp", usable ? "not selected" : "received, but unusable", {}});
    for (auto& route : routes)
        if (is_bgp(route) && route.active() && stale_in_use && !fresh_in_use)
            route.inactive_because = "stale, left by graceful restart";
}

} // namespace netdryrun::net
