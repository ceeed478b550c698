#include "netdryrun/net/configuration.hpp"

namespace netdryrun::net {
namespace {

const NeighborConfig& group_of(const BgpConfig& bgp, const Session& session) {
    if (bgp.neighbors.contains(session.neighbor) || !session.remote_address)
        return or_empty(bgp.neighbors,
                        or_empty(bgp.neighbors, session.neighbor).settings.value(Setting::peer_group));
    for (const auto& [name, group] : bgp.neighbors)
        for (const auto& range : group.listens_to)
            if (range.contains(*session.remote_address))
                return group;
    return or_empty(bgp.neighbors, "");
}

} // namespace

NeighborConfig BgpConfig::neighbor_of(const Session& session) const {
    auto config = or_empty(neighbors, session.neighbor);
    const auto& group = group_of(*this, session);
    config.settings.inherit(group.settings);
    for (const auto& [family, inherited] : group.families)
        config.families[family].inherit(inherited);
    return config;
}

} // namespace netdryrun::net
