#include "netdryrun/platform/linux/probe.hpp"

#include "netdryrun/platform/json.hpp"
#include "netdryrun/platform/linux/ping.hpp"

namespace netdryrun::platform::linux_host {
namespace {

using ProbeOptions = std::vector<std::pair<std::string_view, std::string>>;

Pending<Json> ask_probe(Dialogue& dialogue, std::string verb, const ProbeOptions& options,
                        Seconds waits = {}) {
    Command command{{std::string(probe_path), std::move(verb)}, waits};
    for (const auto& [key, value] : options)
        if (!value.empty())
            command.argv.push_back(fmt::format("{}={}", key, value));
    const auto* reply = dialogue.ask(command);
    if (reply && reply->status != 0)
        throw Unready("{} did not run: {}", command.argv[1], reply->complaint());
    return reply ? std::optional(Json::of(*reply)) : std::nullopt;
}

ProbeOptions from_origin(ProbeOptions options, const std::string& vrf,
                         const std::optional<net::Address>& source, const Dialogue& dialogue) {
    options.insert(options.end(), {{"vrf", vrf == net::default_vrf ? "" : vrf},
                                   {"source", source ? source->str() : ""},
                                   {"avoid", dialogue.facts().management_interface}});
    return options;
}

ProbeOptions at_swept_ports(ProbeOptions options) {
    options.insert(options.end(), {{"tcp", std::to_string(net::Delivery::tcp_port)},
                                   {"udp", std::to_string(net::Delivery::udp_port)}});
    return options;
}

ProbeOptions aimed_at(const net::Service& service, const std::string& token) {
    return {{"protocol", service.protocol},
            {"target", service.address.str()},
            {"port", std::to_string(service.port)},
            {"token", token}};
}

} // namespace

Pending<net::PingResult> read_sized_ping(const net::PingQuery& query, Dialogue& dialogue) {
    require_answerable(query);
    const auto size = query.size.value_or(query.target.is_v6 ? 104 : 84);
    const ProbeOptions options{{"target", query.target.str()},
                               {"count", std::to_string(query.count)},
                               {"size", std::to_string(size)},
                               {"fragment", query.dont_fragment ? "no" : "yes"}};
    const auto answer = ask_probe(dialogue, "ping", from_origin(options, query.vrf, query.source, dialogue),
                                  Seconds(0.2) * static_cast<double>(query.count - 1) + Seconds(1));
    if (!answer)
        return std::nullopt;
    if (const auto obstacle = (*answer)["no_route"])
        return net::PingResult{.no_route = "not sent: " + obstacle.text()};
    if ((*answer)["fits_own_link"])
        return net::PingResult{.is_too_big_to_send = true};
    return net::PingResult{.sent = *answer->at("sent").number(),
                           .replies = *answer->at("replies").number(),
                           .too_big = (*answer)["too_big"].text()};
}

Pending<net::Traffic> read_traffic(const net::TrafficQuery& query, Dialogue& dialogue) {
    Strings flows;
    for (const auto& flow : query.flows)
        flows.push_back(flow.source.str() + '-' + flow.target.str());
    const auto options = at_swept_ports(
        {{"flows", join(flows, ",")}, {"sizes", fmt::format("{}", fmt::join(query.sizes, ","))}});
    const auto answer = ask_probe(dialogue, "sweep", from_origin(options, "", {}, dialogue), Seconds(1.8));
    if (!answer)
        return std::nullopt;
    const auto accounts = answer->at("flows").items();
    if (accounts.size() != flows.size())
        not_understood("the probe did not try every flow");
    net::Traffic traffic;
    for (std::size_t i = 0; i < accounts.size(); ++i)
        traffic[query.flows[i]] = {*accounts[i].at("largest").number(), *accounts[i].at("lost").number(),
                                   accounts[i].at("tcp").is_true(), accounts[i].at("udp").is_true()};
    return traffic;
}

bool start_echo(Dialogue& dialogue) {
    return ask_probe(dialogue, "echo", at_swept_ports({})).has_value();
}

Pending<net::Forwarding> read_forwarding(const net::Packet& packet, Dialogue& dialogue) {
    const ProbeOptions options{{"target", packet.target.str()}, {"ingress", packet.ingress}};
    const auto answer =
        ask_probe(dialogue, "route", from_origin(options, packet.vrf, packet.source, dialogue), Seconds(1));
    if (!answer)
        return std::nullopt;
    net::Forwarding forwarding{(*answer)["local"].is_true(), (*answer)["dropped"].text(), {}};
    for (const auto hop : (*answer)["hops"].items())
        forwarding.hops.push_back({hop.at("interface").text(), hop["gateway"].address(),
                                   hop["source"].address(), hop["obstacle"].text()});
    if (!forwarding.is_local && forwarding.dropped.empty() && forwarding.hops.empty())
        not_understood("a route has no next hop");
    return forwarding;
}

Pending<net::Connection> read_connection(const net::ConnectQuery& query, Dialogue& dialogue) {
    auto options = from_origin(aimed_at(query.service, query.token), query.vrf, {}, dialogue);
    options.emplace_back("flows", std::to_string(query.flows));
    const auto answer = ask_probe(dialogue, "connect", options, Seconds(1.5));
    if (!answer)
        return std::nullopt;
    if (const auto obstacle = (*answer)["no_route"])
        return net::Connection{.failure = "not sent: " + obstacle.text()};
    if (answer->at("connected").is_true())
        return net::Connection{.was_tried = true, .is_made = true};
    return net::Connection{.was_tried = true, .failure = lower(answer->at("error").text())};
}

Pending<net::Listener> start_listening(const net::ListenQuery& query, Dialogue& dialogue) {
    const auto answer = ask_probe(dialogue, "listen", aimed_at(query.service, query.token));
    if (!answer)
        return std::nullopt;
    return net::Listener{query.token, answer->at("by_netdryrun").is_true()};
}

Pending<bool> stop_listening(const net::HeardQuery& query, Dialogue& dialogue) {
    const auto answer = ask_probe(dialogue, "release", aimed_at(query.service, query.token));
    return answer ? std::optional(answer->at("heard").is_true()) : std::nullopt;
}

} // namespace netdryrun::platform::linux_host
