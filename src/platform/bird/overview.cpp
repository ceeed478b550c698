#include "netdryrun/platform/bird/overview.hpp"

#include "netdryrun/platform/dialogue.hpp"

namespace netdryrun::platform::bird {
namespace {

// `merge paths` gives the kernel the next hops of more routes than the selected one.
bool carries_out(const net::Route* in_kernel, const ListedRoute& route) {
    return in_kernel && std::ranges::any_of(route.next_hops, [&](const net::NextHop& hop) {
               return is_in(hop, in_kernel->next_hops);
           });
}

// The kernel keeps these in its local table.
bool is_own_address(const ListedRoute& route) {
    return route.protocol == "connected" && (route.next_hops.front().interface == "lo" ||
                                             route.prefix.length() == route.prefix.address().bits());
}

// BIRD knows of these only with a `direct` protocol, or a kernel protocol that learns.
net::Route not_from_bird(net::Route route) {
    const bool is_on_link = std::ranges::all_of(route.next_hops, [](const net::NextHop& hop) {
        return !hop.address && hop.action == net::NextHop::Action::forward;
    });
    route.protocol = is_on_link ? "connected" : "kernel";
    return route;
}

} // namespace

Overview::Overview(const Outcome& listing)
    : protocols_(parse_protocols(listing)), v4_tables_(protocols_, false), v6_tables_(protocols_, true) {
    for (std::size_t i = 0; i < protocols_.size(); ++i) {
        const auto& protocol = protocols_[i];
        places_[protocol.name] = i;
        if (protocol.is_session())
            neighbors_[protocol.name] = sessions_.emplace_back(protocol.session()).neighbor;
        for (const auto& channel : protocol.channels)
            route_count_ += protocol.type == "Pipe" ? 0 : channel.imported;
    }
}

const ProtocolStatus& Overview::protocol(const std::string& name) const {
    if (!places_.contains(name))
        throw Unready("it has a route from {}, which is none of its protocols", one_line(name));
    return protocols_[places_.at(name)];
}

const ListedRoute* Overview::selected(const ListedRoutes& listed) const {
    const auto found = std::ranges::find_if(listed, [this](const ListedRoute& route) {
        return route.is_selected && route.table == tables(route.prefix.is_v6()).main();
    });
    return found == listed.end() ? nullptr : &*found;
}

bool Overview::is_stale(const ListedRoute& route) const {
    return route.protocol == "bgp" && (route.path.stale || protocol(route.source).is_restarting_gracefully);
}

std::string Overview::why_inactive(const ListedRoute& route, const net::Route* forwarded_by) const {
    const auto& roles = tables(route.prefix.is_v6());
    if (route.table != roles.main())
        return "only in table " + route.table;
    if (route.protocol == "bgp" && !route.path.usable)
        return "its next hop is unreachable";
    if (!route.is_selected)
        return "not selected";
    if (is_stale(route))
        return "stale, left by graceful restart";
    // A route server forwards nothing, so selecting a client's route is all that it does with it.
    const bool is_only_served = !roles.feeds_kernel() && protocol(route.source).serves_client();
    if (is_only_served || is_own_address(route) || carries_out(forwarded_by, route))
        return "";
    return forwarded_by ? "the kernel uses another route" : "not exported to the kernel";
}

net::PrefixState Overview::state_of(const net::Prefix& prefix, const ListedRoutes& listed,
                                    const net::Routes& in_kernel) const {
    const auto& roles = tables(prefix.is_v6());
    const auto* forwarded_by =
        in_kernel.empty() || !in_kernel.front().active() ? nullptr : &in_kernel.front();
    const auto is_copy = [&](const ListedRoute& route) {
        return route.table != roles.main() && std::ranges::any_of(listed, [&](const ListedRoute& other) {
                   return other.table == roles.main() && other.source == route.source;
               });
    };
    net::PrefixState state;
    bool is_kernel_explained = false;
    for (const auto& route : listed) {
        if (roles.is_sessions_own(route.table) || roles.is_in_vrf(route.table) || is_copy(route))
            continue;
        net::Route known{route.protocol, why_inactive(route, forwarded_by), route.next_hops};
        const bool is_chosen = route.is_selected && route.table == roles.main();
        if (is_chosen && carries_out(forwarded_by, route)) {
            known.next_hops = forwarded_by->next_hops;
            is_kernel_explained = true;
        }
        if (!is_in(known, state.routes))
            state.routes.push_back(std::move(known));
        if (route.protocol != "bgp")
            continue;
        auto& path = state.paths.emplace_back(route.path);
        path.from = neighbors_.contains(route.source) ? neighbors_.at(route.source) : route.source;
        path.best = is_chosen && path.usable;
        path.stale = is_stale(route);
    }
    if (forwarded_by && !is_kernel_explained)
        state.routes.push_back(not_from_bird(*forwarded_by));
    return state;
}

} // namespace netdryrun::platform::bird
