#include "netdryrun/workflow/missing_software.hpp"

#include "netdryrun/platform/linux/image_purpose.hpp"
#include "netdryrun/platform/linux/interfaces.hpp"
#include "netdryrun/topology/segments.hpp"

namespace netdryrun::workflow {
namespace {

using platform::linux_host::ImagePurpose;
using platform::linux_host::purpose_of;

// The lab's own commands may have started this machine's copy of the software.
bool runs_nothing(const platform::Processes& processes) {
    return std::ranges::all_of(processes, [](const platform::Process& process) {
        return is_one_of(process.name, {"init", "sh", "bash", "sleep", "tail"});
    });
}

// A file that none of the node's commands names is there for the image's own program.
bool has_files_for_its_image(const platform::LabDefinition& lab, const topology::Node& node) {
    auto commands = platform::linux_host::exec_text(node);
    for (const auto& command : or_empty(lab.setup.by_node, node.name))
        commands += command.text + '\n';
    return std::ranges::any_of(node.binds, [&](const topology::Bind& bind) {
        return !contains(commands, fs::path(bind.target).filename().string());
    });
}

net::Questions about_neighbors(const platform::Platforms& platforms) {
    net::Questions questions;
    for (const auto& [node, own] : platforms)
        for (const auto& query : std::initializer_list<net::Query>{
                 net::InterfacesQuery(), net::PortsQuery(), net::ActivityQuery(), net::BgpLeniencyQuery()})
            if (own->answers(query))
                questions.push_back({node, query});
    return questions;
}

/// What in a lab counts on one node. Each answer is a phrase, or empty for nothing.
class Dependents {
public:
    Dependents(const topology::Topology& topology, const net::LabState& state, std::string node)
        : state_(state), segments_(topology, state), node_(std::move(node)) {
        for (const auto& link : topology.links)
            for (const auto& end : link.ends)
                (end.node == node_ ? own_links_ : other_links_).emplace_back(end.node, end.interface);
    }

    std::string session() const {
        for (const auto& [router, own] : state_.nodes)
            for (const auto& session : own.sessions)
                if (!session.shut_down && leads_here(router, session))
                    return fmt::format("the BGP session from {} to {}", router, session.neighbor);
        return "";
    }

    /// A router may well run these towards a host, so they count only if the node is known to be more.
    std::string possible_neighbor() const {
        for (const auto& [router, own] : state_.nodes)
            for (const auto& interface : own.igp.interfaces)
                if (faces(router, interface.name))
                    return fmt::format("{} on {}:{}", interface.protocol, router, interface.name);
        for (const auto& [router, interface] : other_links_) {
            const auto& leniency = state_.of(router).bgp_leniency;
            const bool may_peer =
                state_.unreadable.contains(router) || (leniency && leniency->accepts_unlisted_neighbors);
            if (may_peer && faces(router, interface))
                return fmt::format("any session on {}:{}", router, interface);
        }
        return "";
    }

    std::string check(const std::vector<report::CheckResult>& checks) const {
        const auto found = std::ranges::find_if(checks, [&](const report::CheckResult& check) {
            const bool may_cross =
                own_links_.size() > 1 && is_one_of(check.type, {"ping", "path", "connect"});
            return check.node == node_ || may_cross ||
                   std::ranges::any_of(
                       check.params, [&](const auto& param) { return means_it(param.first, param.second); });
        });
        return found == checks.end() ? "" : fmt::format("the check '{}'", one_line(found->name));
    }

private:
    bool faces(const std::string& other, const std::string& interface) const {
        return other != node_ && std::ranges::any_of(own_links_, [&](const topology::Place& link) {
                   return segments_.connect(link, {other, interface});
               });
    }

    bool leads_here(const std::string& router, const net::Session& session) const {
        const auto address = net::Address::parse(session.neighbor);
        if (address && !address->needs_zone())
            return is_its(*address);
        return faces(router, address ? session.interface : session.neighbor);
    }

