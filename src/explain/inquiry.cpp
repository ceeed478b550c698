#include "netdryrun/explain/inquiry.hpp"

namespace netdryrun::explain {

std::optional<net::Prefix> Witness::prefix_wanted(bool present) const {
    if (const auto* route = goal<check::RouteGoal>(); route && route->route.proves_absence != present)
        return route->route.prefix;
    if (const auto* path = goal<check::BgpRouteGoal>(); path && path->present == present)
        return path->paths.prefix;
    return std::nullopt;
}

Inquiry::Inquiry(const Survey& surveyed, std::vector<Witness> witnesses)
    : survey(surveyed), witnesses_(std::move(witnesses)) {
    for (const auto& witness : witnesses_) {
        for (const bool present : {true, false})
            if (const auto prefix = witness.prefix_wanted(present))
                by_prefix_[*prefix].push_back(witness);
        mentions_ += witness.check->expects.description + '\n';
    }
}

void Inquiry::begin() {
    consulted_.clear();
    matters_.clear();
    depth_ = 0;
}

const net::NodeState& Inquiry::ask(const std::string& node, const std::string& about, net::Query query) {
    const auto [entry, is_new] = lookups_.try_emplace({node, about});
    auto& lookup = entry->second;
    if (is_new) {
        lookup.question = {node, std::move(query)};
        open_.push_back(&lookup);
    }
    if (!lookup.is_answered)
        throw Unanswered();
    if (consulted_.empty() || consulted_.back() != &lookup)
        consulted_.push_back(&lookup);
    if (!lookup.state.unreadable.empty())
        throw Error("{} cannot be read: {}", node, lookup.state.unreadable.begin()->second);
    return lookup.state.of(node);
}

const net::Routes& Inquiry::routes(const Speaker& speaker, const net::Prefix& prefix) {
    const net::NextHopsQuery query{{speaker.vrf, prefix}};
    return ask(speaker.node, fmt::format("routes {} {}", speaker.vrf, prefix.str()), query)
        .about(speaker.vrf, prefix)
        .routes;
}

const net::Route* Inquiry::active_route(const Speaker& speaker, const net::Prefix& prefix) {
    const auto& all = routes(speaker, prefix);
    const auto active = std::ranges::find_if(all, &net::Route::active);
    return active == all.end() ? nullptr : &*active;
}

const net::NodeState& Inquiry::bgp_entry(const Speaker& speaker, const net::Prefix& prefix) {
    static const net::NodeState nothing;
    if (!survey.config(speaker.node).bgp.contains(speaker.vrf))
        return nothing;
    return ask(speaker.node, fmt::format("paths {} {}", speaker.vrf, prefix.str()),
               net::RecipientsQuery{speaker.vrf, prefix});
}

const net::Paths& Inquiry::paths(const Speaker& speaker, const net::Prefix& prefix) {
    return bgp_entry(speaker, prefix).about(speaker.vrf, prefix).paths;
}

const net::Path* Inquiry::best_path(const Speaker& speaker, const net::Prefix& prefix) {
    const auto& all = paths(speaker, prefix);
    const auto best =
        std::ranges::find_if(all, [](const net::Path& path) { return path.best && !path.stale; });
    return best == all.end() ? nullptr : &*best;
}

const net::Path* Inquiry::accepted_path(const Peering& peering, const net::Prefix& prefix) {
    for (const auto& path : paths(peering.far, prefix))
        if (peering.is_up() && !path.from.empty() && peering.far.session->is_named(path.from))
            return &path;
    return nullptr;
}

bool Inquiry::sends(const Peering& peering, const net::Prefix& prefix) {
    return std::ranges::any_of(bgp_entry(peering.near, prefix).recipients, [&](const std::string& neighbor) {
        return peering.near.session->is_named(neighbor);
    });
}

const std::set<net::Prefix>& Inquiry::listed(const End& end, const std::string& family,
                                             net::Direction direction) {
    static const std::set<net::Prefix> none;
    const net::PrefixListQuery query{{end.vrf, end.session->neighbor}, family, direction};
    const auto about = fmt::format("listed {} {} {} {}", end.vrf, end.session->neighbor, family,
                                   static_cast<int>(direction));
    const auto& sessions = ask(end.node, about, query).sessions;
    return sessions.empty() ? none : or_empty(sessions.front().families, family).listed;
}

const std::vector<net::IgpNeighbor>& Inquiry::neighbors(const Speaker& speaker, const std::string& protocol) {
    const net::AdjacencyQuery query{speaker.vrf, protocol};
    return ask(speaker.node, fmt::format("neighbors {} {}", speaker.vrf, protocol), query).igp.neighbors;
}

const net::Forwarding& Inquiry::forwarding(const std::string& node, const net::Packet& packet) {
    const auto about = fmt::format("forwarding {} {} {} {}", packet.vrf, packet.target.str(),
                                   packet.source ? packet.source->str() : "", packet.ingress);
    return or_empty(ask(node, about, net::ForwardingQuery{packet}).forwarding, packet);
}

const net::Vni* Inquiry::vni(const std::string& node, std::uint64_t number) {
    const auto& vnis = ask(node, fmt::format("vni {}", number), net::VniQuery{number}).vnis;
    return vnis.contains(number) ? &vnis.at(number) : nullptr;
}

void Inquiry::cite(const End& end) {
    if (end.session)
        ask(end.node, fmt::format("session {} {}", end.vrf, end.session->neighbor),
            net::SessionQuery{end.vrf, end.session->neighbor});
}

void Inquiry::cite_kernel(const std::string& node) {
    ask(node, "kernel", net::KernelQuery{});
}

Cause Inquiry::once(const std::string& matter, const std::function<Cause()>& look) {
    constexpr int deepest = 16;
    if (depth_ == deepest)
        return dead_end("the trail is too long to follow");
    if (const auto known = matters_.find(matter); known != matters_.end())
        return known->second;
    matters_[matter] = dead_end("the trail leads back to {}", matter);
    ++depth_;
    auto cause = look();
    --depth_;
    return matters_[matter] = std::move(cause);
}

} // namespace netdryrun::explain
