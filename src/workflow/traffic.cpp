#include "netdryrun/workflow/traffic.hpp"

namespace netdryrun::workflow {

Task<SentTraffic> send_traffic(engine::LiveLab& lab, const diff::TrafficPlan& plan) {
    std::map<std::string, std::vector<net::TrafficQuery>> queries;
    for (const auto& flow : plan.flows) {
        auto& own = queries[flow.node];
        if (own.empty() || own.back().flows.size() == net::TrafficQuery::most_flows)
            own.push_back({.sizes = plan.sizes});
        own.back().flows.push_back(flow);
    }
    engine::Reading reading;
    net::Questions questions;
    for (const auto& [node, own] : queries)
        if (!lab.echoing().contains(node))
            questions.push_back({node, net::EchoQuery()});
    co_await lab.read(questions, reading);
    for (const auto& question : questions)
        if (!reading.state.unreadable.contains(question.node))
            lab.echoing().insert(question.node);
    reading.evidence.clear();

    questions.clear();
    for (auto& [node, own] : queries)
        for (auto& query : own)
            questions.push_back({node, std::move(query)});
    co_await lab.read(questions, reading);

    SentTraffic sent{.silent = std::move(reading.state.unreadable), .evidence = std::move(reading.evidence)};
    for (auto& [node, own] : reading.state.nodes)
        sent.traffic.merge(own.traffic);
    co_return sent;
}

} // namespace netdryrun::workflow
