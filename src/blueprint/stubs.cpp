#include "netdryrun/base/error.hpp"
#include "netdryrun/blueprint/blueprint.hpp"
#include "netdryrun/blueprint/plan.hpp"
#include "netdryrun/net/vrf.hpp"

namespace netdryrun::blueprint {
namespace {

using platform::StubRouter;

std::set<std::string> families_of(const Peering& peering) {
    std::set<std::string> families;
    for (const auto& [family, settings] : peering.neighbor.families)
        if (settings.find(net::Setting::activate))
            families.insert(family);
    // IPv4 is on unless it is turned off, and no harm is done by offering it.
    if (!peering.address.is_v6 || families.empty())
        families.insert("ipv4-unicast");
    return families;
}

class StubBuilder {
public:
    explicit StubBuilder(Plan& plan) : plan_(plan) {}

    void add(const Peering& peering) {
        const auto* subnet = subnet_with(peering.address, peering);
        const auto gateway = subnet ? std::nullopt : gateway_to(peering);
        const auto* way = gateway ? subnet_with(*gateway, peering) : subnet;
        const auto segment = way ? segment_of({peering.router->name, way->port}) : std::nullopt;
        auto& stub = stub_for(peering, subnet ? segment : std::nullopt);

        net::Address source;
        if (!segment) {
            source = link_directly(stub, peering);
        } else {
            source = peering.source().value_or(way->address);
            attach(stub, *segment, {gateway.value_or(peering.address), way->network});
            if (gateway)
                add_once(stub.addresses["lo"], {peering.address, host_prefix(peering.address)});
            if (!way->network.contains(source))
                stub.gateways[source] = way->address;
        }
        const auto families = families_of(peering);
        stub.sessions.push_back({peering.address, source, stub.as_number == peering.own_as,
                                 gateway || stub.gateways.contains(source), families,
                                 peering.neighbor.settings});
        for (const bool is_v6 : {false, true})
            if (families.contains(net::unicast_family(is_v6)) &&
                std::ranges::count(stub.announced, is_v6, &net::Prefix::is_v6) == 0)
                std::ranges::copy(prefixes_to_announce(peering, is_v6, number_of_.at(&stub), plan_),
                                  std::back_inserter(stub.announced));

        const auto whom = fmt::format("{}'s neighbor {}", peering.router->name, peering.address.str());
        stub.purpose += (stub.purpose.empty() ? "A stand-in for " : ", and for ") + whom;
        plan_.tell(Topic::stub, peering.line(),
                   fmt::format("{} stands in for {}{}{}", stub.name, whom,
                               peering.remote_as ? "" : ", whose AS is made up",
                               segment ? "" : ", on a link that is made up"));
    }

private:
    const Holding* subnet_with(const net::Address& address, const Peering& peering) const {
        const Holding* best = nullptr;
        for (const auto& [own, holding] : plan_.holdings)
            if (holding.router == peering.router && holding.network.contains(address) &&
                !holding.router->is_loopback(holding.port) &&
                is_in(holding.router->vrf_of(holding.port), Strings{peering.vrf, ""}) &&
                (!best || holding.network.length() > best->network.length()))
                best = &holding;
        return best;
    }

    // That of a static route to the neighbor, if the neighbor can play that part too.
    std::optional<net::Address> gateway_to(const Peering& peering) const {
        for (const auto& route : peering.router->configuration.static_routes) {
            if (route.prefix.length() == 0 || !route.prefix.contains(peering.address) || !route.gateway ||
                route.gateway->is_v6 != peering.address.is_v6 || plan_.holdings.contains(*route.gateway) ||
                !subnet_with(*route.gateway, peering))
                continue;
            const auto* player = or_empty(by_address_, *route.gateway);
            if (!player || player == or_empty(by_address_, peering.address))
                return route.gateway;
        }
        return std::nullopt;
    }

    std::optional<std::size_t> segment_of(const Port& port) const {
        const auto found =
            std::ranges::find_if(plan_.segments, [&](const Segment& each) { return is_in(port, each); });
        return found == plan_.segments.end() ? std::nullopt
                                             : std::optional<std::size_t>(found - plan_.segments.begin());
    }

