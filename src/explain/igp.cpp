// Where an IGP runs, and what it announces.
#include "netdryrun/explain/igp.hpp"

#include "netdryrun/explain/origin.hpp"

namespace netdryrun::explain {
namespace {

using net::Setting;

bool takes_part(const Survey& survey, const std::string& node, const std::string& protocol) {
    const auto& config = survey.config(node);
    return config.igps.contains(protocol) || std::ranges::any_of(config.interfaces, [&](auto& entry) {
               return entry.second.igps.contains(protocol);
           });
}

} // namespace

bool is_adjacent(Inquiry& inquiry, const std::string& protocol, const Place& place) {
    const auto& survey = inquiry.survey;
    const bool runs = protocol == "bfd"
                          ? std::ranges::any_of(survey.of(place.first).igp.adjacencies,
                                                [](auto& each) { return each.protocol == "bfd"; })
                          : survey.config(place.first).igps.contains(protocol);
    return runs && std::ranges::any_of(inquiry.neighbors({place.first}, protocol),
                                       [&](const net::IgpNeighbor& neighbor) {
                                           return neighbor.is_up && neighbor.interface == place.second;
                                       });
}

Strings igps_of(const Survey& survey, const std::string& node, bool is_v6) {
    Strings protocols{is_v6 ? "ospf6" : "ospf", "isis"};
    std::erase_if(protocols,
                  [&](const std::string& protocol) { return !takes_part(survey, node, protocol); });
    return protocols;
}

net::Settings igp_settings(const Survey& survey, const std::string& protocol, const Place& place) {
    const auto& config = survey.config(place.first);
    const auto& instance = or_empty(config.igps, protocol);
    auto settings = or_empty(or_empty(config.interfaces, place.second).igps, protocol);
    for (const auto& network : instance.originations)
        for (const auto& assignment : survey.addresses(place))
            if (network.kind == net::Origination::Kind::network &&
                network.prefix.contains(assignment.address) && !settings.find(Setting::area))
                settings.set(Setting::area, network.line);
    settings.inherit(or_empty(instance.areas, settings.value(Setting::area)));
    settings.inherit(instance.settings);
    return settings;
}

bool runs_on(const net::Settings& settings, const std::string& protocol, bool is_v6) {
    return settings.find(protocol == "isis" && is_v6 ? Setting::carries_ipv6 : Setting::area) != nullptr;
}

std::vector<IgpLink> igp_links(Inquiry& inquiry, const std::string& protocol, bool is_v6) {
    const auto& survey = inquiry.survey;
    auto routers = survey.routers();
    std::erase_if(routers, [&](const std::string& node) { return !takes_part(survey, node, protocol); });
    inquiry.ask_together(routers, [&](const std::string& node) {
        is_adjacent(inquiry, protocol, {node, ""});
    });

    std::vector<IgpLink> links;
    for (const auto& node : routers) {
        for (const auto& [name, port] : survey.of(node).ports) {
            const Place near{node, name};
            for (const auto& far : port.joined_to.empty() ? survey.neighbors(near) : std::vector<Place>()) {
                const std::array ends{igp_settings(survey, protocol, near),
                                      igp_settings(survey, protocol, far)};
                const auto runs = [&](const net::Settings& end) { return runs_on(end, protocol, is_v6); };
                if (!is_in(far.first, routers) || std::ranges::none_of(ends, [&](auto& end) {
                        return runs(end) && !end.find(Setting::passive);
                    }))
                    continue;
                const bool agree = std::ranges::all_of(
                    std::array{Setting::network_type, Setting::metric_style, Setting::topology},
                    [&](Setting setting) {
                        const auto value = [&](const net::Settings& end) {
                            return is_one_of(end.value(setting), {"broadcast", "wide"}) ? ""
                                                                                        : end.value(setting);
                        };
                        return value(ends[0]) == value(ends[1]) || (setting == Setting::topology && !is_v6);
                    });
                links.push_back({near, far,
                                 agree && std::ranges::all_of(ends, runs) &&
                                     is_adjacent(inquiry, protocol, near) &&
                                     is_adjacent(inquiry, protocol, far)});
            }
        }
    }
    return links;
}

Strings igp_sources(const Survey& survey, const std::string& protocol, const net::Prefix& prefix) {
    Strings sources;
    for (const auto& node : survey.routers())
        if (prefix.length() == 0 &&
            or_empty(survey.config(node).igps, protocol).settings.find(Setting::originates_default))
            sources.push_back(node);
    for (const auto& holding : holdings(survey, prefix)) {
        const auto& config = survey.config(holding.node);
        const auto* redistribution =
            redistribution_of(or_empty(config.igps, protocol).originations, holding.protocol());
        if ((!holding.interface.empty() &&
             runs_on(igp_settings(survey, protocol, {holding.node, holding.interface}), protocol,
                     prefix.is_v6())) ||
            (redistribution && !origination_fault(survey, holding.node, *redistribution, prefix)))
            sources.push_back(holding.node);
    }
    return sources;
}

} // namespace netdryrun::explain
