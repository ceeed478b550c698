#include "netdryrun/blueprint/plan.hpp"

#include <fmt/format.h>

namespace netdryrun::blueprint {
namespace {

// VRFs of different names are there to use one subnet twice.
bool are_neighbors(const Holding& one, const Holding& other) {
    const auto vrf = one.router->vrf_of(one.port), other_vrf = other.router->vrf_of(other.port);
    return one.router != other.router && one.address != other.address &&
           one.network.contains(other.address) && other.network.contains(one.address) &&
           !one.router->is_loopback(one.port) && !other.router->is_loopback(other.port) &&
           (vrf.empty() || other_vrf.empty() || vrf == other_vrf);
}

std::map<Port, std::set<Port>> neighbors_by_subnet(const Plan& plan) {
    std::map<Port, std::set<Port>> neighbors;
    for (const auto& [address, own] : plan.holdings)
        for (auto other = plan.holdings.lower_bound(own.network.address());
             other != plan.holdings.end() && own.network.contains(other->first); ++other)
            if (are_neighbors(own, other->second))
                neighbors[{own.router->name, own.port}].insert(
                    {other->second.router->name, other->second.port});
    return neighbors;
}

// It speaks a protocol to someone, and has no subnet that could say to whom.
bool is_unnumbered(const Router& router, const std::string& port) {
    const auto& interface = or_empty(router.configuration.interfaces, port);
    const bool speaks_an_igp = std::ranges::any_of(interface.igps, [&](const auto& igp) {
        return !igp.second.find(net::Setting::passive) &&
               (interface.addresses.empty() || igp.second.find(net::Setting::network_type));
    });
    const bool has_subnet = std::ranges::any_of(interface.addresses, [](const Assignment& each) {
        return each.network != host_prefix(each.address) && !each.address.is_link_local();
    });
    return !router.is_loopback(port) &&
           (router.ports.at(port).is_unnumbered || (speaks_an_igp && !has_subnet));
}

bool mentions(const std::string& description, const std::string& node) {
    auto text = lower(description);
    std::ranges::replace_if(
        text, [](unsigned char c) { return std::isalnum(c) == 0; }, ' ');
    auto name = lower(node.substr(0, node.find('.')));
    std::ranges::replace_if(
        name, [](unsigned char c) { return std::isalnum(c) == 0; }, ' ');
    return contains(" " + text + " ", " " + name + " ");
}

struct LooseEnd {
    Port port;
    std::string description;
    bool is_listed = false;
};

// Descriptions may be out of date, so they only fill in the line that is suggested.
void list_links_to_add(std::vector<LooseEnd> ends, Plan& plan) {
    for (auto& near : ends) {
        if (std::exchange(near.is_listed, true))
            continue;
        const auto far = std::ranges::find_if(ends, [&](const LooseEnd& other) {
            return !other.is_listed && other.port.node != near.port.node &&
                   (ends.size() == 2 || (mentions(near.description, other.port.node) &&
                                         mentions(other.description, near.port.node)));
        });
        if (far != ends.end())
            far->is_listed = true;
        plan.links_to_add.push_back(fmt::format(R"(- endpoints: ["{}", "{}"])", near.port.str(),
                                                far == ends.end() ? "ROUTER:INTERFACE" : far->port.str()));
        plan.tell(Topic::to_do, {},
                  fmt::format("{} is unnumbered, so no subnet says where it leads; add to `links`: {}",
                              near.port.str(), plan.links_to_add.back()));
    }
}

// A router's ID is by custom its loopback address, which is often set outside its configuration.
void guess_loopbacks(Plan& plan) {
    std::set<net::Address> wanted;
    for (const auto& peering : plan.peerings_with_strangers())
        if (peering.neighbor.settings.find(net::Setting::source))
            wanted.insert(peering.address);
    for (auto& router : plan.routers) {
        const auto& bgp = or_empty(router.configuration.bgp, "default");
        const auto id = net::Address::parse(bgp.settings.value(net::Setting::router_id));
        if (!id || plan.holdings.contains(*id))
            continue;
        const auto& originated = or_empty(bgp.families, "ipv4-unicast").originations;
        if (!wanted.contains(*id) &&
            std::ranges::count(originated, host_prefix(*id), &net::Origination::prefix) == 0)
            continue;
        plan.assign(router, "lo", {*id, host_prefix(*id)});
        plan.tell(Topic::guessed, *bgp.settings.find(net::Setting::router_id),
                  fmt::format("no interface has the router ID {}, so the lab puts it on {}:lo", id->str(),
                              router.name));
    }
}

// Each is the other's AS, and the addresses that they call could be on one small subnet.
std::optional<net::Prefix> subnet_between(const Peering& one, const Peering& other) {
    constexpr int most_host_bits = 8;
    const auto expects = [](const Peering& near, const Peering& far) {
        return near.remote_as ? near.remote_as == far.own_as : near.own_as != far.own_as;
    };
    if (one.router == other.router || one.address == other.address || !expects(one, other) ||
        !expects(other, one))
        return std::nullopt;
    // `external` says so little that the addresses must say more.
    const int host_bits = one.remote_as && other.remote_as ? most_host_bits : 2;
    for (int length = one.address.bits() - 1; length >= one.address.bits() - host_bits; --length)
        if (const net::Prefix subnet(one.address, length); subnet.contains(other.address))
            return subnet;
    return std::nullopt;
}

bool is_beyond_known_subnets(const Peering& peering, const Plan& plan) {
    return std::ranges::none_of(plan.holdings, [&](const auto& entry) {
        return entry.second.router == peering.router && entry.second.network.contains(peering.address);
    });
}

} // namespace

void link_shared_subnets(Plan& plan) {
    const auto neighbors = neighbors_by_subnet(plan);
    std::set<Port> placed;
    std::vector<LooseEnd> loose_ends;
    for (const auto& router : plan.routers) {
        for (const auto& [name, details] : router.ports) {
            const Port port{router.name, name};
            if (name == "lo" || router.vrfs.contains(name) || !placed.insert(port).second)
                continue;
            Segment segment{port};
            for (std::size_t i = 0; i < segment.size(); ++i)
                for (const auto& next : or_empty(neighbors, segment[i]))
                    if (placed.insert(next).second)
                        segment.push_back(next);
            if (segment.size() == 1 && is_unnumbered(router, name))
                loose_ends.push_back({port, details.description});
            else
                plan.segments.push_back(std::move(segment));
        }
    }
    list_links_to_add(std::move(loose_ends), plan);
}

void guess_missing_addresses(Plan& plan) {
    guess_loopbacks(plan);
    auto peerings = plan.peerings_with_strangers();
    std::erase_if(peerings, [&](const Peering& each) { return !is_beyond_known_subnets(each, plan); });
    for (const auto& near : peerings) {
        const Peering* far = nullptr;
        net::Prefix subnet;
        for (const auto& other : peerings) {
            const auto shared = subnet_between(near, other);
            if (shared && shared->length() > subnet.length() && !plan.holdings.contains(other.address))
                std::tie(far, subnet) = std::pair(&other, *shared);
        }
        if (!far || plan.holdings.contains(near.address))
            continue;
        const Segment link{near.router->add_port(near.vrf), far->router->add_port(far->vrf)};
        plan.assign(*near.router, link[0].name, {far->address, subnet});
        plan.assign(*far->router, link[1].name, {near.address, subnet});
        plan.segments.push_back(link);
        plan.tell(Topic::guessed, near.line(),
                  fmt::format("no interface has {} or {}, but {} and {} name each other's AS, so the lab "
                              "links {} and {} on {}",
                              far->address.str(), near.address.str(), near.router->name, far->router->name,
                              link[0].str(), link[1].str(), subnet.str()));
    }
}

} // namespace netdryrun::blueprint
