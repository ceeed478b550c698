#include "netdryrun/engine/survey.hpp"

#include "netdryrun/platform/frr/tables.hpp"

namespace netdryrun::engine {
namespace {

Task<> add_sessions(Site& site, const std::string& node, BgpView& view) {
    auto reading = co_await site.sampler.ask(node, net::AllSessionsQuery());
    if (reading.answer)
        view.sessions[node] = std::move(*reading.answer);
    else
        view.unreadable[node] = reading.unready;
}

Task<> add_interfaces(Site& site, const std::string& node, BgpView& view) {
    auto reading = co_await site.sampler.ask(node, net::InterfacesQuery());
    if (reading.answer)
        view.interfaces[node] = std::move(*reading.answer);
    else if (site.file.driver_of(node)->routes)
        view.unreadable[node] = reading.unready;
}

Task<> add_node_state(Site& site, const topology::Node& node, bool with_wiring, LabState& state) {
    if (site.file.driver_of(node.name) == &platform::frr) {
        const auto daemons = site.census.daemon_names(node.name);
        const std::function step = [&](platform::Dialogue& dialogue) {
            return platform::read_frr_igp(daemons, dialogue);
        };
        auto reading = co_await site.sampler.converse(node.name, step);
        if (reading.answer)
            state.igp[node.name] = std::move(*reading.answer);
        else
            state.bgp.unreadable[node.name] = reading.unready;
    }
    if (!with_wiring)
        co_return;
    const runtime::Commands list{{{"ip", "-o", "link"}}};
    const auto replies = co_await site.lab.run(node.name, list, Stop());
    if (replies.front()->succeeded())
        state.ports[node.name] = parse_ports(replies.front()->output);
    else if (node.is_linux())
        state.bgp.unreadable[node.name] = replies.front()->complaint();
}

} // namespace

Task<LabState> survey_lab(Site& site, bool with_wiring) {
    LabState state;
    state.bgp = co_await survey_bgp(site);
    if (with_wiring && state.bgp.interfaces.empty())
        co_await survey_interfaces(site, state.bgp);
    const auto add = [&](const topology::Node& node) {
        return add_node_state(site, node, with_wiring, state);
    };
    co_await process::for_each(site.file.topology.nodes, add);
    co_return state;
}

Task<BgpView> survey_bgp(Site& site) {
    BgpView view;
    const auto speakers = site.bgp_speakers();
    const auto add = [&](const std::string& node) { return add_sessions(site, node, view); };
    co_await process::for_each(speakers, add);
    if (view.has_down_session())
        co_await survey_interfaces(site, view);
    co_return view;
}

Task<> survey_interfaces(Site& site, BgpView& view) {
    const auto add = [&](const auto& entry) { return add_interfaces(site, entry.first, view); };
    co_await process::for_each(site.file.drivers, add);
}

} // namespace netdryrun::engine
