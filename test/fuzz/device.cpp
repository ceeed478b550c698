// The input is a device's replies, in order, with form feeds between them. Or it is `$ COMMAND` and, on the
// lines below, the one reply that differs from a recorded router's, which takes it past all earlier parsers.
#include "netdryrun/platform/table.hpp"
#include "support/files.hpp"
#include "support/recorded.hpp"

namespace {

using namespace netdryrun;

check::CheckFile every_kind_of_check() {
    Strings checks;
    for (const std::string node : {"node: r1, ", "node: s1, "})
        for (const auto* keys :
             {"type: bgp_session, neighbor: 10.0.100.2", "type: bgp_prefixes, neighbor: 10.0.100.2, max: 1",
              "type: route, prefix: 192.168.20.0/24", "type: route, prefix: 192.168.20.0/24, present: false",
              "type: bgp_route, prefix: 192.168.20.0/24, as_path_regex: _1_, communities: '1:1', next_hop: "
              "'::1'",
              "type: route, prefix: 203.0.113.0/24, vrf: red", "type: route, prefix: 192.168.1.1/32",
              "type: bgp_route, prefix: 203.0.113.0/24, communities: '1:1'",
              "type: bgp_prefixes, neighbor: 10.0.4.2, max: 1", "type: ping, target: 10.0.0.2",
              "type: ping, target: 10.0.0.2, vrf: red"})
            checks.push_back(node + keys);
    for (const std::string keys :
         {"type: adjacency, protocol: ospf, interface: eth1", "type: adjacency, protocol: ospf6, peer: r2",
          "type: adjacency, protocol: isis, neighbor: r2, state: down",
          "type: adjacency, protocol: bfd, neighbor: 10.0.0.2",
          "type: route, prefix: 192.168.20.0/24, next_hops: [eth1]",
          "type: bgp_prefixes, neighbor: 10.0.100.2, only: 10.0.0.0/8 le 24",
          "type: bgp_advertised, neighbor: 10.0.100.2, includes: 10.0.0.0/8 ge 9",
          "type: path, target: 10.0.0.2, via: r2", "type: ping, target: 10.0.0.2, size: 1500",
          "type: connect, target: 10.0.0.1, port: 1, protocol: udp",
          "type: evpn, vni: 100, remote_vteps: 10.0.0.2",
          "type: command, run: x, matches: 'a+$', json: {/a/0: 1.5}"})
        checks.push_back("node: r1, " + keys);
    return test::LabFolder().with_checks(checks);
}

void attempt(std::string_view input, const std::function<void(const test::Device&)>& step) {
    static const auto recorded = [] {
        auto all = test::recording("10.3");
        all.merge(test::bird_recording());
        return all;
    }();
    const auto replies = split(input, '\f');
    const auto first_line = input.substr(0, input.find('\n') + 1);
    std::size_t next = 0;
    try {
        step([&](const std::string& command) {
            if (!first_line.starts_with("$ "))
                return test::prints(std::string(replies[next++ % replies.size()]));
            return test::prints(first_line == "$ " + command + "\n"
                                    ? std::string(input.substr(first_line.size()))
                                    : or_empty(recorded, command));
        });
    } catch (const platform::Unready&) { // Any other exception, like any crash, is a finding.
    }
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    static const auto file = every_kind_of_check();
    for (const auto& check : file.checks)
        attempt({data, size}, [&](const auto& device) { test::evaluate(file, check, device); });
    const std::vector<net::Query> queries{
        net::ActivityQuery{},
        net::RouteQuery{.vrf = "default", .prefix = *net::Prefix::parse("172.16.2.0/24")},
        net::PathQuery{"default", *net::Prefix::parse("172.16.1.0/24")},
        net::PrefixCountQuery{{"default", "10.0.3.3"}, "ipv4-unicast"},
        net::PrefixListQuery{{"default", "10.0.2.2"}, "ipv4-unicast", net::Direction::advertised},
        net::RouterNamesQuery{},
        net::TablesQuery{},
        net::RouteQuery{.vrf = "default", .lookups = 100},
        net::RouteQuery{.vrf = "default", .proves_absence = true, .lookups = 100},
        net::LookupQuery{"default", {}},
        net::OriginatedQuery{"10.0.1.2", {"ipv4-unicast"}},
        net::BgpLeniencyQuery{},
        net::InterfacesQuery{},
        net::PortsQuery{},
        net::AllVnisQuery{},
        net::SoftwareQuery{},
        net::ConfigurationQuery{},
        net::KernelQuery{},
        net::KernelRoutingQuery{},
        net::EvpnRoutesQuery{},
        net::RecipientsQuery{"default", {}},
        net::PrefixCountQuery{{"default", "10.0.100.2"}, "ipv4-unicast"},
        net::PrefixListQuery{{"default", "eth1"}, "ipv4-unicast"},
        net::PrefixListQuery{{"default", "10.0.100.2"}, "ipv4-unicast", net::Direction::advertised},
        net::NextHopsQuery{{"default", *net::Prefix::parse("192.168.20.0/24"), "bgp", true}},
        net::PathQuery{"default", *net::Prefix::parse("192.168.20.0/24"), true},
        net::PingQuery{.vrf = "red", .target = *net::Address::parse("10.0.0.2"), .count = 5},
        net::AdjacencyQuery{"default", "ospf", "eth1"},
        net::AdjacencyQuery{"default", "ospf6"},
        net::AdjacencyQuery{"default", "isis"},
        net::AdjacencyQuery{"default", "bfd"},
        net::RouterNamesQuery{}};
    for (const auto* each : platform::all_platforms()) {
        for (const auto& query : queries)
            attempt({data, size}, [&](const auto& device) {
                test::read_state(*each, query, device, test::recorded_daemons);
            });
        if (const auto* start = each->image_start())
            attempt({data, size}, [&](const auto& device) {
                platform::Script script;
                while (const auto command =
                           script.advance([&](platform::Script& own) { start->review({}, own); }))
                    script.answer(device(command->str()));
            });
    }
    return 0;
}
