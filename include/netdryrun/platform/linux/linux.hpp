#pragma once

#include "netdryrun/platform/linux/interfaces.hpp"
#include "netdryrun/platform/linux/kernel.hpp"
#include "netdryrun/platform/linux/kernel_routing.hpp"
#include "netdryrun/platform/linux/ping.hpp"
#include "netdryrun/platform/linux/probe.hpp"
#include "netdryrun/platform/platform.hpp"

/// A plain Linux host, and what every platform leaves to Linux.
namespace netdryrun::platform::linux_host {

const Platform& platform();

/// The queries that Linux's own tools answer. Other platforms' readers build on it.
class Reader {
public:
    Reader(Dialogue& dialogue, net::NodeState& state) : dialogue_(dialogue), state_(state) {}

    bool operator()(const net::PingQuery& query) { return add(read_ping(query, dialogue_)); }
    bool operator()(const net::InterfacesQuery& /*query*/) {
        return store(state_.interfaces, read_interfaces(dialogue_));
    }
    bool operator()(const net::PortsQuery& /*query*/) { return store(state_.ports, read_ports(dialogue_)); }
    bool operator()(const net::KernelQuery& query) {
        return store(state_.kernel, read_kernel(query, dialogue_));
    }
    bool operator()(const net::KernelRoutingQuery& /*query*/) {
        return store(state_.kernel_routing, read_kernel_routing(dialogue_));
    }
    bool operator()(const net::TrafficQuery& query);
    bool operator()(const net::EchoQuery& /*query*/) { return start_echo(dialogue_); }
    bool operator()(const net::SizedPingQuery& query) { return add(read_sized_ping(query.ping, dialogue_)); }
    bool operator()(const net::ForwardingQuery& query);
    bool operator()(const net::ListenQuery& query) {
        return store(state_.listener, start_listening(query, dialogue_));
    }
    bool operator()(const net::ConnectQuery& query) {
        return store(state_.connection, read_connection(query, dialogue_));
    }
    bool operator()(const net::HeardQuery& query) {
        return store(state_.has_heard, stop_listening(query, dialogue_));
    }
    bool operator()(const net::SpreadQuery& /*query*/) {
        return store(state_.ignores_ports, spread_flows(dialogue_));
    }
    bool operator()(const net::CommandQuery& query);

protected:
    bool add(const Pending<net::PingResult>& ping) {
        if (ping)
            state_.pings.push_back(*ping);
        return ping.has_value();
    }

    Dialogue& dialogue_;
    net::NodeState& state_;
};

} // namespace netdryrun::platform::linux_host
