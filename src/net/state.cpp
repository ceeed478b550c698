#include "netdryrun/net/state.hpp"

namespace netdryrun::net {

const PrefixState& NodeState::about(const std::string& vrf, const Prefix& prefix) const {
    return or_empty(or_empty(vrfs, vrf), prefix);
}

const NodeState& LabState::of(const std::string& node) const {
    return or_empty(nodes, node);
}

const Session* LabState::find(const std::string& node, const Session& session) const {
    for (const auto& candidate : of(node).sessions)
        if (candidate.vrf == session.vrf && candidate.neighbor == session.neighbor)
            return &candidate;
    return nullptr;
}

} // namespace netdryrun::net
