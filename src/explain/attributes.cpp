// Why a best path has other attributes than a check wants.
#include "netdryrun/explain/communities.hpp"
#include "netdryrun/explain/missing_route.hpp"
#include "netdryrun/explain/preference.hpp"

#include <boost/range/adaptor/reversed.hpp>

namespace netdryrun::explain {
namespace {

using net::Setting;

class AttributeTrail {
public:
    AttributeTrail(Inquiry& inquiry, const check::Check& check, const check::BgpRouteGoal& goal,
                   const net::Path& best)
        : inquiry_(inquiry), check_(check), speaker_{check.node, goal.paths.vrf}, prefix_(goal.paths.prefix),
          best_(best), way_(way_of(inquiry, speaker_, prefix_, best)) {}

    Cause follow() {
        if (would_pass(best_))
            return dead_end("the best path is as wanted now");
        for (const auto& path : inquiry_.paths(speaker_, prefix_))
            if (path.usable && would_pass(path))
                return why_path_loses(inquiry_, speaker_, prefix_, path);
        const auto entries = entries_for(inquiry_, speaker_, prefix_);
        std::vector<Cause> causes;
        for (const auto& entry : entries)
            if (!is_in_use(entry) && would_pass(as_it_would_be(entry)))
                causes.push_back(why_not_passed_on(entry));
        return causes.empty() ? why_changed(entries).after("{}", way_.describe(inquiry_.survey))
                              : agreed(causes);
    }

private:
    bool would_pass(net::Path path) const {
        path.best = true;
        path.local_pref = path.local_pref.value_or(usual_local_pref);
        net::LabState state;
        state.nodes[speaker_.node].vrfs[speaker_.vrf][prefix_].paths = {path};
        return check_.expects.evaluate(state).passed;
    }

    bool is_in_use(const Peering& entry) const {
        return way_.entry() && way_.entry()->peering.far.session == entry.far.session;
    }

    // The path that the speaker would have if it came in there, with any next hop that it could then have.
    net::Path as_it_would_be(const Peering& entry) const {
        auto path = *inquiry_.best_path(entry.near, prefix_);
        path.local_pref.reset();
        path.next_hops.clear();
        if (entry.has_both_ends()) {
            Way way{.prefix = prefix_};
            way.extend(inquiry_.survey, entry, path);
            path = way.legs.back().after;
            for (const auto& [setting, attribute] :
                 {std::pair(Setting::local_pref, &path.local_pref), std::pair(Setting::med, &path.med)})
                if (const auto* change = way.last_change(setting))
                    *attribute = to_number<std::uint64_t>(change->action.line->value);
        }
        if (const auto* accepted = inquiry_.accepted_path(entry, prefix_))
            path = *accepted;
        if (entry.far.session && entry.far.session->remote_address)
            path.next_hops.push_back(*entry.far.session->remote_address);
        for (const auto& place : inquiry_.survey.places(entry.far.node))
            for (const auto& assignment : inquiry_.survey.addresses(place))
                path.next_hops.push_back(assignment.address);
        return path;
    }

    // Follows the wanted path from where it enters the AS to the first router that does not choose it.
    Cause why_not_passed_on(const Peering& entry) {
        std::vector<Peering> frontier{entry};
        std::set<std::string> reached;
        std::vector<Cause> causes;
        while (!frontier.empty() && causes.empty()) {
            for (const auto& peering : std::exchange(frontier, {})) {
                const auto* path = inquiry_.accepted_path(peering, prefix_);
                if (!path || !path->best)
                    causes.push_back(why_not_taken(inquiry_, peering, prefix_));
                else if (reached.insert(peering.far.node).second)
                    std::ranges::copy_if(
                        inquiry_.survey.peerings(peering.far.node), std::back_inserter(frontier),
                        [&](const Peering& next) {
                            return next.is_internal() && !reached.contains(next.far.node) &&
                                   is_meant_for(inquiry_.survey, next, net::family_of(prefix_)) &&
                                   (next.far.node == speaker_.node ||
                                    next.far.family(net::family_of(prefix_)).find(Setting::reflector_client));
                        });
            }
        }
        return causes.empty() ? dead_end("{} has the wanted path", entry.far.node) : agreed(causes);
    }

    Cause why_changed(const std::vector<Peering>& entries) const {
        if (const auto* unwanted = param<Strings>(check_, "without_communities"))
            for (const auto& community : *unwanted)
                if (const auto* tag = who_tags(way_, {community});
                    tag && best_.communities.contains(community))
                    return blame_change(*tag);
        // With another way in, this one may be the wrong one and yet be as it is meant to be.
        const bool has_rival = std::ranges::any_of(
            entries, [&](const Peering& entry) { return entry.far.node != way_.ingress(); });
        if (const auto* wanted = param<Strings>(check_, "communities"))
            for (const auto& community : *wanted)
                if (!best_.communities.contains(community))
                    return why_untagged(inquiry_, way_, {community});
        if (const auto* wanted = param<std::uint64_t>(check_, "local_pref");
            wanted && *wanted != best_.local_pref.value_or(usual_local_pref))
            return why_local_pref_differs(*wanted, has_rival);
        if (const auto* wanted = param<std::uint64_t>(check_, "med"); wanted && *wanted != best_.med)
            return why_med_differs(has_rival);
        if (const auto* wanted = param<std::string>(check_, "next_hop");
            wanted && !is_in(net::Address::parse(*wanted), best_.next_hops))
            return why_next_hop_differs(*net::Address::parse(*wanted));
        return why_as_path_differs();
    }

