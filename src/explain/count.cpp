#include "netdryrun/explain/count.hpp"

#include "netdryrun/explain/evpn.hpp"
#include "netdryrun/explain/missing_route.hpp"
#include "netdryrun/explain/origin.hpp"
#include "netdryrun/explain/session.hpp"
#include "netdryrun/explain/unwanted_route.hpp"

namespace netdryrun::explain {
namespace {

using Prefixes = std::vector<net::Prefix>;

constexpr std::uint64_t longest_listing = 20'000;
constexpr std::size_t most_followed = 24;

template <class Range>
std::string name_some(const Range& prefixes) {
    Strings names;
    std::ranges::transform(prefixes, std::back_inserter(names), &net::Prefix::str);
    return join_some(names, 5);
}

class CountTrail {
public:
    // `peering` is seen from the check's node.
    CountTrail(Inquiry& inquiry, const Peering& peering, const check::PrefixesGoal& goal)
        : inquiry_(inquiry), goal_(goal), is_inbound_(goal.direction == net::Direction::accepted),
          flow_(is_inbound_ ? peering.reversed() : peering),
          carried_(inquiry.listed(peering.near, goal.family, goal.direction)) {}

    Cause follow() {
        if (const auto forbidden = goal_.forbidden(carried_); !forbidden.empty())
            return why_carried(forbidden.front());
        if (const auto missing = goal_.missing(carried_); !missing.empty())
            return why_not_carried(example_of(missing.front()));
        const auto step =
            carried_.empty() ? "the session carries nothing" : "the session carries " + name_some(carried_);
        if (carried_.size() > goal_.max.value_or(carried_.size()))
            return why_too_many().after("{}", step);
        if (carried_.size() < goal_.min.value_or(0))
            return why_too_few(*goal_.min - carried_.size()).after("{}", step);
        return dead_end("{}, which is as wanted now", step);
    }

private:
    bool has_failed_check(const net::Prefix& prefix, bool present) const {
        return std::ranges::any_of(inquiry_.witnesses(prefix), [&](const Witness& each) {
            return !each.has_passed && each.prefix_wanted(present);
        });
    }

    Cause why_carried(const net::Prefix& prefix) {
        if (is_inbound_) {
            for (const auto& path : inquiry_.paths(flow_.far, prefix))
                if (flow_.far.session->is_named(path.from))
                    return why_path_leaks(inquiry_, way_of(inquiry_, flow_.far, prefix, path));
        } else if (const auto* best = inquiry_.best_path(flow_.near, prefix)) {
            auto way = way_of(inquiry_, flow_.near, prefix, *best);
            way.extend(inquiry_.survey, flow_, *best);
            way.legs.back().is_only_sent = true;
            return why_path_leaks(inquiry_, way);
        } else if (const auto* line =
                       flow_.near.family(goal_.family).find(net::Setting::originates_default)) {
            return blame(flow_.near.node, line, "{} originates a default route for {}", flow_.near.node,
                         flow_.near.session->neighbor);
        }
        return dead_end("{} is gone now", prefix.str());
    }

    Cause why_not_carried(const net::Prefix& prefix) {
        if (!flow_.has_both_ends())
            return dead_end("the far end of the session cannot be read");
        std::vector<Cause> causes;
        for (const auto& [peering, obstacle, remainder] : standstills(inquiry_, flow_.far, prefix, &flow_))
            causes.push_back(root_of(inquiry_, peering, prefix, obstacle));
        return causes.empty() ? why_bgp_path_is_missing(inquiry_, flow_.near, prefix) : agreed(causes);
    }

    // What the lab's routers are configured to announce, what the neighbor sends, and what other checks miss.
    Prefixes candidates() {
        std::set<net::Prefix> all;
        for (const auto& speaker : speakers(inquiry_.survey))
            for (const auto& origination :
                 or_empty(bgp_of(inquiry_.survey, speaker).families, goal_.family).originations)
                if (origination.kind != net::Origination::Kind::redistribution)
                    all.insert(origination.prefix);
        if (is_inbound_ && flow_.near.session &&
            flow_.near.session->family(goal_.family).sent <= longest_listing) {
            const auto& sent = inquiry_.listed(flow_.near, goal_.family, net::Direction::advertised);
            all.insert(sent.begin(), sent.end());
        }
        for (const auto& witness : inquiry_.witnesses())
            if (const auto prefix = witness.prefix_wanted(true);
                prefix && !witness.has_passed && net::family_of(*prefix) == goal_.family)
                all.insert(*prefix);
        for (const auto& own :
             or_empty(bgp_of(inquiry_.survey, flow_.far).families, goal_.family).originations)
            if (own.kind != net::Origination::Kind::redistribution)
                all.erase(own.prefix);
        Prefixes lacking;
        std::ranges::copy_if(all, std::back_inserter(lacking), [&](const net::Prefix& prefix) {
            return !carried_.contains(prefix) && goal_.forbidden({prefix}).empty() &&
                   std::ranges::none_of(inquiry_.witnesses(prefix), [](const Witness& each) {
                       return each.prefix_wanted(false).has_value();
                   });
        });
        return lacking;
    }

    net::Prefix example_of(const net::PrefixRange& range) {
        for (const auto& prefix : range.longest > range.network.length() ? candidates() : Prefixes())
            if (range.matches(prefix))
                return prefix;
        return range.network;
    }