    // One stub has the IPv4 and the IPv6 address of an AS on a segment.
    StubRouter& stub_for(const Peering& peering, std::optional<std::size_t> segment) {
        auto*& stub = by_address_[peering.address];
        for (auto& other : plan_.stubs)
            if (!stub && segment && ports_.contains({&other, *segment}) &&
                peering.remote_as == other.as_number &&
                std::ranges::none_of(other.sessions, [&](const auto& each) {
                    return each.own.is_v6 == peering.address.is_v6;
                }))
                stub = &other;
        if (stub)
            return *stub;
        if (plan_.routers.size() + plan_.stubs.size() >= most_routers)
            throw Error("with a stub for each BGP neighbor, the lab has more than the limit of {} routers",
                        most_routers);
        constexpr std::uint64_t spare_private_as = 4'294'960'000;
        const auto number = plan_.stubs.size();
        const auto as_number = peering.remote_as.value_or(spare_private_as + number);
        stub = &plan_.stubs.emplace_back();
        *stub = {.name = plan_.claim_name(fmt::format("as{}", as_number)),
                 .as_number = as_number,
                 .router_id = peering.address.is_v6 ? spare_address(false) : peering.address};
        number_of_[stub] = number;
        return *stub;
    }

    void attach(StubRouter& stub, std::size_t segment, const Assignment& assignment) {
        const auto [port, is_new] = ports_.try_emplace({&stub, segment}, next_port_of(stub));
        if (is_new)
            plan_.segments[segment].push_back({stub.name, port->second});
        add_once(stub.addresses[port->second], assignment);
        by_address_[assignment.address] = &stub;
    }

    // A point-to-point link needs no subnet, which might collide with one of production's.
    net::Address link_directly(StubRouter& stub, const Peering& peering) {
        const auto written = peering.source();
        const auto source = written ? *written : spare_address(peering.address.is_v6);
        const auto port = peering.router->add_port(peering.vrf);
        const auto source_port = peering.neighbor.settings.value(net::Setting::source);
        if (!written && is_plain_name(source_port, "-_.") && peering.router->is_loopback(source_port))
            plan_.assign(*peering.router, source_port, {source, host_prefix(source)});
        peering.router->commands.push_back(
            address_command(port.name, {source, host_prefix(peering.address)}));
        plan_.segments.push_back({port});
        attach(stub, plan_.segments.size() - 1, {peering.address, host_prefix(source)});
        return source;
    }

    static std::string next_port_of(const StubRouter& stub) {
        return fmt::format("eth{}", stub.addresses.size() - stub.addresses.count("lo") + 1);
    }

    static void add_once(std::vector<Assignment>& addresses, const Assignment& assignment) {
        if (std::ranges::count(addresses, assignment.address, &Assignment::address) == 0)
            addresses.push_back(assignment);
    }

    net::Address spare_address(bool is_v6) {
        auto& last = is_v6 ? last_spare_v6_ : last_spare_v4_;
        do
            last = last.next().value();
        while (plan_.holdings.contains(last.address()));
        return last.address();
    }

    Plan& plan_;
    std::map<net::Address, StubRouter*> by_address_;
    std::map<const StubRouter*, std::size_t> number_of_;
    std::map<std::pair<const StubRouter*, std::size_t>, std::string> ports_; ///< By segment.
    // From the blocks that are reserved for tests.
    net::Prefix last_spare_v4_ = net::Prefix::parse("198.19.0.0").value(),
                last_spare_v6_ = net::Prefix::parse("2001:2::").value();
};

} // namespace

void add_stubs(Plan& plan) {
    auto peerings = plan.peerings_with_strangers();
    std::stable_partition(peerings.begin(), peerings.end(),
                          [](const Peering& each) { return !each.address.is_v6; });
    StubBuilder builder(plan);
    for (const auto& peering : peerings)
        builder.add(peering);
}

} // namespace netdryrun::blueprint
