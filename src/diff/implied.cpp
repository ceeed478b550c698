#include "netdryrun/diff/implied.hpp"

namespace netdryrun::diff {
namespace {

class DeclaredPrefixes {
public:
    DeclaredPrefixes(const Differences& differences, const Snapshot& before, const Snapshot& after)
        : before_(before), after_(after) {
        std::set<const Change*> seen; // Prefixes that share one have the same routes.
        for (const auto& difference : differences) {
            const auto& change = *difference.change;
            if (!difference.declared || subject_of(change.aspect))
                continue;
            if (change.aspect == Aspect::appears || change.aspect == Aspect::disappears)
                come_or_go_.insert(difference.prefix);
            if (change.table.empty() && is_own_subnet(change.node, difference.prefix))
                own_subnets_.emplace(change.node, difference.prefix);
            if (seen.insert(&change).second)
                add_links(change, difference.prefix);
        }
    }

    bool imply(const Difference& difference) const {
        const auto& change = *difference.change;
        if (change.aspect == Aspect::adjacency)
            return imply_adjacency(change);
        if (change.table == net::KernelRouting::local &&
            own_subnets_.contains({change.node, difference.prefix}))
            return true;
        return !subject_of(change.aspect) && change.aspect != Aspect::loop &&
               after_.hosts.contains(change.node) && imply_host_route(change, difference.prefix);
    }

private:
    using LinkUse = std::tuple<Place, std::string, std::string>; // With a protocol, and "up" or "down".

    // A loopback's whole subnet is in the kernel's local table too.
    bool is_own_subnet(const std::string& node, const net::Prefix& prefix) const {
        return std::ranges::any_of(std::array{&before_, &after_}, [&](const Snapshot* side) {
            return or_empty(side->node(node).kernel_routing.tables, net::KernelRouting::local)
                .contains(prefix);
        });
    }

    void add_links(const Change& change, const net::Prefix& prefix) {
        const auto &was = before_.node(change.node).about(change.vrf, prefix).routes,
                   &is = after_.node(change.node).about(change.vrf, prefix).routes;
        const auto add = [&](const net::Routes& routes, const net::Routes& others, const char* way) {
            for (const auto& route : routes)
                if (std::ranges::find(others, route.protocol, &net::Route::protocol) == others.end())
                    for (const auto& hop : route.next_hops)
                        links_.emplace(Place(change.node, hop.interface), route.protocol, way);
        };
        add(was, is, "down");
        add(is, change.aspect == Aspect::route ? net::Routes() : was, "up");
    }

    bool imply_adjacency(const Change& change) const {
        const Place near{change.node, change.names.at(1)};
        auto ends = (change.attribute == "up" ? after_ : before_).neighbors_of(near);
        if (ends.size() > 1)
            ends.clear(); // What a shared segment's other routers gain or lose says nothing about this one.
        ends.push_back(near);
        return std::ranges::any_of(ends, [&](const Place& end) {
            return links_.contains({end, change.names.at(0), change.attribute}) ||
                   links_.contains({end, "connected", change.attribute});
        });
    }

    bool imply_host_route(const Change& change, const net::Prefix& prefix) const {
        const auto is_through_one = [&](const net::NextHop& hop) {
            for (int length = hop.address ? hop.address->bits() : 0; length > 0; --length)
                if (come_or_go_.contains({*hop.address, length}))
                    return true;
            return false;
        };
        for (const auto* side : {&before_, &after_}) {
            const auto& tables = side->node(change.node).kernel_routing.tables;
            const auto& table =
                or_empty(tables, change.table.empty() ? net::KernelRouting::main : change.table);
            for (const auto& route : or_empty(table, prefix).routes)
                if (std::ranges::any_of(route.next_hops, is_through_one))
                    return true;
        }
        return come_or_go_.contains(prefix);
    }

    const Snapshot &before_, &after_;
    std::set<net::Prefix> come_or_go_;
    std::set<std::pair<std::string, net::Prefix>> own_subnets_;
    std::set<LinkUse> links_;
};

} // namespace

void declare_implied(Differences& differences, const Snapshot& before, const Snapshot& after) {
    const DeclaredPrefixes declared(differences, before, after);
    for (auto& difference : differences)
        difference.declared = difference.declared || declared.imply(difference);
}

} // namespace netdryrun::diff
