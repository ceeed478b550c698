#include "netdryrun/workflow/capture.hpp"

#include "netdryrun/diff/difference.hpp"
#include "netdryrun/engine/survey.hpp"
#include "netdryrun/platform/frr/files.hpp"
#include "netdryrun/platform/frr/tables.hpp"

namespace netdryrun::engine {
namespace {

using compare::LabSnapshot;

bool has_route_to(const net::Snapshot& router, const net::Session& session) {
    const auto table = router.vrfs.find(session.vrf);
    return table != router.vrfs.end() && std::ranges::any_of(table->second, [&](const auto& entry) {
               return entry.first.contains(*session.remote_address) &&
                      std::ranges::any_of(entry.second.routes, &net::Route::active);
           });
}

class Snapshotter {
public:
    Snapshotter(Site& site, const Strings& excluded) : site_(site), topology_(site.file.topology) {
        for (const auto& node : topology_.nodes)
            if (site.file.driver_of(node.name) == &platform::frr && !is_in(node.name, excluded))
                routers_.push_back(node.name);
    }

    Task<LabSnapshot> take() {
        LabSnapshot snapshot;
        view_ = BgpView();
        const auto read = [&](const std::string& node) { return read_router(node, snapshot); };
        co_await process::for_each(routers_, read);
        if (view_.has_down_session())
            co_await survey_interfaces(site_, view_);
        const Excuse excuse = [&](const auto& node, const auto& session) {
            return stays_down(node, session, snapshot);
        };
        snapshot.restless = awaited_in(view_, topology_, excuse);
        for (const auto& [node, router] : snapshot.routers)
            for (const auto& phrase : router.igp.forming)
                snapshot.restless.push_back(node + ": " + phrase);
        co_return snapshot;
    }

    /// How long an advertisement timer can hold a change back.
    Seconds longest_delay() const { return view_.longest_delay(); }

    Task<> name_gaps(LabSnapshot& snapshot) {
        co_await survey_interfaces(site_, view_);
        std::set<std::string> peers;
        for (const auto& [node, router] : snapshot.routers) {
            for (const auto& family : router.unread)
                snapshot.gaps.push_back({node, family, "only IPv4 and IPv6 unicast are read"});
            for (const auto& adjacency : router.igp.adjacencies)
                if (const auto* far = topology_.far_end(node, adjacency.interface);
                    far && !passes_frames_on(far->node))
                    peers.insert(far->node);
            for (const auto& session : router.sessions)
                if (session.established())
                    peers.insert(view_.peer_of(node, session, topology_).value_or(""));
        }
        for (const auto& node : topology_.nodes) {
            const auto* driver = site_.file.driver_of(node.name);
            const bool may_route = driver ? driver->routes || peers.contains(node.name) : !node.is_bridge();
            if (may_route && driver != &platform::frr)
                snapshot.gaps.push_back({node.name, "", "only FRR routers are read"});
        }
    }

private:
    // A host that its `exec` lines make a switch.
    bool passes_frames_on(const std::string& node) const {
        return std::ranges::any_of(topology_.find(node)->exec, [](const auto& line) {
            return contains(line.text, " master ") || contains(line.text, "brctl");
        });
    }

    Task<> read_router(const std::string& node, LabSnapshot& snapshot) {
        const auto daemons = site_.census.daemon_names(node);
        const std::function step = [&](platform::Dialogue& dialogue) {
            return platform::read_frr_snapshot(daemons, dialogue);
        };
        auto reading = co_await site_.sampler.converse(node, step);
        snapshot.evidence[node] = std::move(reading.evidence);
        if (!reading.answer) {
            view_.unreadable[node] = reading.unready;
            snapshot.gaps.push_back({node, "", reading.unready});
            co_return;
        }
        compare::normalize(*reading.answer, topology_, *topology_.find(node));
        view_.sessions[node] = reading.answer->sessions;
        snapshot.routers[node] = std::move(*reading.answer);
    }

    // A session that is down for a reason that shows is a finding, and not something to wait for.
    bool stays_down(const std::string& node, const net::Session& session, const LabSnapshot& snapshot) const {
        if (session.refused || session.held_by_prefix_limit || session.reset_by_prefix_limit)
            return true;
        const bool is_numbered =
            session.interface.empty() && session.remote_address && !session.remote_address->is_link_local();
        if (is_numbered && !has_route_to(snapshot.routers.at(node), session))
            return true;
        const auto peer = view_.peer_of(node, session, topology_).value();
        const auto configs = topology::configuration_text(*topology_.find(node)) +
                             topology::configuration_text(*topology_.find(peer));
        if (!view_.sessions.contains(peer) || contains(configs, "bgp listen range"))
            return false;
        const bool has_as_aliases = contains(configs, "bgp confederation") || contains(configs, "local-as");
        // FRR soon forgets a refusal, but two ends that disagree on an AS show it for good.
        const auto accepts = [](const net::Session& own, const net::Session& other) {
            return own.remote_as == 0 || own.remote_as == other.local_as;
        };
        return std::ranges::none_of(view_.sessions.at(peer), [&](const net::Session& far) {
            return !far.established() && view_.peer_of(peer, far, topology_) == node &&
                   (has_as_aliases || (accepts(session, far) && accepts(far, session)));
        });
    }

    Site& site_;
    const topology::Topology& topology_;
    Strings routers_;
    BgpView view_;
};

} // namespace

void adopt_frr_nodes(check::CheckFile& file) {
    for (const auto& node : file.topology.nodes)
        if (file.driver_of(node.name) == &platform::linux_host && node.bound_file(topology::frr_daemons_file))
            file.drivers[node.name] = &platform::frr;
}

Task<LabSnapshot> snapshot_when_quiet(Site& site, Strings excluded, Seconds timeout, Stop stop) {
    const auto& timers = site.options.timers;
    Snapshotter snapshotter(site, excluded);
    const auto start = site.clock.now();
    LabSnapshot snapshot;
    // When the state now seen was first seen, if nothing was forming then.
    std::optional<Seconds> still_since;
    while (!stop.stop_requested()) {
        const auto began = site.clock.now();
        auto next = co_await snapshotter.take();
        const auto now = site.clock.now();
        const auto changes = compare::grouped(compare::differences(snapshot.routers, next.routers));
        snapshot = std::move(next);
        if (!snapshot.restless.empty())
            still_since.reset();
        else if (!changes.empty() || !still_since)
            still_since = now;

        const auto delay = snapshotter.longest_delay();
        const auto needed = std::max(timers.settle, delay > Seconds(0) ? delay + timers.interval : delay);
        if (still_since && began >= *still_since + needed && changes.empty())
            break;
        if (now - start > timeout + needed) {
            if (snapshot.restless.empty())
                snapshot.restless.push_back(changes.empty() ? "routes were still changing"
                                                            : changes.front().summary());
            break;
        }
        site.progress.awaited =
            snapshot.restless.empty() ? "no change for the settle delay" : snapshot.restless.front();
        // Often, so that the delay starts early; but a large lab gets most of the time for converging.
        const auto pause = std::max(std::min(timers.interval, Seconds(1)) - (now - began), now - began);
        const auto end = still_since ? *still_since + needed : process::never;
        co_await site.clock.sleep_until(end - now < 2 * pause ? end : now + pause, stop);
    }
    snapshot.waited = site.clock.now() - start;
    co_await snapshotter.name_gaps(snapshot);
    co_return snapshot;
}

} // namespace netdryrun::engine
