// BIRD changes only by reading a whole configuration. So each change writes one, which includes the node's
// own or is a copy of it with edits.
#include "netdryrun/platform/bird/bird.hpp"
#include "netdryrun/platform/bird/birdc.hpp"
#include "netdryrun/platform/bird/files.hpp"
#include "netdryrun/platform/bird/instances.hpp"
#include "netdryrun/platform/bird/overview.hpp"

#include <boost/range/adaptor/reversed.hpp>

namespace netdryrun::platform::bird {
namespace {

// Fails unless the answer has one of the phrases, which are shell patterns.
std::string confirmed(const std::string& line, std::string_view phrases) {
    return fmt::format("said=$({} 2>&1); case $said in {}) ;; *) echo \"$said\"; exit 1; esac\n",
                       birdc(line).str(), phrases);
}

std::string switch_protocol(const std::string& name, bool is_on) {
    return is_on ? confirmed("enable " + symbol(name), "*enabled*")
                 : confirmed("disable " + symbol(name), "*disabled*");
}

// In pieces that each fit in one argument.
Commands write_to(const std::string& path, std::string_view text) {
    constexpr std::size_t longest_piece = 60'000;
    Commands commands;
    for (std::size_t at = 0; at < text.size(); at += longest_piece)
        commands.push_back({{"sh", "-c", fmt::format("printf %s \"$1\" {}\"$0\"", at == 0 ? ">" : ">>"), path,
                             std::string(text.substr(at, longest_piece))}});
    return commands;
}

/// What a router runs.
struct Setup {
    std::string text;
    Strings disabled; ///< Protocols. A new configuration would start them again.

    static Setup of(Script& script) {
        const auto changed = printed_files(script.run(print_files(std::string(changed_config))));
        Setup setup{changed.empty()
                        ? fmt::format("include \"{}\";\n", configured_file(script.run(check_configuration())))
                        : changed.front().text};
        for (const auto& protocol : parse_protocols(script.run(list_protocols())))
            if (protocol.state == "down" && !protocol.properties.contains("Last error"))
                setup.disabled.push_back(protocol.name);
        return setup;
    }

    /// Takes the configuration that has been written to `path`.
    Command load(const std::string& path) const {
        auto script = confirmed(fmt::format("configure \"{}\"", path), "*Reconfigured*|*'in progress'*") +
                      fmt::format("cp {} {}\n", path, changed_config);
        for (const auto& name : disabled)
            script += switch_protocol(name, false);
        return Command::shell(script);
    }

    void put_in_force(Script& script) const {
        const auto path = fmt::format("{}.next", changed_config);
        for (const auto& command : write_to(path, text))
            script.must_run(command, "write a configuration");
        script.must_run(load(path), "configure BIRD");
    }

    Document document(Script& script) const {
        return {std::string(changed_config), [&](const std::string& pattern) {
                    return pattern == changed_config ? std::vector<SourceFile>{{pattern, "", text}}
                                                     : printed_files(script.run(print_files(pattern)));
                }};
    }
};

// As a filter's statements.
std::string attributes_for(const Injection& injection) {
    std::string statements;
    const auto path = words(injection.as_path);
    for (const auto as : boost::adaptors::reverse(path))
        statements += fmt::format("bgp_path.prepend({}); ", as);
    for (const auto& community : injection.communities)
        statements += fmt::format("bgp_{}community.add(({})); ",
                                  std::ranges::count(community, ':') == 2 ? "large_" : "",
                                  replace_all(community, ":", ","));
    return statements;
}

// The preference beats any route that the router has already.
std::string static_protocol(const std::string& name, const Injection& injection, bool is_v6,
                            const std::string& table) {
    std::string routes;
    for (const auto& prefix : injection.prefixes)
        if (prefix.is_v6() == is_v6)
            routes += fmt::format("route {} blackhole;\n", prefix.str());
    if (routes.empty())
        return "";
    return fmt::format(
        "protocol static {} {{\n{} {{ table {}; preference 65000; import filter {{ {}accept; }}; }};\n{}}}\n",
        name, is_v6 ? "ipv6" : "ipv4", symbol(table), attributes_for(injection), routes);
}

// Has the channel end with this option, which then beats any earlier one and any template's.
void override_in_channel(const Document& document, const Instance& instance, const std::string& channel,
                         const std::string& option, Document::Edits& edits) {
    const auto insert = [&](std::size_t place, const std::string& text) {
        edits.try_emplace(place, place, "").first->second.second += text;
    };
    const auto& block = instance.statement->block;
    const auto own = std::ranges::find_if(block, [&](const Statement& each) {
        return document.word(each, 0) == channel && document.word(each, 1).empty();
    });
    if (own == block.end())
        insert(instance.statement->end - 1, fmt::format("{} {{ {}; }};", channel, option));
    else if (own->has_block())
        insert(own->end - 1, option + ';');
    else
        insert(own->end, fmt::format("{{ {}; }}", option));
}

bool is_birdc_command(std::string_view line) {
    const auto parts = words(line);
    return parts.size() == 2 && is_one_of(parts[0], {"disable", "enable", "restart", "configure"});
}

class BirdControl final : public Control {
public:
    bool may_run_bgp(const topology::Node& node) const override {
        const auto document = written_document(node);
        const auto instances = instances_in(document);
        return instances.empty() || std::ranges::find(instances, "bgp", &Instance::type) != instances.end();
    }

    bool is_watchdog(std::string_view /*process*/) const override { return false; }

