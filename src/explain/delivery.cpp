#include "netdryrun/explain/delivery.hpp"

#include "netdryrun/explain/igp.hpp"
#include "netdryrun/explain/missing_route.hpp"
#include "netdryrun/explain/origin.hpp"
#include "netdryrun/explain/overlay.hpp"

namespace netdryrun::explain {
namespace {

bool share_an_igp(const Survey& survey, const std::string& a, const std::string& b, bool is_v6) {
    return bgp_of(survey, {a}).line.value == bgp_of(survey, {b}).line.value &&
           std::ranges::any_of(igps_of(survey, a, is_v6),
                               [&](const std::string& igp) { return survey.config(b).igps.contains(igp); });
}

class Walk {
public:
    Walk(Inquiry& inquiry, Delivery& delivery)
        : inquiry_(inquiry), survey_(inquiry.survey), delivery_(delivery) {}

    void visit(const std::string& node, const net::Packet& packet) {
        if (is_in(node, branch_))
            return lose(why_it_loops(node, packet.target));
        if (delivery_.loss || !seen_.insert(node).second)
            return;
        const auto& forwarding = inquiry_.forwarding(node, packet);
        branch_.push_back(node);
        if (forwarding.is_local)
            delivery_.receiver = node;
        else if (!forwarding.dropped.empty())
            lose(why_dropped(node, packet)
                     .after("{} drops packets to {}: {}", node, packet.target.str(), forwarding.dropped));
        for (const auto& hop : forwarding.hops) {
            delivery_.source = delivery_.source ? delivery_.source : hop.source;
            if (const auto next =
                    delivery_.loss ? std::nullopt : cross({node, hop.interface}, hop.gateway, packet.target))
                visit(next->first,
                      {std::string(net::default_vrf), packet.target, delivery_.source, next->second});
        }
        branch_.pop_back();
    }

private:
    void lose(const Cause& cause) { delivery_.loss = delivery_.loss.value_or(cause); }

    std::optional<Place> cross(const Place& from, const std::optional<net::Address>& gateway,
                               const net::Address& target) {
        const auto& address = gateway.value_or(target);
        const auto neighbors = survey_.neighbors(from);
        auto next = std::ranges::find_if(
            neighbors, [&](const Place& each) { return is_in(each, survey_.owners(address)); });
        // Unnumbered BGP uses this address for whoever is on the link.
        if (neighbors.size() == 1 &&
            (address == net::Address::parse("169.254.0.1") || survey_.owns(neighbors.front().first, address)))
            next = neighbors.begin();
        auto fault = link_fault(inquiry_, from);
        if (!fault && next != neighbors.end())
            fault = link_fault(inquiry_, *next);
        if (!fault && next != neighbors.end())
            return delivery_.steps.emplace_back(Delivery::Step{from, *next}).to;

        const auto& owners = survey_.owners(address);
        if (!fault && owners.size() == 1 && has_tunnels(survey_)) {
            fault = cross_overlay(inquiry_, from, owners.front(), delivery_.steps);
            if (!fault)
                return owners.front();
        }
        if (!fault)
            fault = overriding_static_route(inquiry_, branch_, target);
        lose(fault.value_or(why_nobody_answers(from, address, gateway.has_value(), target))
                 .after("{} sends packets for {} out of {}", from.first, target.str(), from.second));
        return std::nullopt;
    }