    Cause why_local_pref_differs(std::uint64_t wanted, bool has_rival) const {
        const auto* change = way_.last_change(Setting::local_pref);
        const bool is_pinned =
            param<std::string>(check_, "as_path") || param<std::string>(check_, "next_hop");
        if (change && (!has_rival || is_pinned || best_.local_pref > usual_local_pref))
            return blame_change(*change);
        if (has_rival && !is_pinned)
            return dead_end("no way into the AS has local preference {}", wanted);
        return blame(way_.ingress(), way_.entry() ? way_.entry()->peering.far.line() : way_.line,
                     "{} does not set local preference {}", way_.ingress(), wanted);
    }

    Cause why_med_differs(bool has_rival) const {
        if (const auto* change = way_.last_change(Setting::med);
            change && to_number<std::uint64_t>(change->action.line->value) == best_.med)
            return blame_change(*change);
        return dead_end("no route map on that way sets its MED{}",
                        has_rival ? ", and there are other ways" : "");
    }

    Cause why_next_hop_differs(const net::Address& wanted) const {
        if (const auto* change = way_.last_change(Setting::next_hop))
            return blame_change(*change);
        for (const auto& leg : boost::adaptors::reverse(way_.legs)) {
            const auto& sender = leg.peering.near;
            if (inquiry_.survey.owns(sender.node, wanted))
                return blame(sender.node, sender.line(), "{} does not set {} as the next hop for {}",
                             sender.node, wanted.str(), leg.peering.far.node);
            if (is_in(wanted, leg.before.next_hops) ||
                (leg.before.next_hops != leg.after.next_hops && leg.peering.is_internal() &&
                 !leg.before.from.empty() &&
                 sender.family(net::family_of(prefix_)).value(Setting::next_hop_self) == "force"))
                return blame(sender.node, sender.family(net::family_of(prefix_)).find(Setting::next_hop_self),
                             "{} sets itself as the next hop for {}", sender.node, leg.peering.far.node);
        }
        return dead_end("no router on that way has {}", wanted.str());
    }

    // Finds the AS whose removal from the path, or repetition, would make it as wanted.
    Cause why_as_path_differs() const {
        constexpr std::size_t most_repeats = 10;
        const auto parts = words(best_.as_path);
        const auto fits_with = [&](std::string_view as, std::size_t times) {
            auto path = best_;
            Strings changed;
            for (const auto part : parts)
                if (part != as || !is_in(part, changed))
                    changed.insert(changed.end(), part == as ? times : 1, std::string(part));
            path.as_path = join(changed, " ");
            return would_pass(path);
        };
        for (const auto& change : way_.changes)
            if (const auto added = words(change.action.line->value);
                change.action.setting == Setting::prepends && !added.empty())
                for (std::size_t times = 0; times < most_repeats; ++times)
                    if (fits_with(added.front(), times))
                        return blame_change(change);
        for (const auto& leg : way_.legs) {
            const auto& sender = leg.peering.near;
            if (leg.peering.is_internal())
                continue;
            if (fits_with(sender.as(), 0) && is_route_server(leg))
                return blame(sender.node, sender.line(), "{} does not treat {} as a route server client",
                             sender.node, leg.peering.far.node);
            for (std::size_t times = 2; times < most_repeats; ++times)
                if (fits_with(sender.as(), times))
                    return blame(sender.node, sender.line(), "{} does not prepend its AS for {}", sender.node,
                                 leg.peering.far.node);
        }
        return dead_end("no router offers the wanted path");
    }

    // Its two neighbors on the way are on one subnet, as at an exchange.
    bool is_route_server(const Way::Leg& leg) const {
        const auto& survey = inquiry_.survey;
        const auto& receiver = leg.peering.near.session->remote_address;
        return receiver && !leg.before.next_hops.empty() && survey.facing(leg.peering.near.node, *receiver) &&
               survey.facing(leg.peering.near.node, *receiver) ==
                   survey.facing(leg.peering.near.node, leg.before.next_hops.front());
    }

    Inquiry& inquiry_;
    const check::Check& check_;
    Speaker speaker_;
    net::Prefix prefix_;
    const net::Path& best_;
    Way way_;
};

} // namespace

Cause why_attributes_differ(Inquiry& inquiry, const check::Check& check, const check::BgpRouteGoal& goal) {
    const Speaker speaker{check.node, goal.paths.vrf};
    const auto* best = inquiry.best_path(speaker, goal.paths.prefix);
    return best ? AttributeTrail(inquiry, check, goal, *best).follow()
                : why_bgp_path_is_missing(inquiry, speaker, goal.paths.prefix);
}

} // namespace netdryrun::explain
