#include "netdryrun/engine/survey.hpp"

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

} // namespace

Strings Site::bgp_speakers() const {
    Strings nodes;
    for (const auto& [node, driver] : file.drivers)
        if (driver->routes && (driver != &driver::frr || census.runs(node, "bgpd")))
            nodes.push_back(node);
    return nodes;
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
