// What is no longer delivered: by the real packets that were sent, and by a walk for every prefix.
#include "netdryrun/diff/parts.hpp"
#include "netdryrun/diff/walk.hpp"

#include <fmt/format.h>

namespace netdryrun::diff {
namespace {

net::Prefix host_prefix(const net::Address& address) {
    return {address, address.bits()};
}

/// Tells the losses that a difference in a route table announces from those that nobody would expect from it.
class RouteChanges {
public:
    explicit RouteChanges(const Differences& found) {
        for (const auto& difference : found) {
            const auto& change = *difference.change;
            if (!difference.has_prefix() || change.vrf != net::default_vrf)
                continue;
            changes_[difference.prefix].emplace(change.node, change.aspect);
            lengths_.insert(difference.prefix.length());
        }
    }

    bool is_withdrawn_anywhere(const net::Address& address) const {
        return any_covering(address, 1, [](const NodeAspects& changes) {
            return std::ranges::find(changes, Aspect::disappears, &NodeAspect::second) != changes.end();
        });
    }

    /// Whether a node on the way has lost its route, and got no new one in its place.
    bool ends_by_withdrawal(const Walk& walk, const net::Address& address) const {
        if (walk.fate == Walk::Fate::unknown)
            return is_withdrawn_anywhere(address);
        if (walk.fate == Walk::Fate::loops)
            return false;
        return std::ranges::any_of(walk.steps, [&](const Walk::Step& step) {
            const bool is_last = &step == &walk.steps.back();
            if (step.route && !is_last &&
                or_empty(changes_, *step.route).contains({step.node, Aspect::appears}))
                return false;
            return any_covering(address, step.route ? step.route->length() + 1 : 0,
                                [&](const NodeAspects& changes) {
                                    return changes.contains({step.node, Aspect::disappears});
                                });
        });
    }

    /// Whether the route that discards it is new, or has changed.
    bool ends_by_new_discard(const Walk& walk) const {
        const auto& last = walk.steps.back();
        if (!last.route || (walk.fate != Walk::Fate::discarded && walk.fate != Walk::Fate::at_origin))
            return false;
        const auto& changes = or_empty(changes_, *last.route);
        return std::ranges::find(changes, last.node, &NodeAspect::first) != changes.end();
    }

private:
    using NodeAspect = std::pair<std::string, Aspect>;
    using NodeAspects = std::set<NodeAspect>;

    template <class Test>
    bool any_covering(const net::Address& address, int shortest, const Test& test) const {
        return std::any_of(lengths_.lower_bound(shortest), lengths_.end(), [&](int length) {
            return length <= address.bits() && test(or_empty(changes_, net::Prefix(address, length)));
        });
    }

    std::map<net::Prefix, NodeAspects> changes_;
    std::set<int> lengths_;
};

// Other routers send it to the one that discards it: a hijack, where a black hole would drop it at once.
bool is_lured(const Walk& walk) {
    return std::ranges::count(walk.steps, walk.steps.back().route, &Walk::Step::route) > 1;
}

class DataPlaneComparer {
public:
    DataPlaneComparer(const Snapshot& before, const Snapshot& after, const Differences& found)
        : before_(before), after_(after), routes_(found) {
        for (const auto* nodes : {&before.routers, &before.hosts})
            for (const auto& [name, node] : *nodes)
                if (!node.kernel_routing.tables.empty() && !after.node(name).kernel_routing.tables.empty())
                    senders_.push_back(name);
    }

    void compare_packets() {
        for (const auto& [flow, was] : before_.traffic) {
            if (const auto is = after_.traffic.find(flow); is != after_.traffic.end())
                compare(flow, was, is->second);
            else if (was.is_delivered() && after_.owns(flow.node, flow.source) && is_gone(flow.target))
                add(Aspect::traffic, flow.node, host_prefix(flow.target), "lost", describe_delivery(was),
                    "no node has that address",
                    routes_.is_withdrawn_anywhere(flow.target) ? Note::consequence : Note::none);
        }
    }

    // A new address has no BEFORE to go by. But if the routes lead there and back, and the node's old
    // addresses get an answer, some filter has not been told of it.
    void compare_new_sources() {
        std::set<std::pair<std::string, net::Address>> reached;
        for (const auto& [flow, is] : after_.traffic)
            if (is.is_delivered() && before_.owns(flow.node, flow.source))
                reached.emplace(flow.node, flow.target);
        for (const auto& [flow, is] : after_.traffic) {
            if (is.is_delivered() || before_.owns(flow.node, flow.source) ||
                !reached.contains({flow.node, flow.target}))
                continue;
            const auto there = Walker(after_, flow.target, flow.source).from(flow.node);
            const auto back = Walker(after_, flow.source, flow.target).from(there.steps.back().node);
            if (there.fate == Walk::Fate::arrives && back.fate == Walk::Fate::arrives)
                add(Aspect::traffic, flow.node, host_prefix(flow.target), "lost",
                    "its other addresses get an answer",
                    fmt::format("from the new address {}, no answer, although the routes lead {} and back",
                                flow.source.str(), there.str()),
                    Note::none);
        }
    }

    void compare_walks(const net::Prefix& prefix, const net::Address& address) {
        Walker old_walker(before_, address), new_walker(after_, address);
        for (const auto& node : senders_) {
            const auto was = old_walker.from(node), is = new_walker.from(node);
            if (was.fate < Walk::Fate::unknown && is.fate > was.fate && is.fate != Walk::Fate::unknown &&
                is.fate != Walk::Fate::loops && !routes_.ends_by_withdrawal(is, address) &&
                !routes_.ends_by_new_discard(is))
                add(Aspect::traffic, node, prefix, "lost", was.str(), is.str(), Note::none);
        }
        for (const auto* nodes : {&after_.routers, &after_.hosts}) {
            for (const auto& [node, state] : *nodes) {
                const auto is = new_walker.from(node);
                const auto circle = is.circle();
                const auto had_it = [&](const auto& other) {
                    const auto old = old_walker.from(other).circle();
                    return std::ranges::find_first_of(old, circle) != old.end();
                };
                if (!circle.empty() && std::ranges::none_of(senders_, had_it))
                    for (const auto& member : circle)
                        add(Aspect::loop, member, prefix, "", old_walker.from(member).str(), is.str(),
                            Note::none);
            }
        }
    }

