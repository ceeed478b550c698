#pragma once

#include "netdryrun/net/query.hpp"
#include "netdryrun/platform/dialogue.hpp"

/// What the probe finds out, where a node's own tools may not do.
namespace netdryrun::platform::linux_host {

Pending<net::PingResult> read_sized_ping(const net::PingQuery& query, Dialogue& dialogue);
Pending<net::Traffic> read_traffic(const net::TrafficQuery& query, Dialogue& dialogue);
/// False while the reply is awaited.
bool start_echo(Dialogue& dialogue);
Pending<net::Forwarding> read_forwarding(const net::Packet& packet, Dialogue& dialogue);
Pending<net::Connection> read_connection(const net::ConnectQuery& query, Dialogue& dialogue);
Pending<net::Listener> start_listening(const net::ListenQuery& query, Dialogue& dialogue);
/// Whether a datagram came.
Pending<bool> stop_listening(const net::HeardQuery& query, Dialogue& dialogue);

} // namespace netdryrun::platform::linux_host
