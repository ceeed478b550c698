#pragma once

#include "netdryrun/net/query.hpp"
#include "netdryrun/platform/dialogue.hpp"
#include "netdryrun/topology/topology.hpp"

namespace netdryrun::platform {

/// One platform: turns a query into commands, and their output into state.
struct Driver {
    std::string_view name;
    bool routes; ///< False for a plain host, which can only ping.
    bool (*detects)(const topology::Node&);
    /// Throws Unready if the node gives no usable state.
    Pending<net::State> (*read)(const net::Query&, Dialogue&);
    /// Whether a process of this name is routing software, which must not die or restart during a run.
    bool (*is_routing_daemon)(std::string_view process);
};

/// A `Driver::read` from a class that has one call operator for each query.
template <class Reader>
Pending<net::State> read_with(const net::Query& query, Dialogue& dialogue) {
    return std::visit([&](const auto& asked) { return Pending<net::State>(Reader(dialogue)(asked)); }, query);
}

extern const Driver frr, srlinux, linux_host;

/// The driver that the node's kind or image calls for, or null.
const Driver* detect(const topology::Node& node);

/// The drivers that a check file can name.
Strings driver_names();
const Driver* find_driver(std::string_view name);

/// Every route protocol that some driver can report.
const Strings& protocol_names();

} // namespace netdryrun::platform
