#include "netdryrun/diff/spread.hpp"

#include <ranges>

namespace netdryrun::diff {
namespace {

std::vector<Handover> handovers_of(const net::Prefix& prefix, const std::set<Handover>& handovers) {
    const auto first = handovers.lower_bound({prefix});
    return {first, std::find_if(first, handovers.end(),
                                [&](const Handover& each) { return each.prefix != prefix; })};
}

bool holds(const Spread& spread, const std::string& node, const net::Prefix& prefix) {
    return std::ranges::any_of(handovers_of(prefix, spread.accepted),
                               [&](const Handover& handover) { return handover.to == node; });
}

} // namespace

bool AdmissionReview::is_held_anyway(const Handover& handover) const {
    const auto& paths =
        or_empty(healthy_, handover.to).about(std::string(net::default_vrf), handover.prefix).paths;
    const auto [first, last] = after_.equal_range(handover.exchange());
    return std::any_of(first, last, [&](const auto& entry) {
        return std::ranges::any_of(paths,
                                   [&](const net::Path& path) { return entry.second->is_named(path.from); });
    });
}

bool AdmissionReview::did_as_refuse(const Handover& handover, const std::string& kind,
                                    const std::vector<Offer>& all) const {
    const auto session = after_.find(handover.exchange());
    bool was_offered = false;
    for (const auto& offer : all) {
        for (const auto& route : offer.routes) {
            if (route.kind != kind || route.prefix.is_v6() != handover.prefix.is_v6())
                continue;
            for (const auto& earlier : handovers_of(route.prefix, offer.before.sent)) {
                const auto old = before_.find(earlier.exchange());
                if (earlier.from != offer.neighbor || old == before_.end() || session == after_.end() ||
                    old->second->local_as != session->second->local_as)
                    continue;
                if (offer.before.accepted.contains(earlier))
                    return false;
                was_offered = true;
            }
        }
    }
    return was_offered;
}

// Only where the trouble starts: at a router that had the route before, too.
bool AdmissionReview::is_newly_passed_on(const Handover& handover, const Offer& offer) const {
    const auto session = before_.find(handover.exchange());
    if (session == before_.end() || handover.to == offer.neighbor || offer.before.sent.contains(handover) ||
        !holds(offer.before, handover.from, handover.prefix) || is_held_anyway(handover))
        return false;
    // Within an AS, who tells whom follows from the best path. What counts is who comes to know.
    return is_external(*session->second) ||
           (!holds(offer.before, handover.to, handover.prefix) && offer.after.accepted.contains(handover));
}

std::map<Admission, Admitted> AdmissionReview::of(const Offer& offer, const std::vector<Offer>& all) const {
    std::map<Admission, Admitted> found;
    for (const auto& route : offer.routes) {
        const auto sent = handovers_of(route.prefix, offer.after.sent);
        for (const auto& handover : sent) {
            if (handover.from != offer.neighbor) {
                if (is_newly_passed_on(handover, offer))
                    found[{offer.neighbor, route.kind, handover.from, handover.to}].prefixes.push_back(
                        route.prefix);
                continue;
            }
            const bool is_new = !before_.contains(handover.exchange());
            if (!offer.after.accepted.contains(handover) || is_held_anyway(handover) ||
                (is_new ? !did_as_refuse(handover, route.kind, all)
                        : offer.before.accepted.contains(handover)))
                continue;
            auto& admitted = found[{offer.neighbor, route.kind, handover.to, "", is_new}];
            admitted.prefixes.push_back(route.prefix);
            for (const auto& further : sent)
                if (further.from != offer.neighbor && further.to != offer.neighbor &&
                    further.to != handover.to)
                    admitted.reach.insert(further.to);
        }
    }
    return found;
}

std::map<std::string, std::vector<net::Prefix>> AdmissionReview::refusals_of(const Offer& offer) const {
    std::map<std::string, std::vector<net::Prefix>> found;
    for (const auto& route : offer.routes) {
        for (const auto& handover : handovers_of(route.prefix, offer.before.accepted)) {
            const auto is_smaller_and_taken = [&](const OfferedRoute& other) {
                return other.is_ordinary && other.prefix.is_v6() == route.prefix.is_v6() &&
                       other.prefix.length() > route.prefix.length() &&
                       offer.after.accepted.contains({other.prefix, handover.from, handover.to});
            };
            const net::Prefix everything({.is_v6 = route.prefix.is_v6()}, 0);
            if (route.is_ordinary && handover.from == offer.neighbor &&
                !offer.after.accepted.contains(handover) &&
                std::ranges::any_of(offer.routes, is_smaller_and_taken) &&
                !is_held_anyway({everything, handover.from, handover.to}))
                found[handover.to].push_back(route.prefix);
        }
    }
    return found;
}

} // namespace netdryrun::diff
