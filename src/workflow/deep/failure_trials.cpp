#include "netdryrun/workflow/deep/failure_trials.hpp"

#include "netdryrun/check/scenario.hpp"
#include "netdryrun/process/thread.hpp"
#include "netdryrun/workflow/deep/failing.hpp"

namespace netdryrun::workflow {
namespace {

std::vector<const topology::Link*> links_between_nodes(const topology::Topology& topology) {
    std::vector<const topology::Link*> links;
    for (const auto& link : topology.links)
        if (link.ends.size() == 2)
            links.push_back(&link);
    return links;
}

// How many interface names two links between the same nodes have in common; nothing if the nodes differ.
std::optional<int> likeness(const topology::Link& a, const topology::Link& b) {
    const std::size_t first = a.ends[0].node == b.ends[0].node ? 0 : 1;
    const auto &near = b.ends[first], &far = b.ends[1 - first];
    if (a.ends[0].node != near.node || a.ends[1].node != far.node)
        return std::nullopt;
    return int{a.ends[0].interface == near.interface} + int{a.ends[1].interface == far.interface};
}

// For each link of AFTER, the one of BEFORE. A link that has moved to other ports is still the same.
std::map<const topology::Link*, const topology::Link*> counterparts(const topology::Topology& before,
                                                                    const topology::Topology& after) {
    std::map<const topology::Link*, const topology::Link*> found;
    auto unmatched = links_between_nodes(before);
    for (const int wanted : {2, 1, 0}) {
        for (const auto* link : links_between_nodes(after)) {
            const auto old =
                std::ranges::find_if(unmatched, [&](auto* each) { return likeness(*link, *each) == wanted; });
            if (old != unmatched.end() && found.emplace(link, *old).second)
                unmatched.erase(old);
        }
    }
    return found;
}

std::vector<topology::Endpoint> cuts_around(const topology::Topology& topology, const std::string& node) {
    auto cuts = check::link_ends_of(topology, node);
    for (auto& end : cuts)
        end = check::end_to_cut(topology, end);
    return cuts;
}

} // namespace

FailureTrials::FailureTrials(const Version& before, const Version& after,
                             std::set<diff::OutageReview::NodePair> ended_peerings)
    : before_(before), after_(after), review_(before.snapshot, after.snapshot, std::move(ended_peerings)) {
    list_links();
    list_routers();
}

void FailureTrials::list_links() {
    const auto &old_topology = before_.lab.topology, &topology = after_.lab.topology;
    const auto old_links = counterparts(old_topology, topology);
    for (const auto* link : links_between_nodes(topology)) {
        const auto& ends = link->ends;
        if (std::ranges::any_of(ends,
                                [&](auto& end) { return check::is_single_homed_host(after_.lab, end.node); }))
            continue;
        const auto cut = check::end_to_cut(topology, ends[0]);
        Failure failure{ends[0].str(), fmt::format("with {} - {} down", ends[0].str(), ends[1].str()), true};
        failure.after.cuts = {cut};
        if (const auto* old = or_empty(old_links, link))
            failure.before.cuts = {old->ends[old->ends[0].node == cut.node ? 0 : 1]};
        failures_.push_back(std::move(failure));
    }
    for (const auto* old : links_between_nodes(old_topology))
        if (std::ranges::none_of(old_links, [&](const auto& pair) { return pair.second == old; }))
            failures_.push_back({.name = old->ends[0].str(),
                                 .is_of_link = true,
                                 .before = {{check::end_to_cut(old_topology, old->ends[0])}}});
}

void FailureTrials::list_routers() {
    for (const auto& node : after_.lab.topology.nodes) {
        const auto* own = after_.lab.platform_of(node.name);
        const bool is_router = (own && own->routes()) || after_.snapshot.routers.contains(node.name);
        if (auto cuts = cuts_around(after_.lab.topology, node.name); is_router && !cuts.empty())
            failures_.push_back({.name = node.name,
                                 .circumstance = fmt::format("with {} down", node.name),
                                 .before = {cuts_around(before_.lab.topology, node.name)},
                                 .after = {std::move(cuts)}});
    }
    for (const auto& [name, router] : before_.snapshot.routers)
        if (!after_.lab.topology.find(name))
            failures_.push_back({.name = name, .before = {cuts_around(before_.lab.topology, name)}});
}

void FailureTrials::plan(Dealer& dealer, Agenda& agenda) {
    std::set<bool> kinds_with_novelty;
    for (auto& failure : failures_) {
        failure.is_ours = !failure.after.cuts.empty() && dealer.takes(diff::Aspect::failure, failure.name);
        if (failure.is_ours && failure.before.cuts.empty())
            kinds_with_novelty.insert(failure.is_of_link);
    }
    for (auto& failure : failures_) {
        if (failure.is_ours)
            agenda.after.push_back(trial_for(failure, after_, failure.after));
        if (!failure.before.cuts.empty() &&
            (failure.is_ours || kinds_with_novelty.contains(failure.is_of_link)))
            agenda.before.push_back(trial_for(failure, before_, failure.before));
    }
}

DeepTrial FailureTrials::trial_for(const Failure& failure, const Version& version, Attempt& attempt) const {
    return {failure.name + " fails",
            [this, &version, &attempt](TestBed& bed) { return suffer(bed, version, attempt); }};
}

Task<> FailureTrials::suffer(TestBed& bed, const Version& version, Attempt& attempt) const {
    std::set<diff::Place> cut_ends;
    for (const auto& end : attempt.cuts) {
        const auto* far = version.lab.topology.far_end(end.node, end.interface);
        cut_ends.insert({{end.node, end.interface}, {far->node, far->interface}});
    }
    auto failed = version.snapshot;
    co_await observe_failure(bed, attempt.cuts, review_.plan(), failed);
    const auto assess = [&] { return review_.assess(version.snapshot, failed, cut_ends); };
    attempt.outage = co_await process::on_thread(assess);
}

// A new link or router may cost only what the failure of some old one did.
std::optional<diff::Outage> FailureTrials::yardstick_for(const Failure& failure) const {
    if (!failure.before.cuts.empty())
        return failure.before.outage;
    std::optional<diff::Outage> worst;
    for (const auto& other : failures_)
        if (other.is_of_link == failure.is_of_link && other.before.outage)
            (worst ? *worst : worst.emplace()).add(*other.before.outage);
    return worst;
}

std::vector<Discovery> FailureTrials::discoveries() const {
    std::vector<Discovery> found;
    for (const auto& failure : failures_)
        if (const auto before = failure.after.outage ? yardstick_for(failure) : std::nullopt)
            found.push_back(
                {failure.name + " fails", diff::OutageReview::compare(failure.name, failure.circumstance,
                                                                      *before, *failure.after.outage)});
    return found;
}

} // namespace netdryrun::workflow
