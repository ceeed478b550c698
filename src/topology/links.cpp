#include "netdryrun/topology/reader.hpp"

namespace netdryrun::topology {
namespace {

std::optional<Endpoint> read_endpoint(const input::Yaml& value, input::Problems& problems) {
    if (value.kind == input::Yaml::Kind::map) {
        input::Fields fields(value, "an endpoint", problems);
        fields.require({"node", "interface"});
        const auto node = fields.text("node"), interface = fields.text("interface");
        if (node && interface)
            return Endpoint{*node, *interface, fields.text("mac").value_or("")};
        return std::nullopt;
    }
    const auto colon = value.text.find(':');
    if (colon == std::string::npos || colon + 1 == value.text.size()) {
        problems.add(value.position, "the endpoint '{}' is not of the form node:interface", value.text);
        return std::nullopt;
    }
    return Endpoint{value.text.substr(0, colon), value.text.substr(colon + 1), ""};
}

class LinkReader {
public:
    LinkReader(const Topology& topology, input::Problems& problems)
        : topology_(topology), problems_(problems) {}

    Link read(const input::Yaml& value) {
        input::Fields fields(value, "a link", problems_);
        Link link{.position = value.position};
        link.type = fields.text("type").value_or(link.type);
        link.mtu = fields.number("mtu", UINT16_MAX).value_or(link.mtu);
        const auto ends = fields.one_or_list(fields.has("endpoint") ? "endpoint" : "endpoints");
        if (link.type == "veth") {
            if (ends.size() != 2)
                fields.reject("endpoints", "a link needs exactly two 'endpoints'");
            for (const auto* key : {"labels", "vars", "ipv4", "ipv6"})
                fields.raw(key);
            fields.refuse_unknown_keys();
        }
        for (const auto* end : ends)
            if (auto endpoint = read_endpoint(*end, problems_))
                attach(std::move(*endpoint), end->position, link);
        return link;
    }

private:
    void attach(Endpoint end, input::Position position, Link& link) {
        const auto* node = topology_.find(end.node);
        if (!node && is_one_of(end.node, {"host", "mgmt-net", "macvlan"})) {
            link.type = end.node;
            return;
        }
        if (!node)
            problems_.add(position, "the topology has no node '{}'{}", end.node,
                          did_you_mean(end.node, topology_.node_names()));
        else if (end.interface == management_interface && node->has_management_interface())
            problems_.add(position,
                          "{} is the management interface; a link can use it only with "
                          "'network-mode: none'",
                          end.str());
        else if (!used_.insert(end.str()).second)
            problems_.add(position, "the endpoint {} is used twice", end.str());
        link.ends.push_back(std::move(end));
    }

    const Topology& topology_;
    input::Problems& problems_;
    std::set<std::string> used_;
};

} // namespace

void read_links(input::Fields& section, Topology& topology) {
    LinkReader reader(topology, section.problems());
    for (const auto& value : section.list("links"))
        topology.links.push_back(reader.read(*value));
}

} // namespace netdryrun::topology
