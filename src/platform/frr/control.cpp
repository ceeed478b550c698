#include "netdryrun/platform/frr/files.hpp"
#include "netdryrun/platform/frr/frr.hpp"
#include "netdryrun/platform/frr/reconfigure.hpp"
#include "netdryrun/platform/frr/vtysh.hpp"

#include <span>

namespace netdryrun::platform::frr {
namespace {

constexpr std::size_t routes_per_command = 1000;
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
        auto attributes = attributes_for(injection);
        const auto route_map =
            attributes.empty() ? "" : fmt::format("route-map NETDRYRUN-INJECTED-{}", number);
        std::vector<Change> changes;
        if (!route_map.empty()) {
            attributes.insert(attributes.begin(), route_map + " permit 10");
            changes.push_back({configure(attributes), configure({"no " + route_map})});
        }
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

    std::string save(Script& script) const override { return running_config(script); }
    void restore(const std::string& saved, Script& script) const override { revert_to(saved, script); }

    void enter(const Strings& lines, const NodeFacts& facts, Script& script) const override {
        enter_strictly(lines, facts.daemons, script);
    }

    void announce_only(const std::vector<Injection>& routes, const net::Sessions& sessions,
                       Script& script) const override {
        const auto running = default_instance(script);
        const auto& instance = running.front().text;
        RunningLines edits{{{"route-map NETDRYRUN-OFFERED permit 10"}, "match tag 4200000000"},
                           {{}, "route-map NETDRYRUN-NOTHING deny 10"},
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
            auto actions = attributes_for(routes[i]);
            // The weight beats any path that the router has already.
            actions.insert(actions.end(), {"set tag 4200000000", "set weight 65535"});
            for (const auto& action : actions)
                edits.push_back({{route_map + " permit 10"}, action});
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
