#pragma once

#include "netdryrun/net/configuration.hpp"
#include "netdryrun/platform/bird/instances.hpp"
#include "netdryrun/platform/bird/interpreter.hpp"

namespace netdryrun::platform::bird {

/// What the configuration tells a router that has these interfaces.
net::Configuration read_configuration(Document document, const net::Interfaces& interfaces);

/// A configuration while it is read.
struct ConfigReading {
    std::shared_ptr<const Program> program;
    std::vector<Instance> instances;
    net::Configuration config;

    const Document& document() const { return program->document; }
    /// The constant at a token, as text. Empty if it is not known.
    std::string constant_at(std::size_t token) const {
        return Interpreter(*program).constant_at(token).str();
    }
    /// Notes the option that starts with these words, if it is on, with the constant that follows them.
    void copy(const Options& from, std::string_view opening, net::Settings& to, net::Setting setting) const;
    /// The instance's router ID, or else the router's.
    void copy_router_id(const Instance& instance, net::Settings& to) const;
};

void add_bgp(ConfigReading& reading);
void add_ospf_instance(const Instance& instance, const net::Interfaces& interfaces, ConfigReading& reading);

} // namespace netdryrun::platform::bird
