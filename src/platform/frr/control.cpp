#include "netdryrun/platform/frr/files.hpp"
#include "netdryrun/platform/frr/frr.hpp"
#include "netdryrun/platform/frr/vtysh.hpp"

#include <span>

namespace netdryrun::platform::frr {
namespace {

constexpr std::size_t routes_per_command = 1000;
using Prefixes = std::span<const net::Prefix>;

// The line that opens BGP's default instance.
std::string instance_for(const Injection& injection, std::string_view config) {
    std::string instance;
    bool is_inside = false;
    for (const auto line : lines(config)) {
        const auto parts = words(line);
        if (!line.starts_with(' ')) {
            is_inside =
                line.starts_with("router bgp ") && !contains(line, " vrf ") && !contains(line, " view ");
            instance = is_inside ? line : instance;
        } else if (is_inside && parts.size() > 1 && parts[0] == "network") {
            if (const auto prefix = net::Prefix::parse(parts[1]);
                prefix && std::ranges::binary_search(injection.prefixes, *prefix))
                throw Error("it already originates {}", prefix->str());
        }
    }
    if (instance.empty())
        throw Error("it has no BGP instance in the default VRF");
    return instance;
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
            statements.push_back(
                fmt::format("address-family {} unicast", prefixes[i].is_v6() ? "ipv6" : "ipv4"));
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

    std::vector<Change> plan_injection(const Injection& injection, std::size_t number,
                                       Script& script) const override {
        const auto instance =
            instance_for(injection, script.must_run(bgp_config_command(), "read its configuration"));
        const auto route_map =
            injection.as_path.empty() ? "" : fmt::format("route-map NETDRYRUN-INJECTED-{}", number);
        std::vector<Change> changes;
        if (!route_map.empty())
            changes.push_back(
                {configure({route_map + " permit 10", "set as-path prepend " + injection.as_path}),
                 configure({"no " + route_map})});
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
