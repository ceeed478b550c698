#include "netdryrun/platform/sonic/sonic.hpp"

#include "netdryrun/platform/frr/embedded.hpp"

namespace netdryrun::platform::sonic {
namespace {

// The topology's eth1 only carries the frames of Ethernet0, which has the addresses. Each port has four
// lanes.
void join_ports_to_links(net::Ports& ports) {
    constexpr int lanes = 4;
    for (const auto& [name, link] : net::Ports(ports)) {
        const auto number = name.starts_with("eth") ? to_number<std::uint16_t>(name.substr(3)) : std::nullopt;
        const auto port = ports.find(fmt::format("Ethernet{}", (number.value_or(0) - 1) * lanes));
        if (port == ports.end())
            continue;
        port->second.other_names.push_back(name);
        port->second.has_carrier &= link.has_carrier;
        ports.erase(name);
    }
}

class Reader : public frr::Reader {
public:
    using frr::Reader::Reader;
    using frr::Reader::operator();

    // The kernel has its routes whether or not the switch was told of them, so only a packet proves a path.
    bool operator()(const net::ForwardingQuery&) = delete;

    bool operator()(const net::PortsQuery& query) {
        if (!frr::Reader::operator()(query))
            return false;
        join_ports_to_links(state_.ports);
        return true;
    }
};

class Sonic final : public frr::Embedded<Reader> {
public:
    std::string_view name() const override { return "sonic"; }
    bool has_linux_kind(std::string_view kind) const override { return kind == "sonic-vs"; }

private:
    // containerlab asks for bgpd, and does not wait for it.
    void require_ready(Script& script) const override { require_daemons({"zebra", "bgpd"}, script); }
};

} // namespace

const Platform& platform() {
    static const Sonic sonic;
    return sonic;
}

} // namespace netdryrun::platform::sonic
