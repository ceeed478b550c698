#include "netdryrun/platform/frr/files.hpp"
#include "netdryrun/platform/frr/frr.hpp"
#include "netdryrun/platform/frr/reconfigure.hpp"
#include "netdryrun/platform/frr/vtysh.hpp"

#include <span>

namespace netdryrun::platform::frr {
namespace {

constexpr std::size_t routes_per_command = 1000;
constexpr std::uint64_t first_tag = 2'000'000'000; // For our own route maps to know our routes by.
using Prefixes = std::span<const net::Prefix>;

// The lines of BGP's default instance, from the one that opens it.
RunningLines default_instance(Script& script) {
    auto instance = running_lines(script.must_run(bgp_config_command(), "read its configuration"));
    std::erase_if(instance, [](const RunningLine& line) {
        const auto& top = line.blocks.empty() ? line.text : line.blocks.front();
        return !top.starts_with("router bgp ") || contains(top, " vrf ") || contains(top, " view ");
    });
    if (instance.empty())
        throw Error("it has no BGP instance in the default VRF");
    return instance;
}

void refuse_own_networks(const Injection& injection, const RunningLines& instance) {
    for (const auto& line : instance)
        if (const auto parts = words(line.text); parts.size() > 1 && parts[0] == "network")
            if (const auto prefix = net::Prefix::parse(parts[1]);
                prefix && std::ranges::binary_search(injection.prefixes, *prefix))
                throw Error("it already originates {}", prefix->str());
}

// What a route map must set on the routes.
Strings attributes_for(const Injection& injection) {
    Strings actions, standard, large;
    for (const auto& community : injection.communities)
        (std::ranges::count(community, ':') == 2 ? large : standard).push_back(community);
    if (!injection.as_path.empty())
        actions.push_back("set as-path prepend " + injection.as_path);
    if (!standard.empty())
        actions.push_back("set community " + join(standard, " "));
    if (!large.empty())
        actions.push_back("set large-community " + join(large, " "));
    return actions;
}

std::string family_block(bool is_v6) {
    return fmt::format("address-family {} unicast", is_v6 ? "ipv6" : "ipv4");
}

// Whether the line has a say in what is announced, besides a neighbor's route map.
bool shapes_exports(const RunningLine& line) {
    const auto parts = words(line.text);
    if (parts.size() < 3 || parts[0] != "neighbor")
        return parts[0] == "aggregate-address";
    return is_one_of(parts[2], {"default-originate", "advertise-map", "maximum-prefix-out"}) ||
           (is_one_of(parts[2], {"prefix-list", "filter-list", "distribute-list"}) && parts.back() == "out");
}

// Peer groups too, as only they speak for neighbors that are not listed.
std::set<std::string> neighbors_in(const RunningLines& instance) {
    std::set<std::string> neighbors;
    for (const auto& line : instance)
        if (const auto parts = words(line.text); parts.size() > 2 && parts[0] == "neighbor")
            neighbors.emplace(parts[1]);
    return neighbors;
}

// A router would heed these itself, and keep the routes from its neighbors.
bool restricts_export(const std::string& community) {
    return is_one_of(community, {"65535:65281", "65535:65282", "65535:65283"});
}

// The family's line that begins so, and ends in `out`.
const RunningLine* export_line(const RunningLines& instance, const Strings& family,
                               const std::string& beginning) {
    const auto found = std::ranges::find_if(instance, [&](const RunningLine& line) {
        return line.blocks == family && line.text.starts_with(beginning) && line.text.ends_with(" out");
    });
    return found == instance.end() ? nullptr : &*found;
}

// Has each export policy end by adding the communities to the routes with the tag.
void add_on_export(const Strings& communities, std::uint64_t tag, const RunningLines& instance, bool is_v6,
                   std::vector<Change>& changes) {
    const auto has = [&](const std::string& beginning) {
        return std::ranges::any_of(instance,
                                   [&](const RunningLine& line) { return line.text.starts_with(beginning); });
    };
    const Strings family{instance.front().text, family_block(is_v6)};
    for (const auto& neighbor : neighbors_in(instance)) {
        const auto name = fmt::format("neighbor {} ", neighbor);
        const auto* own = export_line(instance, family, name + "route-map ");
        // A member follows its group, and a first policy would open a session that waits for one.
        const bool is_member = has(name + "peer-group ") || has(name + "interface peer-group ") ||
                               has(name + "interface v6only peer-group ");
        if (!own &&
            (is_member || !(has("no bgp ebgp-requires-policy") || export_line(instance, family, name))))
            continue;
        const auto route_map = fmt::format("route-map NETDRYRUN-EXPORT-{}-{}", tag, changes.size());
        const auto use = name + route_map + " out";
        Strings statements;
        if (own)
            statements = {route_map + " permit 10", fmt::format("call {}", words(own->text).at(3)),
                          "on-match next"};
        statements.insert(statements.end(), {route_map + " permit 20", fmt::format("match tag {}", tag),
                                             fmt::format("set community {} additive", join(communities, " ")),
                                             route_map + " permit 30", family[0], family[1], use});
        changes.push_back(
            {configure(statements), configure({family[0], family[1], own ? own->text : "no " + use, "end",
                                               "configure", "no " + route_map})});
    }
}

// Static routes would do too, but FRR adds thousands slowly. The odd metric sets these apart from any route
// that the node has.
Command blackholes(std::string_view verb, Prefixes prefixes) {
    std::string script = "ip -force -batch - <<END\n";
    for (const auto& prefix : prefixes)
        script += fmt::format("route {} blackhole {} metric 7\n", verb, prefix.str());
    return Command::shell(script + "END");
}

Command networks(const std::string& instance, std::string_view verb, Prefixes prefixes,
                 const std::string& route_map) {
    Strings statements{instance};
    for (std::size_t i = 0; i < prefixes.size(); ++i) {
        if (i == 0 || prefixes[i].is_v6() != prefixes[i - 1].is_v6())
            statements.push_back(family_block(prefixes[i].is_v6()));
        statements.push_back(
            fmt::format("{} {}{}", verb, prefixes[i].str(), route_map.empty() ? "" : " " + route_map));
    }
    return configure(statements);
}

class FrrControl final : public Control {
public:
    bool may_run_bgp(const Node& node) const override {
        return !node.bound_file(daemons_file) || DaemonsFile(daemons_file_text(node)).enabled("bgpd");
    }

