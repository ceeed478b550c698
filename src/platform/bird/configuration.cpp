#include "netdryrun/platform/bird/configuration.hpp"

#include <fmt/format.h>

namespace netdryrun::platform::bird {
namespace {

// route 10.0.0.0/8 via 10.1.1.1
void add_static_routes(const Instance& instance, ConfigReading& reading) {
    const auto& document = reading.document();
    for (const auto* statement : instance.options.statements()) {
        const auto start = document.after(*statement, "route");
        const auto prefix = start ? net::Prefix::parse(reading.constant_at(*start)) : std::nullopt;
        if (!prefix || instance.channels.empty()) // Without such a channel, these are ROAs or the like.
            continue;
        auto& route = reading.config.static_routes.emplace_back(
            net::StaticRoute{std::string(net::default_vrf), *prefix, document.line_of(*statement)});
        for (auto i = *start; i < statement->head_end; ++i)
            if (is_one_of(document.at(i), {"via", "recursive"}))
                route.gateway = net::Address::parse(reading.constant_at(i + 1));
    }
}

// Which names each definition and protocol uses, so that a changed line can be tied to a neighbor.
void add_uses(ConfigReading& reading) {
    const auto& document = reading.document();
    std::map<std::string, const Statement*> named;
    for (const auto& statement : document.statements)
        if (const auto keyword = document.word(statement, 0); is_one_of(keyword, {"protocol", "template"}))
            named[document.word(statement, 2)] = &statement;
        else if (is_one_of(keyword, {"define", "function", "filter"}))
            named[document.word(statement, 1)] = &statement;
    auto& uses = reading.config.policies.uses;
    for (const auto& [name, statement] : named) {
        std::set<std::string> used;
        for (auto i = statement->begin; i < statement->end; ++i)
            if (const auto word = document.tokens[i].value(); word != name && named.contains(word))
                used.insert(word);
        for (const auto& word : used)
            uses.push_back({{net::PolicyName::Kind::filter, word}, {.text = name}});
    }
    for (const auto& [vrf, bgp] : reading.config.bgp)
        for (const auto& [address, neighbor] : bgp.neighbors)
            if (const auto* line = neighbor.settings.find(net::Setting::remote_as))
                for (const auto word : words(line->block.empty() ? line->text : line->block))
                    if (named.contains(std::string(word)))
                        uses.push_back(
                            {{net::PolicyName::Kind::filter, std::string(word)}, {.text = address}});
}

} // namespace

void ConfigReading::copy(const Options& from, std::string_view opening, net::Settings& to,
                         net::Setting setting) const {
    const auto* statement = from.enabled(opening);
    if (!statement)
        return;
    const auto rest = document().after(*statement, opening).value();
    to.set(setting, document().line_of(*statement, rest < statement->head_end ? constant_at(rest) : ""));
}

void ConfigReading::copy_router_id(const Instance& instance, net::Settings& to) const {
    Options global(document());
    global.add(document().statements);
    copy(global, "router id", to, net::Setting::router_id);
    copy(instance.options, "router id", to, net::Setting::router_id);
}

net::Configuration read_configuration(Document document, const net::Interfaces& interfaces) {
    ConfigReading reading{std::make_shared<Program>(std::move(document))};
    reading.instances = instances_in(reading.document());
    for (const auto& instance : reading.instances)
        if (instance.type == "static")
            add_static_routes(instance, reading);
        else if (instance.type == "ospf")
            add_ospf_instance(instance, interfaces, reading);
    add_bgp(reading);
    add_uses(reading);
    for (const auto& line : reading.document().lines)
        if (!line.file.empty() && line.text.find_first_not_of("{}[]; ") != std::string::npos)
            reading.config.lines.emplace(line.identity, line);
    return std::move(reading.config);
}

} // namespace netdryrun::platform::bird
