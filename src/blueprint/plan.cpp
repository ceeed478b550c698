#include "netdryrun/blueprint/plan.hpp"

#include "netdryrun/blueprint/blueprint.hpp"
#include "netdryrun/input/problems.hpp"
#include "netdryrun/net/as_path.hpp"
#include "netdryrun/net/vrf.hpp"

namespace netdryrun::blueprint {
namespace {

using net::Setting;

net::NeighborConfig with_its_group(net::NeighborConfig neighbor, const net::BgpConfig& bgp) {
    const auto& group = or_empty(bgp.neighbors, neighbor.settings.value(Setting::peer_group));
    neighbor.settings.inherit(group.settings);
    for (const auto& [family, settings] : group.families)
        neighbor.families[family].inherit(settings);
    return neighbor;
}

std::optional<std::uint64_t> as_number(const std::string& written) {
    return to_number<std::uint32_t>(net::normalize_as_path(written));
}

// For a listen range that no router calls from: a free address in it, on one of the listener's subnets.
std::optional<net::Address> caller_from(const net::Prefix& range, const Router& listener, const Plan& plan) {
    std::optional<net::Address> free;
    for (const auto& [address, holding] : plan.holdings) {
        if (holding.router != &listener && range.contains(address))
            return std::nullopt;
        if (holding.router != &listener || listener.is_loopback(holding.port) || free)
            continue;
        const auto& narrower = range.length() > holding.network.length() ? range : holding.network;
        auto candidate = std::optional(host_prefix(narrower.address()));
        if (holding.network.length() < address.bits() - 1)
            candidate = candidate->next();
        while (candidate && plan.holdings.contains(candidate->address()))
            candidate = candidate->next();
        if (candidate && range.contains(candidate->address()) &&
            holding.network.contains(candidate->address()))
            free = candidate->address();
    }
    return free;
}

void add_holdings(const Router& router, Plan& plan, std::vector<input::Problem>& problems) {
    for (const auto& [port, interface] : router.configuration.interfaces) {
        for (const auto& assigned : interface.addresses) {
            const auto& address = assigned.address;
            if (assigned.line.is_negated || address.is_link_local() || address.is_loopback())
                continue;
            if (plan.holdings.size() == most_addresses)
                throw Error("the routers have more than the limit of {} addresses", most_addresses);
            const auto [first, last] = plan.holdings.equal_range(address);
            const auto rival = std::find_if(first, last, [&, &port = port](const auto& entry) {
                const Holding& other = entry.second;
                return other.router != &router && other.router->vrf_of(other.port) == router.vrf_of(port);
            });
            if (rival != last)
                problems.push_back(
                    {assigned.line.file,
                     {assigned.line.line, 0},
                     fmt::format("{} has the address {}, and so has {} at {}", router.name, address.str(),
                                 rival->second.router->name,
                                 input::locate(rival->second.line.file, {rival->second.line.line, 0}))});
            plan.holdings.emplace(address, Holding{assigned, &router, port, assigned.line});
        }
    }
}

} // namespace

std::string Router::vrf_of(const std::string& port) const {
    return vrfs.contains(port) ? port : or_empty(ports, port).vrf;
}

bool Router::is_loopback(const std::string& port) const {
    const auto stem = lower(port.substr(0, port.find_first_of("0123456789-_.")));
    return vrfs.contains(port) || is_one_of(stem, {"lo", "loop", "loopback", "dummy"});
}

Port Router::add_port(const std::string& vrf) {
    for (int number = 1;; ++number)
        if (const auto port = fmt::format("eth{}", number); ports.emplace(port, PortFacts{vrf}).second)
            return {name, port};
}

std::string address_command(const std::string& port, const Assignment& assignment) {
    const auto& [address, network] = assignment;
    return network.contains(address)
               ? fmt::format("ip address add {}/{} dev {}", address.str(), network.length(), port)
               : fmt::format("ip address add {} peer {} dev {}", address.str(), network.str(), port);
}

std::optional<net::Address> Peering::source() const {
    const auto written = neighbor.settings.value(Setting::source);
    if (const auto named = net::Address::parse(written))
        return named->is_v6 == address.is_v6 ? named : std::nullopt;
    for (const auto& assigned : or_empty(router->configuration.interfaces, written).addresses)
        if (assigned.address.is_v6 == address.is_v6 && !assigned.address.is_link_local())
            return assigned.address;
    return std::nullopt;
}

std::string Plan::claim_name(const std::string& wanted) {
    auto name = wanted;
    for (int number = 2; !names.insert(name).second; ++number)
        name = fmt::format("{}-{}", wanted, number);
    return name;
}

void Plan::tell(Topic topic, const net::ConfigLine& line, std::string text) {
    notices.push_back({topic, line.file, line.line, std::move(text)});
}

void Plan::assign(Router& router, const std::string& port, const Assignment& assignment) {
    router.commands.push_back(address_command(port, assignment));
    router.configuration.interfaces[port].addresses.push_back({assignment});
    holdings.emplace(assignment.address, Holding{assignment, &router, port});
}

std::vector<Peering> Plan::peerings_with_strangers() {
    std::vector<Peering> found;
    for (auto& router : routers) {
        for (const auto& [vrf, bgp] : router.configuration.bgp) {
            for (const auto& [name, written] : bgp.neighbors) {
                Peering peering{
                    &router, router.vrfs.contains(vrf) ? vrf : "", {}, with_its_group(written, bgp)};
                const auto& settings = peering.neighbor.settings;
                if (!settings.find(Setting::remote_as))
                    continue;
                peering.own_as = as_number(bgp.line.value).value_or(0);
                const auto remote_as = settings.value(Setting::remote_as);
                peering.remote_as = remote_as == "internal" ? peering.own_as : as_number(remote_as);

                std::vector addresses{net::Address::parse(name)};
                for (const auto& range : written.listens_to)
                    addresses.push_back(caller_from(range, router, *this));
                for (const auto& address : addresses)
                    if (address && !address->is_link_local() && !address->is_loopback() &&
                        !holdings.contains(*address))
                        found.emplace_back(peering).address = *address;
            }
        }
    }
    return found;
}

void take_in(std::vector<platform::ImportedRouter> routers, Plan& plan) {
    std::vector<input::Problem> problems;
    std::map<std::string, std::string> source_of;
    for (auto& imported : routers) {
        plan.routers.push_back({std::move(imported)});
        const auto& router = plan.routers.back();
        plan.names.insert(router.name);
        if (const auto [first, is_new] = source_of.emplace(router.name, router.source); is_new)
            add_holdings(router, plan, problems);
        else
            problems.push_back({router.source,
                                {},
                                fmt::format("this router is named {}, and so is the one in {}", router.name,
                                            first->second)});
    }
    if (!problems.empty())
        throw input::InvalidInput(std::move(problems));
}

} // namespace netdryrun::blueprint