    bool is_watchdog(std::string_view process) const override { return process == "watchfrr"; }

    std::vector<Change> plan_injection(const Injection& injection, std::size_t number,
                                       Script& script) const override {
        const auto running = default_instance(script);
        refuse_own_networks(injection, running);
        const auto& instance = running.front().text;
        platform::Injection originated{.as_path = injection.as_path};
        Strings restrictions;
        for (const auto& community : injection.communities)
            (restricts_export(community) ? restrictions : originated.communities).push_back(community);
        auto attributes = attributes_for(originated);
        if (!restrictions.empty())
            attributes.push_back(fmt::format("set tag {}", first_tag + number));
        const auto route_map =
            attributes.empty() ? "" : fmt::format("route-map NETDRYRUN-INJECTED-{}", number);
        std::vector<Change> changes;
        if (!route_map.empty()) {
            attributes.insert(attributes.begin(), route_map + " permit 10");
            changes.push_back({configure(attributes), configure({"no " + route_map})});
        }
        for (const bool is_v6 : {false, true})
            if (!restrictions.empty() && is_in(is_v6, std::array{injection.prefixes.front().is_v6(),
                                                                 injection.prefixes.back().is_v6()}))
                add_on_export(restrictions, first_tag + number, running, is_v6, changes);
        for (Prefixes rest = injection.prefixes; !rest.empty();) {
            const auto part = rest.first(std::min(routes_per_command, rest.size()));
            rest = rest.subspan(part.size());
            changes.push_back({blackholes("add", part), blackholes("del", part)});
            changes.push_back({networks(instance, "network", part, route_map),
                               networks(instance, "no network", part, route_map)});
        }
        return changes;
    }

