// What a snapshot has beyond BGP and the route tables.
#include "netdryrun/engine/rest.hpp"
#include "netdryrun/platform/table.hpp"
#include "netdryrun/process/thread.hpp"
#include "netdryrun/workflow/capture.hpp"
#include "netdryrun/workflow/traffic.hpp"

namespace netdryrun::workflow {
namespace {

constexpr auto evpn = "evpn";

bool is_left_out(const std::string& node, const char* part, const Strings& excluded) {
    return diff::Gap{node, part}.is_among(excluded);
}

void warn_of_limits(const topology::Node& router, const platform::Platform& own, diff::Snapshot& snapshot) {
    Strings parts;
    if (!own.answers(net::ConfigurationQuery()))
        parts.emplace_back("its safeguards (passwords, TTL security, prefix limits)");
    if (!platform::is_linux(router))
        parts.emplace_back("traffic from and to its own addresses");
    if (!parts.empty())
        snapshot.warnings.push_back(
            {"not_compared", router.name,
             fmt::format("the {} driver cannot compare {}", own.name(), join(parts, ", nor "))});
}

void note_neighbors(const topology::Topology& topology, const net::LabState& state,
                    diff::Snapshot& snapshot) {
    std::set<diff::Place> places;
    for (const auto& [node, own] : state.nodes)
        for (const auto& [name, port] : own.ports)
            if (port.joined_to.empty() || !own.ports.contains(port.joined_to))
                places.emplace(node, name);
    for (const auto& link : topology.links)
        for (const auto& end : link.ends)
            if (state.of(end.node).ports.empty() && !topology.find(end.node)->is_bridge())
                places.emplace(end.node, end.interface);

    const topology::Segments segments(topology, state);
    std::map<diff::Place, std::vector<diff::Place>> members;
    for (const auto& place : places)
        members[segments.root_of(place)].push_back(place);
    for (const auto& [root, segment] : members)
        for (const auto& place : segment)
            std::ranges::copy_if(segment, std::back_inserter(snapshot.neighbors[place]),
                                 [&](const diff::Place& other) { return other.first != place.first; });
}

void take_details(const topology::Topology& topology, net::LabState& state, diff::Snapshot& snapshot) {
    note_neighbors(topology, state, snapshot);
    for (const auto& node : topology.nodes) {
        const bool is_router = snapshot.routers.contains(node.name);
        if (const auto& reason = or_empty(state.unreadable, node.name); is_router && !reason.empty()) {
            snapshot.gaps.push_back({node.name, "", reason});
            snapshot.unread.insert(node.name);
        } else if (!is_router && (!reason.empty() || !state.nodes.contains(node.name))) {
            snapshot.unread.insert(node.name);
            if (!reason.empty())
                snapshot.warnings.push_back(
                    {"host_not_read", node.name, "its routes and its traffic are not compared: " + reason});
        } else {
            auto& read = state.nodes[node.name];
            auto& kept = (is_router ? snapshot.routers : snapshot.hosts)[node.name];
            kept.configuration = std::move(read.configuration);
            kept.kernel = std::move(read.kernel);
            kept.kernel_routing = std::move(read.kernel_routing);
            diff::normalize(kept.kernel_routing, topology, node);
        }
    }
}

Strings evpn_speakers(const engine::LiveLab& lab, const diff::Snapshot& snapshot, const Strings& excluded) {
    Strings speakers;
    for (const auto& [node, router] : snapshot.routers)
        if (router.unread_tables.contains(evpn) && !is_left_out(node, evpn, excluded) &&
            lab.platforms().at(node)->answers(net::EvpnRoutesQuery()))
            speakers.push_back(node);
    return speakers;
}

Task<> read_evpn(engine::LiveLab& lab, diff::Snapshot& snapshot, const Strings& speakers) {
    net::Questions questions;
    for (const auto& node : speakers)
        questions.insert(questions.end(), {{node, net::EvpnRoutesQuery()}, {node, net::AllVnisQuery()}});
    engine::Reading reading;
    co_await lab.read(questions, reading);
    for (const auto& node : speakers) {
        std::erase_if(snapshot.gaps,
                      [&](const diff::Gap& gap) { return gap.node == node && gap.family == evpn; });
        if (reading.state.unreadable.contains(node))
            snapshot.gaps.push_back({node, evpn, reading.state.unreadable.at(node)});
        snapshot.routers.at(node).evpn_routes = reading.state.of(node).evpn_routes;
        snapshot.routers.at(node).vnis = reading.state.of(node).vnis;
    }
    snapshot.add_evidence(reading.evidence);
}

} // namespace

Task<> complete_snapshot(engine::LiveLab& lab, diff::Snapshot& snapshot, Strings excluded) {
    net::Questions questions;
    for (const auto& node : lab.topology().nodes) {
        if (snapshot.routers.contains(node.name)) {
            const auto& own = *lab.platforms().at(node.name);
            if (own.answers(net::ConfigurationQuery()))
                questions.push_back({node.name, net::ConfigurationQuery()});
            warn_of_limits(node, own, snapshot);
        }
        if (platform::is_linux(node) && node.has_own_network() && !snapshot.is_blind_to(node.name))
            for (const net::Query& query :
                 {net::Query(net::KernelRoutingQuery()), net::Query(net::KernelQuery{.with_filters = false}),
                  net::Query(net::PortsQuery())})
                questions.push_back({node.name, query});
    }
    engine::Reading reading;
    co_await lab.read(questions, reading);
    snapshot.add_evidence(reading.evidence);
    const auto take = [&] { take_details(lab.topology(), reading.state, snapshot); };
    co_await process::on_thread(take);

    const auto speakers = evpn_speakers(lab, snapshot, excluded);
    co_await read_evpn(lab, snapshot, speakers);
    // Which hosts a VTEP has heard of depends on which have spoken lately.
    for (const auto& node : speakers)
        std::erase_if(snapshot.routers.at(node).evpn_routes,
                      [](const auto& route) { return route.first.is_about_hosts(); });
}

Task<> add_traffic(engine::LiveLab& lab, diff::Snapshot& snapshot, Strings excluded, Seconds timeout,
                   Stop stop) {
    auto plan = diff::plan_traffic(snapshot);
    std::erase_if(plan.flows, [&](const net::Flow& flow) {
        return is_left_out(flow.node, diff::Gap::traffic, excluded);
    });
    if (plan.flows.empty())
        co_return;
    auto sent = co_await send_traffic(lab, plan);
    snapshot.traffic = std::move(sent.traffic);
    snapshot.traffic_addresses = plan.addresses;
    snapshot.possible_flows = plan.possible_flows;
    snapshot.add_evidence(sent.evidence);
    for (const auto& [node, reason] : sent.silent)
        snapshot.gaps.push_back({node, diff::Gap::traffic, reason});

    // Now every host has spoken, and EVPN spreads the news.
    const auto speakers = evpn_speakers(lab, snapshot, excluded);
    if (speakers.empty())
        co_return;
    if (snapshot.restless.empty()) {
        const engine::RestTerms terms{.start = lab.now(),
                                      .deadline = lab.now() + timeout,
                                      .settle = lab.timers().settle,
                                      .unread = excluded};
        engine::Progress unseen;
        const auto rest = co_await engine::await_rest(lab, terms, unseen, stop);
        snapshot.restless = rest.restless;
    }
    co_await read_evpn(lab, snapshot, speakers);
}

} // namespace netdryrun::workflow
