#include "netdryrun/diff/snapshot.hpp"

namespace netdryrun::diff {
namespace {

class Normalizer {
public:
    Normalizer(const topology::Topology& topology, const topology::Node& node)
        : topology_(topology), node_(node) {}

    void normalize(net::Table& table) const {
        table.change_all([this](net::PrefixState& state) { normalize(state); });
        remove_link_local(table);
        for (const bool is_v6 : {false, true}) {
            const net::Prefix everything({.is_v6 = is_v6}, 0);
            auto state = or_empty(table, everything);
            std::erase_if(state.routes, is_from_router_advertisement);
            table.assign(everything, std::move(state));
        }
    }

    // Next hops stay as they are, for a walk to tell the neighbors on a link apart.
    void normalize(net::KernelRouting& routing) const {
        for (auto& [name, table] : routing.tables) {
            table.change_all([this](net::PrefixState& state) {
                std::erase_if(state.routes,
                              [this](const net::Route& route) { return is_management_route(route); });
            });
            if (name != net::KernelRouting::local)
                remove_link_local(table);
        }
    }

private:
    static void remove_link_local(net::Table& table) {
        std::vector<net::Prefix> link_local;
        for (const auto& [prefix, state] : table)
            if (prefix.address().is_link_local())
                link_local.push_back(prefix);
        for (const auto& prefix : link_local)
            table.assign(prefix, {});
    }

    void normalize(net::PrefixState& state) const {
        std::erase_if(state.routes, [this](const net::Route& route) { return is_management_route(route); });
        for (auto& route : state.routes) {
            for (auto& hop : route.next_hops)
                if (hop.address)
                    hop.address = steady(*hop.address);
            std::ranges::sort(route.next_hops);
        }
        for (auto& path : state.paths)
            steady_hops(path.next_hops);
        std::ranges::sort(state.routes, {}, [](const net::Route& route) {
            return std::tie(route.inactive_because, route.protocol, route.next_hops);
        });
        drop_echoes_of_connected(state.routes);
        std::ranges::sort(state.paths, {}, [](const net::Path& path) {
            return std::tie(path.from, path.as_path, path.next_hops, path.med, path.communities);
        });
    }

    // Depending on when it hears of an address, a router may list its subnet again, even as the kernel's.
    static void drop_echoes_of_connected(net::Routes& routes) {
        net::Routes kept;
        for (const auto& route : routes) {
            const auto is_its_original = [&](const net::Route& other) {
                return other.protocol == "connected" && other.next_hops == route.next_hops &&
                       other.active() >= route.active();
            };
            if (!is_one_of(route.protocol, {"connected", "kernel"}) ||
                std::ranges::none_of(kept, is_its_original))
                kept.push_back(route);
        }
        routes = std::move(kept);
    }

    // Unnumbered BGP sends router advertisements, and the kernel makes a default route of the latest.
    static bool is_from_router_advertisement(const net::Route& route) {
        return route.protocol == "kernel" && !route.next_hops.empty() &&
               std::ranges::all_of(route.next_hops, [](const net::NextHop& hop) {
                   return hop.address == net::Address::parse("fe80::");
               });
    }

    // What the runtime put there. A routing protocol's route to the management subnet is a real leak.
    bool is_management_route(const net::Route& route) const {
        const auto by_management = [](const net::NextHop& hop) {
            return hop.interface == topology::management_interface;
        };
        return node_.has_management_interface() &&
               is_one_of(route.protocol, {"connected", "local", "kernel"}) && !route.next_hops.empty() &&
               std::ranges::all_of(route.next_hops, by_management);
    }

    // One address stands for all that are handed out afresh at each boot.
    net::Address steady(const net::Address& address) const {
        if (address.is_link_local() && address.is_generated())
            return net::Prefix(address, 64).address();
        for (const auto& subnet : {topology_.management_v4, topology_.management_v6})
            if (subnet && subnet->contains(address) && node_.has_management_interface())
                return subnet->address();
        return address;
    }

    void steady_hops(std::vector<net::Address>& hops) const {
        // An IPv6 path has a link-local next hop beside its global one.
        if (hops.size() > 1)
            hops.resize(1);
        for (auto& hop : hops)
            hop = steady(hop);
    }

    const topology::Topology& topology_;
    const topology::Node& node_;
};

bool names_a_family(std::string_view word) {
    return word == "evpn" || word == "communities" || word == Gap::traffic || word.starts_with("view-") ||
           ((word.starts_with("ipv4-") || word.starts_with("ipv6-")) && word.substr(5) != "unicast");
}

} // namespace

void refuse_unknown_exclusions(const Strings& excluded, const Strings& nodes) {
    for (const auto& item : excluded)
        if (const auto node = split(item, ':').front();
            !is_in(node, nodes) && (node != item || !names_a_family(item)))
            throw Error("--exclude: '{}' is no node or address family{}", node, did_you_mean(node, nodes));
}

void Snapshot::add_evidence(const platform::Replies& replies) {
    const auto question = [](const platform::ReplyPtr& reply) {
        return std::tie(reply->node, reply->command);
    };
    evidence.insert(evidence.begin(), replies.begin(), replies.end());
    std::ranges::stable_sort(evidence, {}, question);
    const auto are_alike = [&](const auto& one, const auto& other) {
        return question(one) == question(other);
    };
    evidence.erase(std::unique(evidence.begin(), evidence.end(), are_alike), evidence.end());
}

bool Snapshot::knows(const Place& place) const {
    const auto& devices = node(place.first).kernel.devices;
    return devices.contains(place.second) && devices.at(place.second).vrf_table.empty();
}

bool Snapshot::owns(const std::string& name, const net::Address& address) const {
    return or_empty(node(name).kernel_routing.tables, net::KernelRouting::local)
        .contains({address, address.bits()});
}

Strings Snapshot::owners_of(const net::Address& address) const {
    Strings owners;
    for (const auto* nodes : {&routers, &hosts})
        for (const auto& [name, state] : *nodes)
            if (owns(name, address))
                owners.push_back(name);
    return owners;
}

std::size_t Snapshot::delivered_flows() const {
    return static_cast<std::size_t>(
        std::ranges::count_if(traffic, [](const auto& flow) { return flow.second.is_delivered(); }));
}

bool Snapshot::shows_working_network() const {
    bool has_static_route = false, has_session = false;
    for (const auto& [node, router] : routers) {
        if (!router.igp.adjacencies.empty() ||
            std::ranges::any_of(router.sessions, &net::Session::established))
            return true;
        has_session |= !router.sessions.empty();
        for (const auto& [vrf, table] : router.vrfs)
            for (const auto& [prefix, state] : table)
                for (const auto& route : state.routes) {
                    if (route.active() && net::is_learned(route.protocol))
                        return true;
                    has_static_route |= route.active() && route.protocol == "static";
                }
    }
    return has_static_route && !has_session;
}

void normalize(net::NodeState& router, const topology::Topology& topology, const topology::Node& node) {
    for (auto& [vrf, table] : router.vrfs)
        Normalizer(topology, node).normalize(table);
}

void normalize(net::KernelRouting& routing, const topology::Topology& topology, const topology::Node& node) {
    Normalizer(topology, node).normalize(routing);
}

} // namespace netdryrun::diff