    std::vector<Change> plan_injection(const Injection& injection, std::size_t number,
                                       Script& script) const override {
        const auto before = Setup::of(script);
        const Overview router(script.run(list_protocols()));
        if (router.sessions().empty())
            throw Error("it has no BGP session");
        auto text = before.text;
        for (const bool is_v6 : {false, true}) {
            const auto& table = router.tables(is_v6).main();
            text += static_protocol(fmt::format("netdryrun_injected{}_{}", is_v6 ? 6 : 4, number), injection,
                                    is_v6,
                                    !table.empty() ? table
                                    : is_v6        ? "master6"
                                                   : "master4");
            if (!table.empty())
                refuse_own_routes(injection, table, script);
        }
        const auto with = fmt::format("{}.with{}", changed_config, number),
                   without = fmt::format("{}.without{}", changed_config, number);
        std::vector<Change> changes;
        for (const auto& commands : {write_to(without, before.text), write_to(with, text)})
            for (const auto& command : commands)
                changes.push_back({command, {{"rm", "-f", with, without}}});
        changes.push_back({before.load(with), before.load(without)});
        return changes;
    }

    // `restart` does nothing to a session that a limit has disabled.
    Command reset(const net::Session& session) const override {
        return Command::shell(switch_protocol(session.label, false) + switch_protocol(session.label, true));
    }

    std::string save(Script& script) const override {
        const auto setup = Setup::of(script);
        return join(setup.disabled, " ") + '\n' + setup.text;
    }

    void restore(const std::string& saved, Script& script) const override {
        const auto names = words(std::string_view(saved).substr(0, saved.find('\n')));
        const Setup earlier{saved.substr(saved.find('\n') + 1), {names.begin(), names.end()}};
        earlier.put_in_force(script);
        for (const auto& name : Setup::of(script).disabled)
            if (!is_in(name, earlier.disabled))
                script.must_run(Command::shell(switch_protocol(name, true)), "enable " + name);
    }

    void enter(const Strings& lines, const NodeFacts& /*facts*/, Script& script) const override {
        const auto before = Setup::of(script);
        auto setup = before;
        Strings switches;
        std::string additions;
        for (const auto& line : lines)
            if (!is_birdc_command(line))
                additions += line + '\n';
            else if (words(line)[0] == "configure")
                setup.text = fmt::format("include {};\n", words(line)[1]);
            else
                switches.push_back(line);
        setup.text += additions;
        if (setup.text != before.text) {
            if (setup.document(script).rewritten({}) == before.document(script).rewritten({}))
                throw Error("the lines change nothing in its configuration");
            setup.put_in_force(script);
        }
        // Not "already disabled".
        for (const auto& line : switches)
            script.must_run(Command::shell(confirmed(line, "*': disabled'*|*': enabled'*|*': restarted'*")),
                            line);
    }

    void announce_only(const std::vector<Injection>& routes, const net::Sessions& sessions,
                       Script& script) const override {
        auto setup = Setup::of(script);
        const auto document = setup.document(script);
        Document::Edits edits;
        std::set<std::pair<std::string, bool>> tables;
        for (const auto& instance : instances_in(document)) {
            const auto session = std::ranges::find(sessions, instance.name, &net::Session::label);
            const bool is_internal = session != sessions.end() && session->remote_as == session->local_as;
            for (const auto& [channel, options] : instance.channels) {
                if (instance.type != "bgp")
                    continue;
                override_in_channel(document, instance, channel,
                                    is_internal ? "export none" : "export where proto ~ \"netdryrun_offer*\"",
                                    edits);
                tables.emplace(instance.table_of(channel), channel == "ipv6");
            }
        }
        setup.text = document.rewritten(edits);
        std::size_t count = 0;
        for (const auto& [table, is_v6] : tables)
            for (const auto& injection : routes)
                setup.text +=
                    static_protocol(fmt::format("netdryrun_offer{}", ++count), injection, is_v6, table);
        setup.put_in_force(script);
    }

    void lift_prefix_limits(Script& script) const override {
        override_in_sessions(script,
                             [](const Document& document, const Instance& instance, Document::Edits& edits) {
                                 for (const auto& [channel, options] : instance.channels)
                                     override_in_channel(document, instance, channel,
                                                         "import limit off; receive limit off", edits);
                             });
    }

    // Unless it is told otherwise, BIRD goes by the router ID already. `deterministic med` is left alone,
    // since to change it restarts the session.
    void pin_ties(const NodeFacts& facts, Script& script) const override {
        if (!is_in("bird", facts.daemons))
            return;
        override_in_sessions(
            script, [](const Document& /*document*/, const Instance& instance, Document::Edits& edits) {
                if (const auto last = instance.statement->end - 1; instance.options.enabled("prefer older"))
                    edits[last] = {last, "prefer older off;"};
            });
    }

private:
    static void refuse_own_routes(const Injection& injection, const std::string& table, Script& script) {
        const auto& listing = script.run(
            birdc(fmt::format("show route table {} where source = RTS_STATIC stats", symbol(table))));
        for (const auto& route : parse_routes(listing, {.has_totals = true}))
            if (std::ranges::binary_search(injection.prefixes, route.prefix))
                throw Error("it already originates {}", route.prefix.str());
    }

    static void override_in_sessions(Script& script,
                                     void (*edit)(const Document&, const Instance&, Document::Edits&)) {
        auto setup = Setup::of(script);
        const auto document = setup.document(script);
        Document::Edits edits;
        for (const auto& instance : instances_in(document))
            if (instance.type == "bgp")
                edit(document, instance, edits);
        setup.text = document.rewritten(edits);
        if (!edits.empty())
            setup.put_in_force(script);
    }
};

} // namespace

const Control& control() {
    static const BirdControl control;
    return control;
}

} // namespace netdryrun::platform::bird
