#include "netdryrun/platform/bird/reader.hpp"

namespace netdryrun::platform::bird {
namespace {

constexpr RouteListing::Form brief{.has_totals = true};

// Such routes would be in the tables and in no count.
void refuse_uncounted_routes(const net::Session& session, const std::string& family) {
    if (session.awaits_end_of_rib())
        throw Unready("the neighbor is restarting, and BIRD does not tell its fresh routes from stale ones");
    if (net::is_unicast(family) && session.family(replace_all(family, "-", "-labeled-")).negotiated)
        throw Unready("the bird driver cannot count labeled routes");
}

} // namespace

const Overview* Reader::overview(Dialogue::Role role) {
    const auto* reply = dialogue_.ask(list_protocols(), role);
    return reply ? &reply->digest<Overview>([&] { return Overview(*reply); }) : nullptr;
}

bool Reader::operator()(const net::SessionQuery& query) {
    const auto* router = overview();
    if (!router)
        return false;
    if (query.vrf != net::default_vrf &&
        std::ranges::none_of(router->protocols(), [&](auto& each) { return each.vrf() == query.vrf; }))
        throw Unready("none of its protocols is in VRF {}", query.vrf);
    auto& sessions = state_.sessions = {};
    std::ranges::copy_if(router->sessions(), std::back_inserter(sessions), [&](const net::Session& session) {
        return session.vrf == query.vrf && session.is_named(query.neighbor);
    });
    dialogue_.cite(*dialogue_.ask(list_protocols()), [&] {
        std::string excerpt;
        for (const auto& session : sessions.empty() ? router->sessions() : sessions)
            excerpt += sessions.empty() ? fmt::format("{}: neighbor {}\n", session.label, session.neighbor)
                                        : router->protocol(session.label).text;
        return excerpt;
    });
    return true;
}

Pending<Reader::Prefixes> Reader::accepted_from(const net::Session& session, const std::string& family) {
    const auto& roles = overview()->tables(family == "ipv6-unicast");
    const auto& own = overview()->protocol(session.label).channel_for(family)->table();
    Prefixes prefixes;
    for (const auto& table : roles.is_sessions_own(own) ? roles.shared() : std::set{own})
        if (const auto* reply =
                show("route table {} protocol {} stats", symbol(table), symbol(session.label)))
            for (const auto& route : parse_routes(*reply, brief))
                if (!route.path.stale)
                    prefixes.insert(route.prefix);
    return dialogue_.wanted().empty() ? Pending<Prefixes>(std::move(prefixes)) : std::nullopt;
}

// `export` would run the filter again, and show what ought to have been sent.
Pending<ListedRoutes> Reader::sent_over(const net::Session& session, const std::string& family) {
    const auto& table = overview()->protocol(session.label).channel_for(family)->table();
    const auto* reply = show("route table {} exported {} stats", symbol(table), symbol(session.label));
    return reply ? Pending<ListedRoutes>(parse_routes(*reply, brief)) : std::nullopt;
}

bool Reader::operator()(const net::PrefixCountQuery& query) {
    if (!(*this)(query.session))
        return false;
    if (!net::is_countable(state_.sessions))
        return true;
    auto& session = state_.sessions.front();
    refuse_uncounted_routes(session, query.family);
    auto& family = session.families[query.family];
    family.prefixes = family.accepted;
    if (!family.negotiated || !net::is_unicast(query.family))
        return true;
    const auto& table = overview()->protocol(session.label).channel_for(query.family)->table();
    if (!family.add_path && !overview()->tables(query.family == "ipv6-unicast").is_sessions_own(table))
        return true;
    const auto accepted = accepted_from(session, query.family);
    family.prefixes = accepted ? accepted->size() : 0;
    return accepted.has_value();
}

bool Reader::operator()(const net::PrefixListQuery& query) {
    if (!(*this)(query.session))
        return false;
    if (!net::is_countable(state_.sessions))
        return true;
    auto& session = state_.sessions.front();
    refuse_uncounted_routes(session, query.family);
    auto& family = session.families[query.family];
    if (!family.negotiated || !net::is_unicast(query.family))
        return true;
    if (query.direction == net::Direction::accepted)
        return store(family.listed, accepted_from(session, query.family));
    const auto sent = sent_over(session, query.family);
    for (const auto& route : sent.value_or(ListedRoutes()))
        family.listed.insert(route.prefix);
    return sent.has_value();
}

bool Reader::operator()(const net::OriginatedQuery& query) {
    const auto* router = overview();
    if (!router)
        return false;
    for (const auto& session : router->sessions())
        for (const auto& family : query.families)
            if (session.is_named(query.neighbor) && session.family(family).negotiated)
                for (const auto& route : sent_over(session, family).value_or(ListedRoutes()))
                    if (router->protocol(route.source).type != "BGP")
                        state_.originated.insert(route.prefix);
    return dialogue_.wanted().empty();
}

bool Reader::operator()(const net::BgpLeniencyQuery& /*query*/) {
    const auto* router = overview();
    if (!router)
        return false;
    const auto listens = [](const ProtocolStatus& each) { return each.type == "BGP" && !each.is_session(); };
    // It does not show whether it is in a confederation. But it does remember a refusal over an AS.
    state_.bgp_leniency = {.accepts_unlisted_neighbors = std::ranges::any_of(router->protocols(), listens),
                           .has_as_aliases = true};
    return true;
}

} // namespace netdryrun::platform::bird
