#include "netdryrun/diff/parts.hpp"

namespace netdryrun::diff {

bool Difference::has_prefix() const {
    const auto* subject = subject_of(change->aspect);
    return !subject || subject->prefix_key;
}

std::string Difference::subject() const {
    if (!has_prefix())
        return join(change->names, " ");
    const bool is_destination = is_one_of(name_of(change->aspect), {"traffic", "loop", "failure"});
    return is_destination && prefix.length() == prefix.address().bits() ? prefix.address().str()
                                                                        : prefix.str();
}

Differences differences(const Snapshot& before, const Snapshot& after) {
    // A node that one side could not read would look as if it had lost everything.
    const auto for_each_node = [&](const Routers& was, const Routers& is, const auto& compare) {
        for (const auto& node : keys_of_both(was, is))
            if (!before.is_blind_to(node) && !after.is_blind_to(node))
                compare(NodeSides{node, or_empty(was, node), or_empty(is, node)});
    };
    Differences found;
    for_each_node(before.routers, after.routers, [&](const NodeSides& router) {
        for (const auto compare :
             {compare_sessions, compare_adjacencies, compare_safeguards, compare_vrfs, compare_kernels})
            compare(router, found);
    });
    for_each_node(before.hosts, after.hosts, [&](const NodeSides& host) { compare_kernels(host, found); });
    for_each_node(before.routers, after.routers, [&](const NodeSides& router) {
        compare_evpn(router, found);
        compare_bfd(router, before, found);
    });
    compare_data_planes(before, after, found);
    return found;
}

} // namespace netdryrun::diff
