#include "netdryrun/platform/bird/neighbors.hpp"
#include "netdryrun/platform/bird/reader.hpp"
#include "netdryrun/platform/json.hpp"

namespace netdryrun::platform::bird {
namespace {

// What follows `opening` on a line of `show status`.
std::string status_line(const Reply& status, std::string_view opening) {
    for (const auto row : answer_in(status))
        if (row.starts_with(opening) && row.size() > opening.size())
            return one_line(row.substr(opening.size()));
    throw Unready("{}", status.complaint());
}

void add_waits(const ProtocolStatus& protocol, net::NodeState& router) {
    constexpr Seconds triggered_update_delay{5}, longest_graceful_restart{240}, cache_connection{10};
    if (is_one_of(protocol.type, {"RIP", "Babel"}))
        router.update_delay = triggered_update_delay;
    // Filters judge routes differently once the ROAs have come.
    if (protocol.type == "RPKI" && protocol.state == "start")
        router.underway.push_back({protocol.name + " has not reached its cache", cache_connection, true});
    for (const auto& channel : protocol.channels)
        if (!or_empty(channel.properties, "GR recovery").empty())
            router.underway.push_back(
                {protocol.name + " is recovering from a graceful restart", longest_graceful_restart});
}

} // namespace

bool Reader::read_neighbors(const ProtocolStatus& protocol, net::NodeState& router) {
    const auto name = symbol(protocol.name);
    if (protocol.type == "BFD") {
        const auto* sessions = show("bfd sessions {}", name);
        if (sessions)
            add_bfd(protocol, *sessions, router);
        return sessions != nullptr;
    }
    const auto *interfaces = show("ospf interface {}", name), *neighbors = show("ospf neighbors {}", name);
    if (interfaces && neighbors)
        add_ospf(protocol, *interfaces, *neighbors, router);
    return interfaces && neighbors;
}

bool Reader::operator()(const net::ActivityQuery& /*query*/) {
    const auto* router = overview(Dialogue::Role::evidence);
    if (!router)
        return false;
    net::NodeState seen;
    for (const auto& protocol : router->protocols()) {
        add_waits(protocol, seen);
        // Not the time of its last change, which BIRD prints a little differently each time.
        for (const auto& channel : protocol.channels)
            seen.table_version += fmt::format("{} ", channel.changes);
        if (protocol.state != "up" || adjacency_protocol(protocol).empty())
            continue;
        read_neighbors(protocol, seen);
        if (protocol.type == "OSPF")
            if (const auto* database = show("ospf lsadb self {}", symbol(protocol.name)))
                add_ospf_flooding(protocol, *database, seen);
    }
    if (!dialogue_.wanted().empty())
        return false;
    state_.sessions = router->sessions();
    state_.has_all_sessions = true;
    state_.igp = std::move(seen.igp);
    state_.underway = std::move(seen.underway);
    state_.update_delay = seen.update_delay;
    state_.table_version = std::move(seen.table_version);
    return true;
}

bool Reader::operator()(const net::AdjacencyQuery& query) {
    const auto* router = overview();
    if (!router)
        return false;
    net::NodeState seen;
    bool is_configured = false;
    for (const auto& protocol : router->protocols()) {
        if (adjacency_protocol(protocol) != query.protocol || protocol.vrf() != query.vrf)
            continue;
        is_configured = true;
        if (protocol.state == "up")
            read_neighbors(protocol, seen);
    }
    if (!is_configured)
        throw Unready("it does not run {}{}", query.protocol, net::in_vrf(query.vrf));
    const auto ports = query.interface.empty() ? net::Ports() : linux_host::read_ports(dialogue_);
    if (!dialogue_.wanted().empty())
        return false;
    state_.igp.neighbors = std::move(seen.igp.neighbors);
    state_.igp.has_interface = ports->contains(query.interface);
    return true;
}

bool Reader::operator()(const net::RouterNamesQuery& /*query*/) {
    const auto* status = show("status");
    const auto* router = overview();
    if (!status || !router)
        return false;
    state_.router_names.insert(status_line(*status, "Router ID is "));
    for (const auto& protocol : router->protocols())
        if (protocol.properties.contains("Router ID"))
            state_.router_names.insert(protocol.properties.at("Router ID"));
    return true;
}

bool Reader::operator()(const net::SoftwareQuery& /*query*/) {
    const auto* status = show("status");
    if (status)
        state_.software = "BIRD " + status_line(*status, "BIRD ");
    return status != nullptr;
}

} // namespace netdryrun::platform::bird
