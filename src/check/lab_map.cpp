#include "netdryrun/check/lab_map.hpp"

#include "netdryrun/platform/table.hpp"

#include <fnmatch.h>

namespace netdryrun::check {

LabMap::LabMap(const platform::LabDefinition& lab)
    : nodes_(lab.topology.node_names()), names_(nodes_.begin(), nodes_.end()), platforms_(lab.platforms) {
    for (const auto& link : lab.topology.links)
        for (std::size_t i = 0; link.ends.size() == 2 && i < 2; ++i)
            far_ends_[{link.ends[i].node, link.ends[i].interface}] = link.ends[1 - i];
    for (const auto& node : lab.topology.nodes) {
        const auto* own = lab.platform_of(node.name);
        if (!own)
            continue;
        for (const auto& address : own->declared_addresses(node))
            declared_owners_[address].push_back(node.name);
        if (own->routes() && platform::is_linux(node) && node.has_own_network())
            linux_routers_.push_back(node.name);
    }
}

std::string LabMap::as_node(const std::string& name) const {
    if (!nodes_.empty() && !names_.contains(name)) {
        const auto hint = did_you_mean(name, nodes_);
        throw Error("the topology has no node '{}'{}", name,
                    hint.empty() ? "; it has " + join_some(nodes_, 8) : hint);
    }
    return name;
}

Strings LabMap::nodes_matching(const std::string& pattern) const {
    if (nodes_.empty() || names_.contains(pattern) || pattern.find_first_of("*?[") == std::string::npos)
        return {as_node(pattern)};
    Strings matches;
    std::ranges::copy_if(nodes_, std::back_inserter(matches), [&](const std::string& node) {
        return fnmatch(pattern.c_str(), node.c_str(), 0) == 0;
    });
    if (matches.empty())
        throw Error("'{}' matches no node; the topology has {}", pattern, join_some(nodes_, 8));
    return matches;
}

const topology::Endpoint* LabMap::far_end(const std::string& node, const std::string& interface) const {
    const auto found = far_ends_.find({node, interface});
    return found == far_ends_.end() ? nullptr : &found->second;
}

Strings LabMap::nodes_answering(const net::Query& query) const {
    Strings nodes;
    for (const auto& [node, own] : platforms_)
        if (own->answers(query))
            nodes.push_back(node);
    return nodes;
}

// The files mostly tell, which spares asking every node.
std::optional<Strings> LabMap::owners_of(const net::Address& address, const net::LabState& state,
                                         net::Questions& questions) const {
    for (const auto& candidates :
         {or_empty(declared_owners_, address), nodes_answering(net::InterfacesQuery())}) {
        Strings owners;
        const auto asked_before = questions.size();
        for (const auto& node : candidates) {
            if (const auto& interfaces = state.of(node).interfaces; interfaces.empty())
                questions.push_back({node, net::InterfacesQuery()});
            else if (net::owns(interfaces, address))
                owners.push_back(node);
        }
        if (questions.size() > asked_before)
            return std::nullopt;
        if (!owners.empty())
            return owners;
    }
    return Strings();
}

} // namespace netdryrun::check
