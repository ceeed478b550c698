#include "netdryrun/explain/survey.hpp"

#include <fmt/format.h>

namespace netdryrun::explain {

std::vector<net::Query> Survey::queries() {
    return {net::ActivityQuery{}, net::ConfigurationQuery{}, net::InterfacesQuery{}, net::PortsQuery{},
            net::KernelQuery{}};
}

Survey::Survey(const topology::Topology& topology, net::LabState state, Written written,
               std::vector<topology::Endpoint> cuts)
    : topology_(topology), state_(std::move(state)), written_(std::move(written)), cuts_(std::move(cuts)),
      segments_(topology, state_) {
    std::set<Place> all;
    for (const auto& [node, own] : state_.nodes) {
        index(node, own);
        for (const auto& [name, port] : own.ports)
            all.emplace(node, name);
    }
    for (const auto& link : topology.links)
        for (const auto& end : link.ends)
            all.emplace(end.node, end.interface);
    for (const auto& place : all)
        members_[segments_.root_of(place)].push_back(place);
    peerings_ = find_peerings(*this);
}

void Survey::index(const std::string& node, const net::NodeState& state) {
    if (state.configuration && !state_.unreadable.contains(node))
        routers_.push_back(node);
    const auto add = [&](const Place& place, const net::Interface::Assignment& assignment) {
        if (assignment.address.is_loopback() || is_in(place, owners(assignment.address)))
            return;
        owners_[assignment.address].push_back(place);
        if (!assignment.address.is_link_local())
            addresses_[place].push_back(assignment);
    };
    for (const auto& interface : state.interfaces)
        for (const auto& assignment : interface.addresses)
            add({node, interface.name}, assignment);
    // An interface loses its IPv6 addresses while it is down.
    for (const auto& [name, interface] : config(node).interfaces)
        for (const auto& assignment : interface.addresses)
            add({node, name}, assignment);
}

const net::Configuration& Survey::config(const std::string& node) const {
    static const net::Configuration none;
    const auto& known = of(node).configuration;
    return known ? *known : none;
}

bool Survey::owns(const std::string& node, const net::Address& address) const {
    return std::ranges::find(owners(address), node, &Place::first) != owners(address).end();
}

std::optional<Place> Survey::facing(const std::string& node, const net::Address& address) const {
    for (const auto& place : places(node))
        for (const auto& assignment : addresses(place))
            if (assignment.network.contains(address))
                return place;
    return std::nullopt;
}

std::vector<Place> Survey::places(const std::string& node) const {
    std::vector<Place> found;
    for (auto entry = addresses_.lower_bound({node, ""});
         entry != addresses_.end() && entry->first.first == node; ++entry)
        found.push_back(entry->first);
    return found;
}

std::vector<Place> Survey::neighbors(const Place& place) const {
    auto found = segment(place);
    std::erase_if(found, [&](const Place& other) {
        return other.first == place.first || topology_.find(other.first)->is_bridge() ||
               !or_empty(of(other.first).ports, other.second).joined_to.empty();
    });
    return found;
}

bool Survey::is_cut(const Place& place) const {
    const auto* link = topology_.link_at(place.first, place.second);
    return link && std::ranges::any_of(
                       cuts_, [&](auto& end) { return topology_.link_at(end.node, end.interface) == link; });
}

net::ConfigLine Survey::locate(const std::string& node, const net::ConfigLine& line) const {
    const auto& lines = or_empty(written_, node).lines;
    auto located = line;
    if (const auto written = lines.find(line.identity); line.file.empty() && written != lines.end()) {
        located.file = written->second.file;
        located.line = written->second.line;
    }
    return located;
}

std::string Survey::quote(const std::string& node, const net::ConfigLine& line) const {
    const auto located = locate(node, line);
    const auto place = fmt::format(" ({}:{})", fs::path(located.file).filename().string(), located.line);
    return fmt::format("'{}'{}", line.text, located.file.empty() ? "" : place);
}

const net::ConfigLine* Survey::command_with(const std::string& node, const Strings& wanted) const {
    const net::ConfigLine* last = nullptr;
    for (const auto& command : or_empty(written_, node).commands) {
        auto text = command.text;
        std::ranges::replace_if(
            text,
            [](char c) {
                return contains("\"';/=", {&c, 1});
            },
            ' ');
        const auto parts = words(text);
        if (std::ranges::all_of(wanted, [&](const std::string& word) { return is_in(word, parts); }))
            last = &command;
    }
    return last;
}

Strings Survey::nodes_that_write(const std::function<bool(const std::string& line)>& test) const {
    Strings nodes;
    for (const auto& [node, written] : written_) {
        for (const auto& [identity, line] : written.lines)
            if (test(line.text))
                nodes.push_back(node);
        for (const auto& command : written.commands)
            if (test(command.text))
                nodes.push_back(node);
    }
    return nodes;
}

const net::ConfigLine* Survey::address_line(const Place& place, const net::Address& address) const {
    for (const auto& assignment : or_empty(config(place.first).interfaces, place.second).addresses)
        if (assignment.address == address)
            return &assignment.line;
    return command_with(place.first, {address.str(), place.second});
}

} // namespace netdryrun::explain
