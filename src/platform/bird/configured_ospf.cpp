#include "netdryrun/platform/bird/configuration.hpp"

#include <fnmatch.h>

namespace netdryrun::platform::bird {
namespace {

// interface -"eth0", "eth*", 10.0.0.0/8. The first pattern that fits decides.
bool selects_interface(const Statement& statement, const net::Interface& interface,
                       const ConfigReading& reading) {
    const auto& document = reading.document();
    bool fits = true, is_excluded = false;
    for (auto i = statement.begin + 1; i <= statement.head_end; ++i) {
        if (i == statement.head_end || document.at(i) == ",") {
            if (fits)
                return !is_excluded;
            fits = true;
            is_excluded = false;
        } else if (document.at(i) == "-") {
            is_excluded = true;
        } else if (document.tokens[i].kind == Token::Kind::text) {
            fits &= fnmatch(document.tokens[i].value().c_str(), interface.name.c_str(), 0) == 0;
        } else if (const auto network = net::Prefix::parse(reading.constant_at(i))) {
            fits &= std::ranges::any_of(interface.addresses,
                                        [&](auto& own) { return network->contains(own.address); });
        }
    }
    return false;
}

std::string area_as_number(const std::string& area) {
    const auto dotted = net::Address::parse(area);
    std::uint32_t number = 0;
    for (std::size_t i = 0; dotted && i < 4; ++i)
        number = number << 8U | dotted->bytes.at(i);
    return dotted ? std::to_string(number) : area;
}

// With the values spelled as other routers have them, since two ends are compared by these.
net::Settings ospf_interface_settings(const Statement& statement, const ConfigReading& reading) {
    using enum net::Setting;
    const auto& document = reading.document();
    Options options(document);
    options.add(statement.block);
    net::Settings settings;
    for (const auto& [opening, setting] : {std::pair{"hello", hello_interval},
                                           {"dead", dead_interval},
                                           {"cost", cost},
                                           {"stub", passive},
                                           {"bfd", bfd},
                                           {"password", password}})
        reading.copy(options, opening, settings, setting);
    if (const auto* hello = settings.find(hello_interval); settings.value(dead_interval).empty() && hello) {
        auto line = *hello;
        const auto count = to_number<std::uint64_t>(options.word_after("dead count")).value_or(4);
        line.value = std::to_string(count * to_number<std::uint64_t>(hello->value).value_or(0));
        settings.set(dead_interval, line);
    }
    static const std::map<std::string, std::string> spellings{{"ptp", "point-to-point"},
                                                              {"pointopoint", "point-to-point"},
                                                              {"ptmp", "point-to-multipoint"},
                                                              {"pointomultipoint", "point-to-multipoint"},
                                                              {"nbma", "non-broadcast"},
                                                              {"nonbroadcast", "non-broadcast"},
                                                              {"simple", "plain"},
                                                              {"cryptographic", "message-digest"}};
    for (const auto& [opening, setting] :
         {std::pair{"type", network_type}, {"authentication", authentication}})
        if (const auto& value = or_empty(spellings, options.word_after(opening)); !value.empty())
            settings.set(setting, document.line_of(*options.find(opening), value));
    return settings;
}

} // namespace

void add_ospf_instance(const Instance& instance, const net::Interfaces& interfaces, ConfigReading& reading) {
    const auto& document = reading.document();
    const auto& [channel, channel_options] = *instance.channels.begin();
    const std::string protocol = channel == "ipv6" ? "ospf6" : "ospf";
    auto& igp = reading.config.igps[protocol];
    igp.line = document.line_of(*instance.statement);
    reading.copy_router_id(instance, igp.settings);
    if (const auto* policy = channel_options.policy(false); policy && document.word(*policy, 1) != "none")
        for (const auto* source : {"static", "connected"})
            igp.originations.push_back(
                {net::Origination::Kind::redistribution, document.line_of(*policy, source)});

    for (const auto* area : instance.options.statements()) {
        if (document.word(*area, 0) != "area")
            continue;
        const auto id = area_as_number(reading.constant_at(area->begin + 1));
        Options options(document);
        options.add(area->block);
        for (const auto* type : {"stub", "nssa"})
            reading.copy(options, type, igp.areas[id], net::Setting::area_type);
        for (const auto* option : options.statements()) {
            for (const auto& interface :
                 document.word(*option, 0) == "interface" ? interfaces : net::Interfaces()) {
                if (!selects_interface(*option, interface, reading))
                    continue;
                auto settings = ospf_interface_settings(*option, reading);
                settings.set(net::Setting::area, document.line_of(*area, id));
                reading.config.interfaces[interface.name].igps.try_emplace(protocol, std::move(settings));
            }
        }
    }
}

} // namespace netdryrun::platform::bird
