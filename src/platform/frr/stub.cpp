#include "netdryrun/platform/frr/importer.hpp"

#include <fmt/format.h>

namespace netdryrun::platform::frr {
namespace {

std::string_view ip_of(const net::Address& address) {
    return address.is_v6 ? "ipv6" : "ip";
}

Strings session_settings(const StubRouter::Session& session) {
    using enum net::Setting;
    Strings settings{session.is_internal ? "remote-as internal" : "remote-as external",
                     "update-source " + session.own.str()};
    if (session.settings.find(ttl_security))
        settings.push_back("ttl-security hops " + session.settings.value(ttl_security));
    else if (session.is_multihop && !session.is_internal)
        settings.emplace_back("ebgp-multihop 255");
    if (session.settings.find(password))
        settings.push_back("password " + session.settings.value(password));
    if (session.settings.find(bfd) || session.settings.find(bfd_profile))
        settings.emplace_back("bfd");
    static const std::map<std::string, std::string> counterparts{{"provider", "customer"},
                                                                 {"customer", "provider"},
                                                                 {"rs-server", "rs-client"},
                                                                 {"rs-client", "rs-server"},
                                                                 {"peer", "peer"}};
    if (counterparts.contains(session.settings.value(role)))
        settings.push_back("local-role " + counterparts.at(session.settings.value(role)));
    return settings;
}

void add_family(const StubRouter& stub, const std::string& family, Strings& config) {
    auto heading = family == "evpn" ? "l2vpn evpn" : family;
    if (const auto dash = heading.find('-'); dash != std::string::npos)
        heading[dash] = ' ';
    config.push_back(" address-family " + heading);
    for (const auto& prefix : stub.announced)
        if (net::family_of(prefix) == family)
            config.push_back("  network " + prefix.str());
    for (const auto& session : stub.sessions) {
        if (!session.families.contains(family))
            continue;
        config.push_back(fmt::format("  neighbor {} activate", session.neighbor.str()));
        if (family.ends_with("-unicast"))
            config.push_back(fmt::format("  neighbor {} filter-list OWN out", session.neighbor.str()));
    }
    config.emplace_back(" exit-address-family");
}

} // namespace

std::string stub_configuration(const StubRouter& stub) {
    Strings config{"! " + one_line(stub.purpose, 1000),
                   "! It announces its `network` lines, which are there to be edited, and passes nothing on.",
                   "hostname " + stub.name, "!"};
    for (const auto& [port, assignments] : stub.addresses) {
        config.push_back("interface " + port);
        for (const auto& [address, network] : assignments)
            if (network.contains(
                    address)) // FRR cannot give an IPv6 address a peer, so the topology does that.
                config.push_back(
                    fmt::format(" {} address {}/{}", ip_of(address), address.str(), network.length()));
        config.emplace_back("!");
    }
    for (const auto& [destination, gateway] : stub.gateways)
        config.push_back(fmt::format("{} route {}/{} {}", ip_of(destination), destination.str(),
                                     destination.bits(), gateway.str()));
    config.insert(config.end(), {"bgp as-path access-list OWN seq 5 permit ^$", "!",
                                 fmt::format("router bgp {}", stub.as_number),
                                 " bgp router-id " + stub.router_id.str(), " no bgp ebgp-requires-policy",
                                 " no bgp default ipv4-unicast", " no bgp network import-check"});
    std::set<std::string> families;
    for (const auto& session : stub.sessions) {
        for (const auto& setting : session_settings(session))
            config.push_back(fmt::format(" neighbor {} {}", session.neighbor.str(), setting));
        families.insert(session.families.begin(), session.families.end());
    }
    for (const auto& family : families)
        add_family(stub, family, config);
    return join(config, "\n") + '\n';
}

} // namespace netdryrun::platform::frr