    Command reset(const net::Session& session) const override {
        return vtysh(fmt::format("clear bgp vrf {} {}", session.vrf, session.neighbor));
    }

    // FRR 8 takes a next-hop group to be whole once its link is back. It sends down any that another has set.
    void reinstall_next_hops(Script& script) const override {
        script.run(Command::shell(
            "ip nexthop show groups | while read -r group; do ip nexthop replace $group; done"));
    }

    std::string save(Script& script) const override { return running_config(script); }
    void restore(const std::string& saved, Script& script) const override { revert_to(saved, script); }

    void enter(const Strings& lines, const NodeFacts& facts, Script& script) const override {
        enter_strictly(lines, facts.daemons, script);
    }

    void announce_only(const std::vector<Injection>& routes, const net::Sessions& sessions,
                       Script& script) const override {
        const auto running = default_instance(script);
        const auto& instance = running.front().text;
        RunningLines edits{{{}, "route-map NETDRYRUN-NOTHING deny 10"},
                           {{instance}, "no bgp network import-check"}};
        for (const bool is_v6 : {false, true}) {
            const Strings family{instance, family_block(is_v6)};
            for (const auto& neighbor : neighbors_in(running)) {
                const auto session = std::ranges::find(sessions, neighbor, &net::Session::neighbor);
                const bool is_internal = session != sessions.end() && session->remote_as == session->local_as;
                edits.push_back({family, fmt::format("neighbor {} route-map NETDRYRUN-{} out", neighbor,
                                                     is_internal ? "NOTHING" : "OFFERED")});
            }
        }
        for (const auto& line : running)
            if (shapes_exports(line))
                edits.push_back(negated(line));
        for (std::size_t i = 0; i < routes.size(); ++i) {
            const auto route_map = fmt::format("route-map NETDRYRUN-OFFER-{}", i + 1);
            const auto entry = fmt::format("route-map NETDRYRUN-OFFERED permit {}", i + 1);
            const auto tag = fmt::format("tag {}", first_tag + i);
            // The weight beats any path that the router has already.
            edits.insert(edits.end(), {{{route_map + " permit 10"}, "set " + tag},
                                       {{route_map + " permit 10"}, "set weight 65535"},
                                       {{entry}, "match " + tag}});
            for (const auto& action : attributes_for(routes[i]))
                edits.push_back({{entry}, action});
            for (const auto& prefix : routes[i].prefixes)
                edits.push_back({{instance, family_block(prefix.is_v6())},
                                 fmt::format("network {} {}", prefix.str(), route_map)});
        }
        enter_regardless(edits, script);
    }

    void lift_prefix_limits(Script& script) const override {
        RunningLines edits;
        for (const auto& line : default_instance(script))
            if (const auto parts = words(line.text); parts.size() > 2 && parts[2] == "maximum-prefix")
                edits.push_back(negated(line));
        enter_regardless(edits, script);
    }

    void pin_ties(const NodeFacts& facts, Script& script) const override {
        if (!is_in("bgpd", facts.daemons))
            return;
        Strings statements;
        for (const auto line : lines(script.must_run(bgp_config_command(), "read its configuration")))
            if (line.starts_with("router bgp "))
                statements.insert(statements.end(), {std::string(line), "bgp bestpath compare-routerid",
                                                     "bgp deterministic-med", "exit"});
        script.must_run(configure(statements), "fix how BGP breaks ties");
    }
};

} // namespace

const Control& control() {
    static const FrrControl control;
    return control;
}

} // namespace netdryrun::platform::frr
