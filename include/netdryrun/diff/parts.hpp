#pragma once

#include "netdryrun/diff/difference.hpp"

/// The parts of `differences`. Each adds to `found` what differs in one kind of state.
namespace netdryrun::diff {

/// One node, on both sides. It is empty on a side that does not have it.
struct NodeSides {
    const std::string& name;
    const net::NodeState &before, &after;
};

void compare_sessions(const NodeSides& node, Differences& found);
void compare_adjacencies(const NodeSides& node, Differences& found);
void compare_safeguards(const NodeSides& node, Differences& found);
void compare_vrfs(const NodeSides& node, Differences& found);
/// The rules, and the tables that `vrfs` does not have.
void compare_kernels(const NodeSides& node, Differences& found);
void compare_evpn(const NodeSides& node, Differences& found);

/// `place` has the node, and the VRF or the table.
void compare_tables(const Change& place, const net::Table& before, const net::Table& after,
                    Differences& found);

// These come last: what follows from a difference that has been found is only noted.
void compare_bfd(const NodeSides& node, const Snapshot& before, Differences& found);
void compare_data_planes(const Snapshot& before, const Snapshot& after, Differences& found);

std::string describe_delivery(const net::Delivery& delivery);
/// The way that a flow's traffic goes, as an intent file names it. Null unless it differs.
const char* change_in_delivery(const net::Delivery& before, const net::Delivery& after);
/// For each prefix that any kernel has, the first address that no longer one takes from it.
std::vector<std::pair<net::Prefix, net::Address>> samples_of(const Snapshot& before, const Snapshot& after);

template <class Map>
std::set<typename Map::key_type> keys_of_both(const Map& a, const Map& b) {
    std::set<typename Map::key_type> keys;
    for (const auto* map : {&a, &b})
        for (const auto& [key, value] : *map)
            keys.insert(key);
    return keys;
}

inline std::string or_none(const std::string& text) {
    return text.empty() ? std::string(no_value) : text;
}

/// A difference in something that has names, in the default VRF.
inline Difference named(Aspect aspect, const std::string& node, Strings names, std::string way,
                        const std::string& before, const std::string& after) {
    return {std::make_shared<Change>(Change{aspect, node, std::string(net::default_vrf), std::move(names),
                                            std::move(way), or_none(before), or_none(after)})};
}

} // namespace netdryrun::diff