    Cause why_nobody_answers(const Place& from, const net::Address& address, bool is_gateway,
                             const net::Address& target) {
        auto neighbors = survey_.neighbors(from);
        for (const auto& [node, interface] : neighbors)
            if (survey_.unreadable().contains(node))
                return dead_end("that leads to {}, which cannot be read", node);
        if (neighbors.size() == 1 && !survey_.addresses(neighbors.front()).empty())
            if (const auto fault = subnet_fault(inquiry_, from, neighbors.front(), address.is_v6))
                return *fault;
        if (is_gateway) {
            if (neighbors.size() == 1 && survey_.addresses(neighbors.front()).empty() &&
                !has_tunnels(survey_))
                return blame(neighbors.front().first, nullptr, "{} has no address",
                             name_of(neighbors.front()));
            if (std::ranges::all_of(neighbors,
                                    [&](const Place& each) { return survey_.addresses(each).empty(); }))
                return dead_end("no node on that link has its gateway {}", address.str());
            const auto* route = static_route_to(survey_, {from.first}, target);
            if (!route && survey_.is_router(from.first))
                return dead_end("no node on that link has its next hop {}", address.str());
            return blame(from.first, route ? &route->line : survey_.command_with(from.first, {address.str()}),
                         "{} has {} as its gateway, and no node on that link has this address", from.first,
                         address.str());
        }
        std::erase_if(neighbors, [&](const Place& each) { return survey_.is_router(each.first); });
        if (neighbors.size() != 1 || !survey_.owners(address).empty() || has_tunnels(survey_))
            return dead_end("no node on that link has {}", address.str());
        const auto& host = neighbors.front();
        const auto& own = survey_.addresses(host);
        return blame(host.first, own.empty() ? nullptr : survey_.address_line(host, own.front().address),
                     "{} does not have the address {}", name_of(host), address.str());
    }

    Cause why_dropped(const std::string& node, const net::Packet& packet) {
        const auto& kernel = survey_.of(node).kernel;
        if (!packet.ingress.empty() && !(packet.target.is_v6 ? kernel.forwards_ipv6 : kernel.forwards_ipv4)) {
            inquiry_.cite_kernel(node);
            if (const auto cause = overriding_static_route(inquiry_, branch_, packet.target))
                return *cause;
            return survey_.is_router(node)
                       ? blame(node,
                               &or_empty(survey_.config(node).forwarding, net::family_of({packet.target, 0})),
                               "{} does not forward IPv{}", node, packet.target.is_v6 ? 6 : 4)
                       : dead_end("{} is a host", node);
        }
        if (const auto cause = owner_is_down(packet.target))
            return *cause;
        if (const auto cause = overriding_static_route(inquiry_, branch_, packet.target))
            return *cause;
        if (survey_.is_router(node))
            return why_router_drops({node, packet.vrf}, packet);
        for (const auto& place : survey_.places(node))
            if (const auto fault = link_fault(inquiry_, place))
                return *fault;
        return blame(node, nullptr, "{} has no IPv{} route beyond its own subnets", node,
                     packet.target.is_v6 ? 6 : 4);
    }

    Cause why_router_drops(const Speaker& router, const net::Packet& packet) {
        const auto& target = packet.target;
        if (const auto* route = inquiry_.active_route(router, prefix_for(survey_, router.node, target))) {
            inquiry_.cite_kernel(router.node);
            if (const auto filter = filter_fault(inquiry_, {router.node}, {"", packet.source, target}))
                return *filter;
            if (discards(*route))
                return dead_end("its {} route discards them", route->protocol);
            return blame(router.node, nullptr,
                         "{}'s kernel drops packets that its routing table has a route for", router.node);
        }
        // A default route may have led it out of the IGP in which it belongs.
        for (const auto& earlier : branch_) {
            const auto prefix = prefix_for(survey_, earlier, target);
            for (const auto& holding : holdings(survey_, prefix))
                if (share_an_igp(survey_, earlier, holding.node, target.is_v6) &&
                    !inquiry_.active_route({earlier}, prefix))
                    return why_route_is_missing(inquiry_, {earlier}, prefix)
                        .after("{} has no route to {}", earlier, prefix.str());
        }
        return why_no_route_to(inquiry_, router, target);
    }

    Cause why_it_loops(const std::string& node, const net::Address& target) {
        const Strings loop(std::ranges::find(branch_, node), branch_.end());
        auto cause = owner_is_down(target);
        cause = cause ? cause : overriding_static_route(inquiry_, loop, target);
        std::vector<Cause> causes{cause.value_or(dead_end("each has a route to it"))};
        for (const auto& member : cause ? Strings() : loop)
            if (survey_.is_router(member) &&
                !inquiry_.active_route({member}, prefix_for(survey_, member, target)))
                causes.push_back(why_no_route_to(inquiry_, {member}, target));
        return agreed(causes).after("packets to {} go round between {}", target.str(), join(loop, " and "));
    }

