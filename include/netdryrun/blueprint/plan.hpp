#pragma once

#include "netdryrun/platform/importer.hpp"

#include <deque>

namespace netdryrun::blueprint {

using Assignment = net::Interface::Assignment;
using Topic = platform::Notice::Topic;

struct Port {
    std::string node, name;

    std::string str() const { return node + ":" + name; }
    auto operator<=>(const Port&) const = default;
};

/// A network that does not hold the address is the far end of a point-to-point link.
std::string address_command(const std::string& port, const Assignment& assignment);

/// Ports that hear each other. One that is alone leads to nothing that the files show.
using Segment = std::vector<Port>;

struct Router : platform::ImportedRouter {
    Strings commands; ///< For the addresses that production sets outside the configuration.

    /// Empty for the default one.
    std::string vrf_of(const std::string& port) const;
    bool is_loopback(const std::string& port) const;
    /// Adds a port that production does not have.
    Port add_port(const std::string& vrf);
};

/// An address that a router has.
struct Holding : Assignment {
    const Router* router;
    std::string port;
    net::ConfigLine line; ///< Empty if it is a guess.
};

/// One end of a BGP session, with what it inherits from its group.
struct Peering {
    Router* router;
    std::string vrf; ///< Empty for the default one.
    net::Address address;
    net::NeighborConfig neighbor;
    std::uint64_t own_as = 0;
    std::optional<std::uint64_t> remote_as; ///< Nothing for any but its own.

    /// The address that it speaks from, if the configuration says.
    std::optional<net::Address> source() const;
    const net::ConfigLine& line() const { return *neighbor.settings.find(net::Setting::remote_as); }
};

/// A lab, as far as it has been worked out.
struct Plan {
    std::deque<Router> routers;
    std::multimap<net::Address, Holding> holdings;
    std::vector<Segment> segments;
    std::deque<platform::StubRouter> stubs;
    std::set<std::string> names; ///< Of all nodes.
    Strings links_to_add;        ///< Each as an entry of the topology's `links`.
    platform::Notices notices;

    /// `wanted`, with a number after it if that is taken.
    std::string claim_name(const std::string& wanted);
    void tell(Topic topic, const net::ConfigLine& line, std::string text);
    /// Gives a router an address that its configuration does not.
    void assign(Router& router, const std::string& port, const Assignment& assignment);

    /// The neighbors that have an address, and whose address no router has.
    std::vector<Peering> peerings_with_strangers();
};

// The steps, in their order.

/// Throws InvalidInput if two routers have one name or one address.
void take_in(std::vector<platform::ImportedRouter> routers, Plan& plan);
void link_shared_subnets(Plan& plan);
/// Completes the sessions between two of the routers whose addresses are set outside their configurations.
void guess_missing_addresses(Plan& plan);
void add_stubs(Plan& plan);

/// What a stub announces over a session: a few prefixes that the far end's policy accepts. The plan is told
/// if there are none.
std::vector<net::Prefix> prefixes_to_announce(const Peering& peering, bool is_v6, std::size_t stub_number,
                                              Plan& plan);

inline net::Prefix host_prefix(const net::Address& address) {
    return {address, address.bits()};
}

} // namespace netdryrun::blueprint