    Cause why_too_many() {
        for (const auto& prefix : carried_)
            if (has_failed_check(prefix, false))
                return why_carried(prefix);
        for (const auto& witness : inquiry_.witnesses())
            if (const auto* other = witness.goal<check::PrefixesGoal>();
                other && !witness.has_passed &&
                witness.check->node == (is_inbound_ ? flow_.far : flow_.near).node &&
                other->session.neighbor == goal_.session.neighbor && other->direction == goal_.direction &&
                !other->forbidden(carried_).empty())
                return why_carried(other->forbidden(carried_).front());
        return dead_end("no check says which of them is too many");
    }

    // Most prefixes that a session lacks it lacks by design. Those count that a fault holds back, that
    // another check misses, or that one filter denies and that just make up the shortfall.
    Cause why_too_few(std::size_t shortfall) {
        if (!flow_.has_both_ends())
            return dead_end("the far end of the session cannot be read");
        auto lacking = candidates();
        std::stable_partition(lacking.begin(), lacking.end(),
                              [&](const net::Prefix& prefix) { return has_failed_check(prefix, true); });
        const auto listing = lacking.empty() ? "the lab has no other prefix for it"
                                             : "it does not carry " + name_some(lacking);
        const bool is_whole = lacking.size() <= most_followed;
        lacking.resize(std::min(lacking.size(), most_followed));
        std::vector<Cause> sure;
        std::map<std::string, std::vector<Cause>> filtered;
        inquiry_.ask_together(
            lacking, [&](const net::Prefix& prefix) { standstills(inquiry_, flow_.far, prefix, &flow_); });
        for (const auto& prefix : lacking) {
            const auto found = standstills(inquiry_, flow_.far, prefix, &flow_);
            if (!found.empty() &&
                (found.front().obstacle.kind == Obstacle::Kind::rule || !would_cross(found.front(), prefix)))
                continue;
            const auto cause = why_not_carried(prefix);
            if (found.empty() && !is_behind_sender(cause.node, prefix))
                continue;
            if (found.empty() || found.front().obstacle.kind == Obstacle::Kind::fault ||
                has_failed_check(prefix, true))
                sure.push_back(cause);
            else
                filtered[cause.text].push_back(cause);
        }
        for (const auto& [text, causes] : filtered)
            if (is_whole && std::ranges::none_of(sure, &Cause::is_established) &&
                (causes.size() == shortfall || (carried_.empty() && filtered.size() == 1)))
                sure.push_back(causes.front());
        sure.insert(sure.begin(), dead_end("{}", listing));
        return agreed(sure);
    }

    // Whether a route of that router's own would come over this session.
    bool is_behind_sender(const std::string& node, const net::Prefix& prefix) {
        const auto is_receiver = [&](const Speaker& speaker) { return speaker.node == flow_.far.node; };
        const Announcement route{goal_.family, prefix, "", std::nullopt};
        auto last = route;
        return node == flow_.near.node ||
               (node != flow_.far.node && !modelled_obstacle(inquiry_, flow_, nullptr, last) &&
                std::ranges::any_of(inquiry_.survey.peerings(node), [&](const Peering& first) {
                    return !is_receiver(first.far) &&
                           remainder_after(inquiry_, first, route, flow_.near, is_receiver)
                                   .value_or(Remainder{1})
                                   .by_design == 0;
                }));
    }

    // Whether nothing else, this session's own policies included, would stop it.
    bool would_cross(const Standstill& standstill, const net::Prefix& prefix) {
        if (standstill.peering.near.session == flow_.near.session)
            return true;
        const auto* best = inquiry_.best_path(standstill.peering.near, prefix);
        Announcement route{goal_.family, prefix, best ? best->as_path : "", std::nullopt};
        return standstill.remainder.by_design == 0 && standstill.peering.near.node != flow_.far.node &&
               !modelled_obstacle(inquiry_, flow_, nullptr, route);
    }

    Inquiry& inquiry_;
    const check::PrefixesGoal& goal_;
    bool is_inbound_;
    Peering flow_; ///< In the direction of the routes.
    const std::set<net::Prefix>& carried_;
};

} // namespace

Cause why_prefixes_differ(Inquiry& inquiry, const std::string& node, const check::PrefixesGoal& goal) {
    const auto* peering = find_peering(inquiry.survey, {node, goal.session.vrf}, goal.session.neighbor);
    if (!peering)
        return why_no_such_neighbor(inquiry, {node, goal.session.vrf}, goal.session.neighbor);
    if (!peering->near.session->established())
        return why_session_is_down(inquiry, *peering);
    if (const auto fault = peering->is_up() ? family_fault(*peering, goal.family) : std::nullopt)
        return *fault;
    const bool is_inbound = goal.direction == net::Direction::accepted;
    const auto counts = peering->near.session->family(goal.family);
    const auto count = is_inbound ? counts.accepted : counts.sent;
    if (goal.family == "evpn") {
        const auto shortfall = peering->is_up() && count < goal.min
                                   ? evpn_shortfall(inquiry, is_inbound ? peering->reversed() : *peering)
                                   : std::nullopt;
        return shortfall.value_or(dead_end("the session carries {} EVPN routes", count));
    }
    return count > longest_listing ? dead_end("the session carries {} prefixes, too many to look into", count)
                                   : CountTrail(inquiry, *peering, goal).follow();
}

} // namespace netdryrun::explain