    std::optional<Cause> owner_is_down(const net::Address& target) {
        for (const auto& owner : survey_.owners(target))
            if (auto fault = link_fault(inquiry_, owner))
                return fault;
        return std::nullopt;
    }

    Inquiry& inquiry_;
    const Survey& survey_;
    Delivery& delivery_;
    Strings branch_;
    std::set<std::string> seen_;
};

std::optional<Cause> too_narrow(Inquiry& inquiry, const Delivery& delivery, std::uint64_t size) {
    const auto& survey = inquiry.survey;
    std::vector<Cause> causes;
    for (const auto& [from, to, overhead] : delivery.steps) {
        for (const auto& place : survey.segment(from)) {
            const auto mtu = survey.device(place).mtu;
            const bool is_on_way =
                place == from || place == to ||
                (!survey.topology().link_at(place.first, place.second) && survey.is_router(place.first)) ||
                survey.topology().link_at(place.first, place.second) ==
                    survey.topology().link_at(from.first, from.second);
            if (!is_on_way || mtu == 0 || mtu >= size + overhead)
                continue;
            inquiry.cite_kernel(place.first);
            causes.push_back(blame(place.first,
                                   survey.command_with(place.first, {place.second, std::to_string(mtu)}),
                                   "{} has an MTU of {}", name_of(place), mtu)
                                 .after("the packet has {} bytes there", size + overhead));
        }
    }
    return causes.empty() ? std::nullopt : std::optional(agreed(causes));
}

} // namespace

Strings Delivery::nodes() const {
    Strings all{sender};
    for (const auto& step : steps)
        if (!is_in(step.to.first, all) && step.to.first != receiver)
            all.push_back(step.to.first);
    if (!receiver.empty() && receiver != sender)
        all.push_back(receiver);
    return all;
}

std::set<std::string> Delivery::beyond(const std::string& node, const Strings& avoided) const {
    std::set<std::string> reached;
    for (Strings frontier{node}; !frontier.empty();)
        for (const auto& here : std::exchange(frontier, {}))
            if (!is_in(here, avoided) && reached.insert(here).second)
                for (const auto& step : steps)
                    if (step.from.first == here)
                        frontier.push_back(step.to.first);
    return reached;
}

Delivery follow_packet(Inquiry& inquiry, const Speaker& sender, net::Packet packet) {
    Delivery delivery{.sender = sender.node, .source = packet.source};
    packet.vrf = sender.vrf;
    Walk(inquiry, delivery).visit(sender.node, packet);
    return delivery;
}

Cause why_no_answer(Inquiry& inquiry, const Speaker& sender, const Traffic& traffic,
                    std::optional<std::uint64_t> size) {
    if (traffic.source && !inquiry.survey.owns(sender.node, *traffic.source))
        return blame(sender.node, nullptr, "{} does not have the address {}", sender.node,
                     traffic.source->str());
    const auto there =
        follow_packet(inquiry, sender, {.target = *traffic.destination, .source = traffic.source});
    if (there.loss)
        return *there.loss;
    if (!there.source)
        return dead_end("{} is {}'s own address", traffic.destination->str(), sender.node);
    const auto back =
        follow_packet(inquiry, {there.receiver}, {.target = *there.source, .source = traffic.destination});
    const auto arrival = fmt::format("it is routed as far as {}", there.receiver);
    if (back.loss)
        return back.loss->after("{}, but the answer is lost", arrival);
    for (const auto* delivery : {&there, &back})
        if (const auto cause = size ? too_narrow(inquiry, *delivery, *size) : std::nullopt)
            return *cause;
    auto filter = filter_fault(inquiry, there.nodes(),
                               {traffic.protocol, there.source, traffic.destination, traffic.port});
    filter = filter
                 ? filter
                 : filter_fault(inquiry, back.nodes(), {traffic.protocol, traffic.destination, there.source});
    return filter.value_or(dead_end("nothing on the way is seen to drop it")).after("{} and back", arrival);
}

} // namespace netdryrun::explain
