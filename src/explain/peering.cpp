#include "netdryrun/explain/survey.hpp"

#include <fmt/format.h>

namespace netdryrun::explain {
namespace {

using net::Setting;

End end_of(const Survey& survey, const std::string& node, const net::Session& session) {
    const auto& bgp = bgp_of(survey, {node, session.vrf});
    return {
        {node, session.vrf}, &session, &bgp, std::make_shared<net::NeighborConfig>(bgp.neighbor_of(session))};
}

bool is_on_link(const net::Session& session) {
    return !session.remote_address || session.remote_address->is_link_local() ||
           session.neighbor == session.interface;
}

// Where the far end of a session must be.
std::vector<Place> far_places(const Survey& survey, const std::string& node, const net::Session& session) {
    if (!is_on_link(session)) {
        auto owners = survey.owners(*session.remote_address);
        std::erase_if(owners, [&](const Place& owner) { return owner.first == node; });
        return owners;
    }
    return session.interface.empty() && session.remote_address ? survey.owners(*session.remote_address)
                                                               : survey.neighbors({node, session.interface});
}

// How well `back` fits as the far end of `session`. Zero if it does not.
int fit(const Survey& survey, const std::string& node, const net::Session& session, const Place& far,
        const net::Session& back) {
    const auto targets = far_places(survey, far.first, back);
    if (std::ranges::find(targets, node, &Place::first) == targets.end() ||
        back.established() != session.established())
        return 0;
    if (is_on_link(session) && is_on_link(back))
        return back.interface == far.second || back.interface.empty() ? 4 : 0;
    if (is_on_link(session) || is_on_link(back))
        return 1;
    if (back.remote_address->is_v6 != session.remote_address->is_v6)
        return 0;
    const bool is_same_link =
        survey.facing(node, *session.remote_address) == survey.facing(node, *back.remote_address);
    return back.remote_address == session.local_address ? 4 : is_same_link ? 3 : 2;
}

End far_end_of(const Survey& survey, const std::string& node, const net::Session& session) {
    const auto places = far_places(survey, node, session);
    End best{{places.size() == 1 ? places.front().first : ""}};
    int best_fit = 0;
    for (const auto& place : places)
        for (const auto& back : survey.of(place.first).sessions)
            if (const int own_fit = fit(survey, node, session, place, back);
                own_fit > best_fit && survey.is_router(place.first)) {
                best = end_of(survey, place.first, back);
                best_fit = own_fit;
            }
    return best;
}

} // namespace

const net::ConfigLine* End::line() const {
    return find(Setting::peer_group) ? find(Setting::peer_group) : find(Setting::remote_as);
}

std::string End::as() const {
    return session && session->local_as != 0 ? std::to_string(session->local_as) : bgp ? bgp->line.value : "";
}

std::string Peering::str() const {
    const auto other = far.node.empty() ? near.session->neighbor : far.node;
    return fmt::format("the session between {} and {}", std::min(near.node, other),
                       std::max(near.node, other));
}

std::map<std::string, std::vector<Peering>> find_peerings(const Survey& survey) {
    std::map<std::string, std::vector<Peering>> peerings;
    for (const auto& node : survey.routers()) {
        for (const auto& session : survey.of(node).sessions) {
            const Peering peering{end_of(survey, node, session), far_end_of(survey, node, session)};
            peerings[node].push_back(peering);
            if (!peering.far.session && survey.is_router(peering.far.node))
                peerings[peering.far.node].push_back(peering.reversed());
        }
    }
    return peerings;
}

const Peering* find_peering(const Survey& survey, const Speaker& speaker, const std::string& neighbor) {
    for (const auto& peering : survey.peerings(speaker.node))
        if (peering.near.session && peering.near.vrf == speaker.vrf &&
            peering.near.session->is_named(neighbor))
            return &peering;
    return nullptr;
}

const net::BgpConfig& bgp_of(const Survey& survey, const Speaker& speaker) {
    return or_empty(survey.config(speaker.node).bgp, speaker.vrf);
}

std::vector<Speaker> speakers(const Survey& survey) {
    std::vector<Speaker> all;
    for (const auto& node : survey.routers())
        for (const auto& [vrf, bgp] : survey.config(node).bgp)
            all.push_back({node, vrf});
    return all;
}

} // namespace netdryrun::explain
