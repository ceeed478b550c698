#pragma once

#include "netdryrun/platform/lab_definition.hpp"

namespace netdryrun::check {

/// What checks that look beyond their own node need to know of the lab's files.
class LabMap {
public:
    explicit LabMap(const platform::LabDefinition& lab);

    /// `name` if the topology has such a node, or could not be read. Throws Error otherwise.
    std::string as_node(const std::string& name) const;

    /// The nodes that a name, or a pattern with `*`, `?` or `[…]`, stands for. Throws Error if there are
    /// none.
    Strings nodes_matching(const std::string& pattern) const;

    /// The other end of a link, or null.
    const topology::Endpoint* far_end(const std::string& node, const std::string& interface) const;

    /// The nodes whose interfaces have the address. Nothing while that takes the questions that this adds.
    std::optional<Strings> owners_of(const net::Address& address, const net::LabState& state,
                                     net::Questions& questions) const;

    /// The nodes that can answer the query.
    Strings nodes_answering(const net::Query& query) const;

    /// The routers whose own Linux kernel forwards their packets.
    const Strings& linux_routers() const { return linux_routers_; }

    /// Whether the node's files give it the address.
    bool declares(const std::string& node, const net::Address& address) const {
        return is_in(node, or_empty(declared_owners_, address));
    }

private:
    Strings nodes_, linux_routers_;
    std::set<std::string> names_;
    platform::Platforms platforms_;
    std::map<std::pair<std::string, std::string>, topology::Endpoint> far_ends_;
    std::map<net::Address, Strings> declared_owners_;
};

} // namespace netdryrun::check
