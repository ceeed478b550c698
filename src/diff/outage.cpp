#include "netdryrun/diff/outage.hpp"

#include "netdryrun/diff/parts.hpp"

#include <fmt/format.h>

namespace netdryrun::diff {
namespace {

using Way = Outage::Loss::Way;

constexpr std::array<std::string_view, 4> names_of_ways{"limited", "filtered", "lost", "looping"};

// A lab has no Internet, so what follows a default route ends at the router that stands for it.
Walk::Fate fate_of(const Walk& walk, const Snapshot& healthy, const net::Prefix& prefix,
                   const net::Address& address) {
    if (prefix.length() > 0 || walk.steps.size() < 2 ||
        (walk.fate != Walk::Fate::no_route && walk.fate != Walk::Fate::discarded))
        return walk.fate;
    const bool is_way_out = Walker(healthy, address).from(walk.steps.back().node).steps.size() == 1;
    return is_way_out ? Walk::Fate::at_origin : walk.fate;
}

// Prefixes that every router treats alike nearly always fail alike, and a full table has few such classes.
class ClassSampler {
public:
    explicit ClassSampler(const Snapshot& snapshot) : snapshot_(snapshot) {}

    bool takes(const net::Prefix& prefix) {
        constexpr std::size_t most_of_a_class = 64;
        std::vector<const net::PrefixState*> states;
        for (const auto& [name, router] : snapshot_.routers)
            states.push_back(&router.about(std::string(net::default_vrf), prefix));
        return ++taken_[states] <= most_of_a_class;
    }

private:
    const Snapshot& snapshot_;
    std::map<std::vector<const net::PrefixState*>, std::size_t> taken_;
};

bool is_on_cut_link(const net::Address& address, const Snapshot& healthy, const std::set<Place>& cut_ends) {
    return std::ranges::any_of(cut_ends, [&](const Place& end) {
        return std::ranges::any_of(healthy.node(end.first).interfaces, [&](const net::Interface& interface) {
            return interface.name == end.second && interface.has(address);
        });
    });
}

} // namespace

void Outage::add(const Outage& other) {
    for (const auto& [reach, loss] : other.losses)
        if (const auto [known, is_new] = losses.emplace(reach, loss); known->second.way < loss.way)
            known->second = loss;
}

OutageReview::OutageReview(const Snapshot& before, const Snapshot& after, std::set<NodePair> ended_peerings)
    : plan_(plan_traffic(before)), ended_peerings_(std::move(ended_peerings)) {
    std::erase_if(plan_.flows, [&](const net::Flow& flow) {
        return !or_empty(before.traffic, flow).is_delivered() ||
               !or_empty(after.traffic, flow).is_delivered();
    });
    ClassSampler sampler(before);
    for (const auto& [prefix, address] : samples_of(before, after)) {
        if (!sampler.takes(prefix))
            continue;
        Destination destination{prefix, address};
        Walker old_walker(before, address), new_walker(after, address);
        for (const auto* nodes : {&after.routers, &after.hosts})
            for (const auto& [name, node] : *nodes)
                if (fate_of(old_walker.from(name), before, prefix, address) < Walk::Fate::unknown &&
                    fate_of(new_walker.from(name), after, prefix, address) < Walk::Fate::unknown)
                    destination.senders.push_back(name);
        if (!destination.senders.empty())
            destinations_.push_back(std::move(destination));
    }
}

bool OutageReview::crosses_ended_peering(const Walk& walk) const {
    return std::ranges::adjacent_find(walk.steps, [this](const Walk::Step& from, const Walk::Step& to) {
               return ended_peerings_.contains({from.node, to.node});
           }) != walk.steps.end();
}

Outage OutageReview::assess(const Snapshot& healthy, const Snapshot& failed,
                            const std::set<Place>& cut_ends) const {
    Outage outage;
    assess_packets(healthy, failed, cut_ends, outage);
    assess_tables(healthy, failed, outage);
    return outage;
}

void OutageReview::assess_packets(const Snapshot& healthy, const Snapshot& failed,
                                  const std::set<Place>& cut_ends, Outage& outage) const {
    for (const auto& flow : plan_.flows) {
        const auto& delivery = or_empty(failed.traffic, flow);
        const auto* way = change_in_delivery(healthy.traffic.at(flow), delivery);
        if (!way && ended_peerings_.empty())
            continue;
        const Reach reach{flow.node, {flow.target, flow.target.bits()}, flow.source};
        const auto there = Walker(failed, flow.target, flow.source).from(flow.node);
        const auto back = Walker(failed, flow.source, flow.target).from(there.steps.back().node);
        if (crosses_ended_peering(there) || crosses_ended_peering(back))
            outage.saved_by_ended_peering.insert(reach);
        // An address on a dead link answers, or not, by accident.
        if (!way || is_on_cut_link(flow.source, healthy, cut_ends) ||
            is_on_cut_link(flow.target, healthy, cut_ends))
            continue;
        const bool fails_on_return = there.fate == Walk::Fate::arrives && back.fate != Walk::Fate::arrives;
        outage.losses[reach] = {
            static_cast<Way>(std::ranges::find(names_of_ways, way) - names_of_ways.begin()),
            fmt::format("from {}, {}; it goes {}{}", flow.source.str(), describe_delivery(delivery),
                        there.str(), fails_on_return ? "; the answer goes " + back.str() : "")};
    }
}

void OutageReview::assess_tables(const Snapshot& healthy, const Snapshot& failed, Outage& outage) const {
    for (const auto& [prefix, address, senders] : destinations_) {
        Walker usual(healthy, address), walker(failed, address);
        for (const auto& node : senders) {
            const auto& walk = walker.from(node);
            const auto fate = fate_of(walk, healthy, prefix, address);
            const Reach reach{node, prefix};
            if (fate != Walk::Fate::unknown && fate > fate_of(usual.from(node), healthy, prefix, address))
                outage.losses[reach] = {fate == Walk::Fate::loops ? Way::looping : Way::lost,
                                        "it goes " + walk.str()};
            if (crosses_ended_peering(walk))
                outage.saved_by_ended_peering.insert(reach);
        }
    }
}

Differences OutageReview::compare(const std::string& failure, const std::string& circumstance,
                                  const Outage& before, const Outage& after) {
    std::set<net::Prefix> looped_before;
    for (const auto& [reach, loss] : before.losses)
        if (loss.way == Way::looping)
            looped_before.insert(reach.target);

    // A node's several addresses share one difference, and one that counts goes before one that is noted.
    std::map<std::tuple<net::Prefix, std::string, Way>, Difference> found;
    for (const auto& [reach, loss] : after.losses) {
        const auto old = before.losses.find(reach);
        const bool had_loss = old != before.losses.end();
        if (had_loss && (old->second.way >= loss.way ||
                         (old->second.way == Way::lost && looped_before.contains(reach.target))))
            continue;
        auto& kept = found[{reach.target, reach.node, loss.way}];
        if (kept.change && !kept.is_noted())
            continue;
        kept = named(Aspect::failure, reach.node, {failure},
                     std::string(names_of_ways.at(static_cast<std::size_t>(loss.way))),
                     fmt::format("{}: {}", circumstance, had_loss ? old->second.account : "delivered"),
                     fmt::format("{}: {}", circumstance, loss.account));
        kept.prefix = reach.target;
        if (loss.way == Way::lost && before.saved_by_ended_peering.contains(reach))
            kept.note = Note::consequence;
    }
    Differences differences;
    for (auto& [key, difference] : found)
        differences.push_back(std::move(difference));
    return differences;
}

} // namespace netdryrun::diff