    void hand_over(Differences& found) {
        for (auto& [key, difference] : found_)
            found.push_back(std::move(difference));
    }

private:
    bool is_gone(const net::Address& address) const {
        const auto old_owners = before_.owners_of(address);
        return !after_.traffic.empty() && after_.owners_of(address).empty() &&
               std::ranges::none_of(old_owners, [&](const auto& node) { return after_.is_blind_to(node); });
    }

    void compare(const net::Flow& flow, const net::Delivery& was, const net::Delivery& is) {
        const auto* way = change_in_delivery(was, is);
        if (!way)
            return;
        const auto there = Walker(after_, flow.target, flow.source).from(flow.node);
        const auto back = Walker(after_, flow.source, flow.target).from(there.steps.back().node);
        const bool gets_there = there.fate == Walk::Fate::arrives;
        auto note = was.is_delivered() ? Note::none : Note::harmless;
        if (!is.is_delivered() &&
            (is_expected(there, flow.target) || (!there.is_lost() && is_expected(back, flow.source))))
            note = Note::consequence;
        const auto from = "from " + flow.source.str() + ", ";
        add(Aspect::traffic, flow.node, host_prefix(flow.target), way, from + describe_delivery(was),
            fmt::format("{}{}; it goes {}{}", from, describe_delivery(is), there.str(),
                        gets_there && back.fate != Walk::Fate::arrives ? "; the answer goes " + back.str()
                                                                       : ""),
            note);
    }

    bool is_expected(const Walk& walk, const net::Address& address) const {
        return walk.fate != Walk::Fate::arrives && (routes_.ends_by_withdrawal(walk, address) ||
                                                    (routes_.ends_by_new_discard(walk) && !is_lured(walk)));
    }

    // A node's several addresses share one difference, and one that counts goes before one that is noted.
    void add(Aspect aspect, const std::string& node, const net::Prefix& prefix, const std::string& way,
             const std::string& before, const std::string& after, Note note) {
        auto& kept = found_[{aspect, prefix, node, way}];
        if (kept.change && (!kept.is_noted() || note != Note::none))
            return;
        kept = named(aspect, node, {}, way, before, after);
        kept.prefix = prefix;
        kept.note = note;
    }

    const Snapshot &before_, &after_;
    RouteChanges routes_;
    Strings senders_; ///< The nodes whose kernel tables both sides have.
    std::map<std::tuple<Aspect, net::Prefix, std::string, std::string>, Difference> found_;
};

} // namespace

std::string describe_delivery(const net::Delivery& delivery) {
    if (!delivery.is_delivered())
        return "no answer";
    const auto outcome = [](bool is_answered) { return is_answered ? "answers" : "does not answer"; };
    return fmt::format(
        "pings of {} bytes are answered{}, TCP port {} {}, and UDP port {} {}", delivery.largest,
        delivery.smallest_lost == 0 ? "" : fmt::format(", those of {} are not", delivery.smallest_lost),
        net::Delivery::tcp_port, outcome(delivery.has_tcp), net::Delivery::udp_port,
        outcome(delivery.has_udp));
}

// Each side chose its own sizes, so only a loss that the other disproves counts.
const char* change_in_delivery(const net::Delivery& before, const net::Delivery& after) {
    if (before.is_delivered() != after.is_delivered())
        return after.is_delivered() ? "delivered" : "lost";
    if (after.smallest_lost > 0 && after.smallest_lost <= before.largest &&
        (before.smallest_lost == 0 || after.smallest_lost < before.smallest_lost))
        return "limited";
    return (before.has_tcp && !after.has_tcp) || (before.has_udp && !after.has_udp) ? "filtered" : nullptr;
}

std::vector<std::pair<net::Prefix, net::Address>> samples_of(const Snapshot& before, const Snapshot& after) {
    std::set<net::Prefix> prefixes;
    for (const auto* nodes : {&before.routers, &before.hosts, &after.routers, &after.hosts})
        for (const auto& [name, node] : *nodes)
            for (const auto& [id, table] : node.kernel_routing.tables)
                for (const auto& [prefix, state] : table)
                    if (const auto& first = prefix.address();
                        !first.is_link_local() && !first.is_loopback() && !first.is_generated())
                        prefixes.insert(prefix);
    std::vector<std::pair<net::Prefix, net::Address>> samples;
    for (auto outer = prefixes.begin(); outer != prefixes.end(); ++outer) {
        std::optional free = outer->address();
        for (auto inner = std::next(outer); free && inner != prefixes.end() && inner->address() <= *free;
             ++inner)
            if (inner->contains(*free))
                free = inner->next() ? std::optional(inner->next()->address()) : std::nullopt;
        if (free && outer->contains(*free))
            samples.emplace_back(*outer, *free);
    }
    return samples;
}

void compare_data_planes(const Snapshot& before, const Snapshot& after, Differences& found) {
    DataPlaneComparer comparer(before, after, found);
    comparer.compare_packets();
    comparer.compare_new_sources();
    for (const auto& [prefix, address] : samples_of(before, after))
        comparer.compare_walks(prefix, address);
    comparer.hand_over(found);
}

} // namespace netdryrun::diff
