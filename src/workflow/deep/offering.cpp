#include "netdryrun/workflow/deep/offering.hpp"

#include "netdryrun/workflow/scenario/aftermath.hpp"
#include "netdryrun/workflow/scenario/saved_configs.hpp"

namespace netdryrun::workflow {
namespace {

std::vector<platform::Injection> by_attributes(const std::string& node, const diff::OfferedRoutes& routes) {
    std::vector<platform::Injection> injections;
    for (const auto& route : routes) {
        auto alike = std::ranges::find_if(injections, [&](const platform::Injection& each) {
            return each.as_path == route.as_path && each.communities == route.communities;
        });
        if (alike == injections.end())
            alike = injections.insert(
                alike, {.node = node, .as_path = route.as_path, .communities = route.communities});
        alike->prefixes.push_back(route.prefix);
    }
    for (auto& injection : injections)
        std::ranges::sort(injection.prefixes);
    return injections;
}

class Offering {
public:
    Offering(TestBed& bed, const diff::Exchanges& exchanges, const std::string& neighbor,
             const diff::OfferedRoutes& routes)
        : bed_(bed), exchanges_(exchanges), neighbor_(neighbor), routes_(routes), configs_(bed.lab) {}

    Task<> follow(diff::Spread& spread) {
        co_await announce();
        auto terms = bed_.terms();
        terms.on_look = [this](const net::LabState& now, bool /*has_moved*/) {
            return lift_tripped_limits(now);
        };
        co_await await_quiet(terms);
        const auto trace = [&](const diff::OfferedRoute& route) { return note_spread(route.prefix, spread); };
        co_await process::for_each(routes_, trace);
        for (const auto& [exchange, session] : exchanges_)
            for (const auto& route : routes_)
                if (exchange.from == neighbor_ && diff::is_external(*session) &&
                    exchange.is_v6 == route.prefix.is_v6() &&
                    !spread.sent.contains({route.prefix, neighbor_, exchange.to}))
                    throw Error("{} did not send {} to {}", neighbor_, route.prefix.str(), exchange.to);
        co_await configs_.restore();
    }

    Task<> flood(const diff::Exchange& flooded, std::optional<std::uint64_t>& taken) {
        co_await announce();
        auto terms = bed_.terms();
        terms.awaits_loose_ends = false;
        const auto now = co_await await_quiet(terms);
        const auto family = net::family_of(routes_.front().prefix);
        for (const auto& [exchange, healthy] : exchanges_) {
            const auto* session = now.find(exchange.to, *healthy);
            if (!session || !session->established())
                continue;
            if (exchange == flooded)
                taken = std::max(taken.value_or(0), session->family(family).accepted);
            if (exchange == diff::Exchange{flooded.to, flooded.from, flooded.is_v6} &&
                session->family(family).sent < routes_.size())
                throw Error("{} sent only {} of them to {}", neighbor_, session->family(family).sent,
                            flooded.to);
        }
        co_await configs_.restore();
    }

private:
    Task<> announce() {
        const auto injections = by_attributes(neighbor_, routes_);
        auto sessions = bed_.healthy.state().of(neighbor_).sessions;
        std::erase_if(sessions, [](const net::Session& session) { return session.vrf != net::default_vrf; });
        const SavedConfigs::Edit edit = [&](const platform::Control& control, platform::Script& script) {
            control.announce_only(injections, sessions, script);
        };
        co_await configs_.change(neighbor_, edit);
    }

    Task<net::LabState> await_quiet(const engine::RestTerms& terms) {
        auto rest = co_await engine::await_rest(bed_.lab, terms, bed_.progress, bed_.stop);
        if (!rest.restless.empty())
            throw Error("the lab did not come to rest: {}", join_some(rest.restless));
        std::ranges::copy_if(rest.last_look.evidence, std::back_inserter(bed_.evidence),
                             [this](const auto& reply) { return reply->node == neighbor_; });
        co_return std::move(rest.last_look.state);
    }

    Task<Strings> lift_tripped_limits(const net::LabState& now) {
        const SavedConfigs::Edit lift = [](const platform::Control& control, platform::Script& script) {
            control.lift_prefix_limits(script);
        };
        Strings awaited;
        for (const auto& entry : now.nodes) {
            for (const auto& session : entry.second.sessions) {
                const auto* healthy = bed_.healthy.state().find(entry.first, session);
                if (session.established() || !session.reset_by_prefix_limit || !healthy ||
                    !healthy->established())
                    continue;
                awaited.push_back(net::session_name(entry.first, session) + " is over its prefix limit");
                if (lifted_.insert(entry.first).second)
                    co_await configs_.change(entry.first, lift);
                if (revived_.insert(awaited.back()).second)
                    co_await reset_session(bed_.lab, entry.first, session);
            }
        }
        co_return awaited;
    }

    // The router that `node` knows by this name, or nothing.
    std::string peer_named(const std::string& node, const std::string& name) const {
        for (const auto& [exchange, session] : exchanges_)
            if (exchange.to == node && !name.empty() && session->is_named(name))
                return exchange.from;
        return "";
    }

    Task<> note_spread(const net::Prefix& prefix, diff::Spread& spread) {
        std::set<std::string> speakers;
        for (const auto& [exchange, session] : exchanges_)
            if (exchange.is_v6 == prefix.is_v6())
                speakers.insert(exchange.to);
        const net::RecipientsQuery query{std::string(net::default_vrf), prefix};
        net::Questions questions;
        for (const auto& node : speakers)
            questions.push_back({node, query});
        engine::Reading reading;
        co_await bed_.lab.read(questions, reading);
        require_readable(reading.state);
        for (const auto& [node, own] : reading.state.nodes) {
            for (const auto& path : own.about(query.vrf, prefix).paths)
                if (const auto peer = peer_named(node, path.from); !peer.empty())
                    spread.accepted.insert({prefix, peer, node});
            for (const auto& recipient : own.recipients)
                if (const auto peer = peer_named(node, recipient); !peer.empty())
                    spread.sent.insert({prefix, node, peer});
        }
        std::ranges::move(reading.evidence, std::back_inserter(bed_.evidence));
    }

    TestBed& bed_;
    const diff::Exchanges& exchanges_;
    const std::string& neighbor_;
    const diff::OfferedRoutes& routes_;
    SavedConfigs configs_;
    std::set<std::string> lifted_, revived_;
};

} // namespace

Task<> offer_routes(TestBed& bed, const diff::Exchanges& exchanges, const diff::Offer& offer,
                    diff::Spread& spread) {
    Offering offering(bed, exchanges, offer.neighbor, offer.routes);
    co_await offering.follow(spread);
}

Task<> offer_flood(TestBed& bed, const diff::Exchanges& exchanges, const diff::Exchange& exchange,
                   const diff::OfferedRoutes& routes, std::optional<std::uint64_t>& taken) {
    Offering offering(bed, exchanges, exchange.from, routes);
    co_await offering.flood(exchange, taken);
}

} // namespace netdryrun::workflow
