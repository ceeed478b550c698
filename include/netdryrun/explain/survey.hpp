#pragma once

#include "netdryrun/explain/peering.hpp"
#include "netdryrun/topology/segments.hpp"

namespace netdryrun::explain {

using topology::Place;

/// "r1:eth1"
inline std::string name_of(const Place& place) {
    return place.first + ':' + place.second;
}

/// What is read from every node once, whatever has failed: its configuration, links, addresses and neighbors.
class Survey {
public:
    /// What the user's files say, by node.
    using Written = std::map<std::string, net::Configuration>;

    /// The queries that make a survey. A node is asked those that it can answer.
    static std::vector<net::Query> queries();

    /// `cuts` are the links that a scenario has taken down.
    Survey(const topology::Topology& topology, net::LabState state, Written written,
           std::vector<topology::Endpoint> cuts = {});
    Survey(const Survey&) = delete;
    Survey& operator=(const Survey&) = delete;

    const topology::Topology& topology() const { return topology_; }
    const net::NodeState& of(const std::string& node) const { return state_.of(node); }
    /// Why nothing can be concluded from what these nodes seem to lack.
    const std::map<std::string, std::string>& unreadable() const { return state_.unreadable; }
    /// The nodes whose running configuration is known.
    const Strings& routers() const { return routers_; }
    bool is_router(const std::string& node) const { return is_in(node, routers_); }
    /// Empty for any other node.
    const net::Configuration& config(const std::string& node) const;
    const net::Device& device(const Place& place) const {
        return or_empty(of(place.first).kernel.devices, place.second);
    }

    /// The interfaces that have the address, or are configured with it.
    const std::vector<Place>& owners(const net::Address& address) const { return or_empty(owners_, address); }
    bool owns(const std::string& node, const net::Address& address) const;
    const std::vector<net::Interface::Assignment>& addresses(const Place& place) const {
        return or_empty(addresses_, place);
    }
    /// The node's interface whose subnet has the address.
    std::optional<Place> facing(const std::string& node, const net::Address& address) const;
    /// The interfaces of a node that have an address.
    std::vector<Place> places(const std::string& node) const;
    /// All on the interface's layer 2 segment, itself and bridge ports included.
    const std::vector<Place>& segment(const Place& place) const {
        return or_empty(members_, segments_.root_of(place));
    }
    /// Those of them that are on other nodes, and are no bridge ports.
    std::vector<Place> neighbors(const Place& place) const;
    bool is_cut(const Place& place) const;

    /// The node's BGP sessions, and those that another router has configured towards it in vain.
    const std::vector<Peering>& peerings(const std::string& node) const { return or_empty(peerings_, node); }

    /// The line with its place in the user's files, if it is there.
    net::ConfigLine locate(const std::string& node, const net::ConfigLine& line) const;
    /// "'network 10.0.0.0/8' (r1.conf:12)"
    std::string quote(const std::string& node, const net::ConfigLine& line) const;
    /// The last of the node's setup commands that has all these words, or null.
    const net::ConfigLine* command_with(const std::string& node, const Strings& wanted) const;
    /// The nodes whose files have a line that passes the test, once for each such line.
    Strings nodes_that_write(const std::function<bool(const std::string& line)>& test) const;
    /// The line or command that gives the interface its address, or null.
    const net::ConfigLine* address_line(const Place& place, const net::Address& address) const;

private:
    void index(const std::string& node, const net::NodeState& state);

    const topology::Topology& topology_;
    net::LabState state_;
    Written written_;
    std::vector<topology::Endpoint> cuts_;
    topology::Segments segments_;
    Strings routers_;
    std::map<Place, std::vector<net::Interface::Assignment>> addresses_;
    std::map<net::Address, std::vector<Place>> owners_;
    std::map<Place, std::vector<Place>> members_; ///< By a segment's root.
    std::map<std::string, std::vector<Peering>> peerings_;
};

} // namespace netdryrun::explain