    // Or would be: an image may give its node its addresses.
    bool is_its(const net::Address& address) const {
        const auto is_on_subnet = [&](const net::Interface& interface) {
            return std::ranges::any_of(interface.addresses,
                                       [&](const auto& each) { return each.network.contains(address); });
        };
        const auto& interfaces = state_.of(node_).interfaces;
        if (std::ranges::any_of(interfaces, is_on_subnet))
            return net::owns(interfaces, address);
        bool is_next_to_it = false;
        for (const auto& [other, own] : state_.nodes) {
            if (net::owns(own.interfaces, address))
                return false;
            for (const auto& interface : own.interfaces)
                is_next_to_it |= is_on_subnet(interface) && faces(other, interface.name);
        }
        return is_next_to_it;
    }

    bool means_it(const std::string& key, const input::Value& value) const {
        const auto* text = std::get_if<std::string>(&value);
        if (const auto* list = std::get_if<Strings>(&value); is_one_of(key, {"peer", "via", "avoid"}))
            return list ? is_in(node_, *list) : text && *text == node_;
        const auto address =
            text && is_one_of(key, {"target", "neighbor"}) ? net::Address::parse(*text) : std::nullopt;
        return address && is_its(*address);
    }

    const net::LabState& state_;
    topology::Segments segments_;
    std::string node_;
    std::vector<topology::Place> own_links_, other_links_;
};

bool may_lack_software(const runtime::Lab& lab, const topology::Node& node) {
    if (!lab.runs_host_software(node.name) || or_empty(lab.platforms, node.name) != &platform::plain_host())
        return false;
    const auto purpose = purpose_of(node.image);
    // A `cmd` takes the place of what the image would start.
    return purpose == ImagePurpose::network || (purpose == ImagePurpose::unknown && node.command.empty());
}

// A node of which nothing says that it is more than a host is taken for one, unless a router peers with it.
std::string dependent_of(const platform::LabDefinition& lab, const topology::Node& node,
                         const net::LabState& state, const std::vector<report::CheckResult>& checks) {
    const Dependents dependents(lab.topology, state, node.name);
    auto found = dependents.session();
    if (purpose_of(node.image) != ImagePurpose::network && !has_files_for_its_image(lab, node))
        return found;
    if (found.empty())
        found = dependents.check(checks);
    return found.empty() ? dependents.possible_neighbor() : found;
}

} // namespace

Task<> review_missing_software(runtime::Lab& lab, engine::LiveLab& live, report::Report& report, Stop stop) {
    std::vector<const topology::Node*> idle;
    for (const auto& node : lab.topology().nodes) {
        if (!may_lack_software(lab, node))
            continue;
        const auto processes = co_await lab.processes(node.name, stop);
        if (runs_nothing(processes))
            idle.push_back(&node);
    }
    if (idle.empty())
        co_return;
    engine::Reading reading;
    const auto questions = about_neighbors(lab.platforms);
    co_await live.read(questions, reading);

    input::Problems refusals(lab.topology().shown);
    std::map<std::string, Strings> warned_of; // By image.
    for (const auto* node : idle) {
        const auto dependent = dependent_of(lab.definition(), *node, reading.state, report.checks);
        if (dependent.empty())
            warned_of[node->image].push_back(node->name);
        else
            refusals.add(node->position,
                         "{} depends on node {}, which runs nothing: the {} runtime has no stand-in for its "
                         "image {}{}",
                         dependent, node->name, lab.runtime(), node->image, lab.pull_advice(node->name));
    }
    for (const auto& [image, nodes] : warned_of)
        report.warnings.push_back(
            {"image_not_run", "",
             fmt::format("{} ran as a plain host, with none of the software of its image {}{}",
                         join_some(nodes), image, lab.pull_advice(nodes.front()))});
    refusals.throw_if_any();
}

} // namespace netdryrun::workflow
