#include "netdryrun/workflow/deep/policy_trials.hpp"

#include "netdryrun/diff/parts.hpp"
#include "netdryrun/workflow/deep/offering.hpp"

namespace netdryrun::workflow {
namespace {

// The router at the other end, if it can be made to offer routes.
std::optional<std::string> offering_peer(const Version& version, const std::string& node,
                                         const net::Session& session) {
    const auto& snapshot = version.snapshot;
    Strings candidates;
    if (session.remote_address && !session.remote_address->is_link_local())
        candidates = snapshot.owners_of(*session.remote_address);
    else
        for (const auto& [far, interface] : snapshot.neighbors_of({node, session.interface}))
            candidates.push_back(far);
    std::erase_if(candidates, [&](const std::string& other) {
        return other == node ||
               std::ranges::none_of(or_empty(snapshot.routers, other).sessions, [&](auto& back) {
                   return back.established() && back.vrf == net::default_vrf &&
                          back.remote_address == session.local_address;
               });
    });
    return candidates.size() == 1 && session.vrf == net::default_vrf ? std::optional(candidates[0])
                                                                     : std::nullopt;
}

diff::Exchanges exchanges_in(const Version& version, Strings& left_out) {
    diff::Exchanges exchanges;
    for (const auto& [node, router] : version.snapshot.routers) {
        for (const auto& session : router.sessions) {
            const auto peer = offering_peer(version, node, session);
            for (const bool is_v6 : {false, true}) {
                if (!session.established() || !session.family(net::unicast_family(is_v6)).negotiated)
                    continue;
                if (peer)
                    exchanges.emplace(diff::Exchange{*peer, node, is_v6}, &session);
                else if (const auto name = net::session_name(node, session);
                         diff::is_external(session) && !is_in(name, left_out))
                    left_out.push_back(name);
            }
        }
    }
    return exchanges;
}

// The highest limit on the sessions; nothing if one of them has none.
std::optional<std::uint64_t> prefix_limit_on(const diff::Exchange& exchange, const diff::Exchanges& exchanges,
                                             const diff::Snapshot& snapshot) {
    const auto& configuration = snapshot.node(exchange.to).configuration;
    std::optional<std::uint64_t> highest;
    for (auto [entry, end] = exchanges.equal_range(exchange); configuration && entry != end; ++entry) {
        const auto neighbor = or_empty(configuration->bgp, entry->second->vrf).neighbor_of(*entry->second);
        const auto& family = or_empty(neighbor.families, net::unicast_family(exchange.is_v6));
        const auto limit = to_number<std::uint64_t>(family.value(net::Setting::prefix_limit));
        if (!limit)
            return std::nullopt;
        highest = std::max(highest, limit);
    }
    return highest;
}

std::string offer_name(const diff::Offer& offer) {
    return offer.neighbor + " offers new routes";
}

std::string flood_name(const diff::Exchange& exchange) {
    return fmt::format("{} floods {} in {}", exchange.from, exchange.to, exchange.is_v6 ? "IPv6" : "IPv4");
}

// What the receiving router calls the other.
std::string neighbor_name(const diff::Exchanges& exchanges, const diff::Exchange& exchange) {
    const auto found = exchanges.find(exchange);
    return found == exchanges.end() ? exchange.from : found->second->neighbor;
}

std::string describe_routes(const std::vector<net::Prefix>& prefixes, const diff::OfferedRoutes& routes) {
    Strings texts;
    for (const auto& route : routes)
        if (is_in(route.prefix, prefixes))
            texts.push_back(route.prefix.str() +
                            (route.as_path.empty() ? "" : " behind AS " + route.as_path) +
                            (route.communities.empty() ? "" : " with " + join(route.communities, " ")));
    return join_some(texts, 6);
}

diff::Difference difference_for(const diff::Admission& admission, const diff::Admitted& admitted,
                                const diff::OfferedRoutes& routes, const diff::Exchanges& exchanges) {
    const auto& peer = admission.to.empty() ? admission.neighbor : admission.to;
    const auto listed = fmt::format(
        "{} {} {}", describe_routes(admitted.prefixes, routes), admission.to.empty() ? "from" : "to",
        neighbor_name(exchanges, {peer, admission.node, admitted.prefixes.front().is_v6()}));
    if (!admission.to.empty())
        return diff::named(diff::Aspect::leak, admission.node,
                           {admission.neighbor, admission.kind, admission.to}, "passed_on",
                           "does not send " + listed, "sends " + listed);
    const Strings reach(admitted.reach.begin(), admitted.reach.end());
    return diff::named(diff::Aspect::offer, admission.node, {admission.neighbor, admission.kind}, "accepted",
                       admission.is_new_session ? "its AS accepts no such route from any neighbor"
                                                : "refuses " + listed,
                       "accepts " + listed + (reach.empty() ? "" : "; passed on to " + join_some(reach, 8)));
}

} // namespace

PolicyTrials::PolicyTrials(const Version& before, const Version& after)
    : before_(before), after_(after), chooser_(before.snapshot.routers, after.snapshot.routers) {
    Strings no_longer_of_interest;
    old_exchanges_ = exchanges_in(before, no_longer_of_interest);
    new_exchanges_ = exchanges_in(after, left_out_);

    std::map<std::string, std::set<std::uint64_t>> receivers;
    std::set<std::pair<std::string, bool>> families;
    for (const auto* exchanges : {&old_exchanges_, &new_exchanges_}) {
        for (const auto& [exchange, session] : *exchanges) {
            if (diff::is_external(*session)) {
                receivers[exchange.from].insert(session->local_as);
                families.emplace(exchange.from, exchange.is_v6);
            }
        }
    }
    for (const auto& [neighbor, numbers] : receivers) {
        auto& offer = offers_.emplace_back(diff::Offer{neighbor, chooser_.for_policy(neighbor, numbers)});
        std::erase_if(offer.routes, [&](const auto& route) {
            return !families.contains({offer.neighbor, route.prefix.is_v6()});
        });
    }
}

std::set<std::pair<std::string, std::string>> PolicyTrials::ended_peerings() const {
    std::set<std::pair<std::string, std::string>> ended;
    for (const auto& [exchange, session] : old_exchanges_)
        if (diff::is_external(*session) && !new_exchanges_.contains({exchange.from, exchange.to, false}) &&
            !new_exchanges_.contains({exchange.from, exchange.to, true}))
            ended.emplace(exchange.from, exchange.to);
    return ended;
}

void PolicyTrials::plan(Dealer& dealer, Agenda& agenda) {
    plan_offers(dealer, agenda);
    plan_floods(dealer, agenda);
}

void PolicyTrials::plan_offers(Dealer& dealer, Agenda& agenda) {
    const auto external_ones = [](const diff::Exchanges& exchanges, const diff::Offer& offer) {
        std::set<diff::Exchange> found;
        for (const auto& [exchange, session] : exchanges)
            if (exchange.from == offer.neighbor && diff::is_external(*session))
                found.insert(exchange);
        return found;
    };
    std::set<const diff::Offer*> ours;
    bool has_new_session = false;
    for (auto& offer : offers_) {
        const auto current = external_ones(new_exchanges_, offer);
        if (current.empty() || !dealer.takes(diff::Aspect::offer, offer.neighbor))
            continue;
        ours.insert(&offer);
        has_new_session |= !std::ranges::includes(external_ones(old_exchanges_, offer), current);
        agenda.after.push_back({offer_name(offer), [this, &offer](TestBed& bed) {
                                    return offer_routes(bed, new_exchanges_, offer, offer.after);
                                }});
    }
    for (auto& offer : offers_)
        if ((has_new_session || ours.contains(&offer)) && !external_ones(old_exchanges_, offer).empty())
            agenda.before.push_back({offer_name(offer), [this, &offer](TestBed& bed) {
                                         return offer_routes(bed, old_exchanges_, offer, offer.before);
                                     }});
}

// Without a limit, a flood meets only the filters that single routes have tested. A limit that stays or falls
// stops whatever it did.
std::optional<PolicyTrials::Flood> PolicyTrials::flood_for(const diff::Exchange& exchange) const {
    const auto limit = prefix_limit_on(exchange, old_exchanges_, before_.snapshot),
               new_limit = prefix_limit_on(exchange, new_exchanges_, after_.snapshot);
    if (!limit || (new_limit && new_limit <= limit) || *limit >= diff::flood_size(*limit))
        return std::nullopt;
    return Flood{exchange, *limit, chooser_.flood(exchange.from, exchange.is_v6, diff::flood_size(*limit))};
}

void PolicyTrials::plan_floods(Dealer& dealer, Agenda& agenda) {
    for (auto entry = new_exchanges_.begin(); entry != new_exchanges_.end();
         entry = new_exchanges_.upper_bound(entry->first)) {
        auto wanted = diff::is_external(*entry->second) ? flood_for(entry->first) : std::nullopt;
        if (!wanted || !dealer.takes(diff::Aspect::offer, entry->first.from))
            continue;
        auto& flood = floods_.emplace_back(std::move(*wanted));
        agenda.before.push_back({flood_name(flood.exchange), [this, &flood](TestBed& bed) {
                                     return offer_flood(bed, old_exchanges_, flood.exchange, flood.routes,
                                                        flood.taken_before);
                                 }});
        agenda.after.push_back({flood_name(flood.exchange), [this, &flood](TestBed& bed) {
                                    return offer_flood(bed, new_exchanges_, flood.exchange, flood.routes,
                                                       flood.taken_after);
                                }});
    }
}

std::vector<Discovery> PolicyTrials::discoveries() const {
    std::vector<Discovery> found;
    const diff::AdmissionReview review(old_exchanges_, new_exchanges_, after_.snapshot.routers);
    for (const auto& offer : offers_) {
        auto& discovery = found.emplace_back(Discovery{offer_name(offer)});
        for (const auto& [admission, admitted] : review.of(offer, offers_))
            discovery.differences.push_back(
                difference_for(admission, admitted, offer.routes, new_exchanges_));
        for (const auto& [node, prefixes] : review.refusals_of(offer)) {
            const auto listed = describe_routes(prefixes, offer.routes);
            discovery.differences.push_back(
                diff::named(diff::Aspect::offer, node, {offer.neighbor, "stranger"}, "refused",
                            "accepts " + listed, "refuses " + listed + ", but takes smaller networks"));
        }
    }
    for (const auto& flood : floods_) {
        if (flood.taken_after <= flood.limit)
            continue;
        const auto outcome = [&](std::optional<std::uint64_t> taken) {
            return taken ? fmt::format("accepts {} of {} routes from {}", *taken, flood.routes.size(),
                                       neighbor_name(new_exchanges_, flood.exchange))
                         : fmt::format("ends the session at its limit of {}", flood.limit);
        };
        found.push_back({flood_name(flood.exchange),
                         {diff::named(diff::Aspect::offer, flood.exchange.to, {flood.exchange.from, "flood"},
                                      "accepted", outcome(flood.taken_before), outcome(flood.taken_after))}});
    }
    return found;
}

} // namespace netdryrun::workflow
