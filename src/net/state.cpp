#include "netdryrun/net/state.hpp"

namespace netdryrun::net {

SessionFamily Session::family(const std::string& name) const {
    const auto found = families.find(name);
    return found == families.end() ? SessionFamily{} : found->second;
}

bool Session::awaits_end_of_rib() const {
    return std::ranges::any_of(families, [](const auto& entry) { return entry.second.awaits_end_of_rib; });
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

bool owns(const Interfaces& interfaces, const Address& address) {
    return std::ranges::any_of(interfaces,
                               [&](const Interface& interface) { return interface.has(address); });
}

} // namespace netdryrun::net
