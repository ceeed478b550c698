#include "netdryrun/platform/table.hpp"
#include "support/expect.hpp"
#include "support/files.hpp"

using namespace netdryrun;

BOOST_FIXTURE_TEST_SUITE(check_files, test::LabFolder)

BOOST_AUTO_TEST_CASE(names_and_timing_follow_the_keys) {
    using enum check::Timing;
    const std::vector<std::tuple<std::string, std::string, check::Timing>> cases{
        {"type: bgp_session, neighbor: '2001:DB8:0::1'", "BGP session to 2001:db8::1 is established",
         positive},
        {"type: bgp_session, neighbor: eth1, state: Idle, vrf: red", "BGP session to eth1 in vrf red is idle",
         hold},
        {"type: bgp_session, neighbor: 1.1.1.1, state: down", "BGP session to 1.1.1.1 is down", hold},
        {"type: bgp_prefixes, neighbor: 1.1.1.1, min: 1", "prefixes from 1.1.1.1 >= 1", positive},
        {"type: bgp_prefixes, neighbor: 1.1.1.1, min: 1, max: 10", "prefixes from 1.1.1.1 >= 1 and <= 10",
         enter_hold},
        {"type: bgp_prefixes, neighbor: 1.1.1.1, exact: 0, afi: evpn", "evpn prefixes from 1.1.1.1 == 0",
         enter_hold},
        {"type: route, prefix: 10.0.0.1/24", "route 10.0.0.0/24 is present", positive},
        {"type: route, prefix: 10.0.0.1, protocol: BGP, present: 'false'",
         "route 10.0.0.1/32 via bgp is absent", hold},
        {"type: ping, target: 1.1.1.1, source: 2.2.2.2", "ping 1.1.1.1 from 2.2.2.2 expects success",
         positive},
        {"type: ping, target: 1.1.1.1, expect: failure", "ping 1.1.1.1 expects failure", hold},
        {"type: bgp_route, prefix: ::/0", "BGP route ::/0 is present", positive},
        {"type: bgp_route, prefix: ::/0, present: no", "BGP route ::/0 is absent", hold},
        {"type: bgp_route, prefix: ::/0, med: 0", "BGP route ::/0 has MED 0", hold},
        {"type: bgp_prefixes, neighbor: 1.1.1.1, only: 10.0.0.1/8 le 24",
         "prefixes from 1.1.1.1 are only 10.0.0.0/8 le 24", hold},
        {"type: bgp_prefixes, neighbor: 1.1.1.1, includes: '::/0 ge 48'",
         "ipv6-unicast prefixes from 1.1.1.1 include ::/0 ge 48", positive},
        {"type: bgp_advertised, neighbor: eth1, min: 1, never: 0.0.0.0/0",
         "prefixes advertised to eth1 >= 1 and are never 0.0.0.0/0", enter_hold},
        {"type: bgp_advertised, neighbor: '*', only: []", "prefixes advertised to every neighbor are none",
         hold},
        {"type: route, prefix: ::/0, min_next_hops: 2", "route ::/0 is present with at least 2 next hops",
         positive},
        {"type: route, prefix: ::/0, next_hops: eth1", "route ::/0 is present through eth1", enter_hold},
        {"type: adjacency, protocol: ospf, interface: eth1", "ospf adjacency on eth1 is up", positive},
        {"type: adjacency, protocol: bfd, peer: r2, state: down", "bfd adjacency to r2 is down", hold},
        {"type: path, target: 1.1.1.1", "path to 1.1.1.1 arrives", positive},
        {"type: path, target: 1.1.1.1, via: r2, avoid: h1", "path to 1.1.1.1 via r2 avoids h1", enter_hold},
        {"type: connect, target: 1.1.1.1, port: 22", "connect to 1.1.1.1 tcp port 22 expects success",
         positive},
        {"type: connect, target: 1.1.1.1, port: 53, protocol: udp, expect: failure",
         "connect to 1.1.1.1 udp port 53 expects failure", hold},
        {"type: evpn, vni: 7", "VNI 7 is up", positive},
        {"type: evpn, vni: 7, remote_vteps: []", "VNI 7 has no remote VTEPs", hold},
        {"type: evpn, vni: 7, remote_vteps: 1.1.1.1", "VNI 7 has remote VTEPs 1.1.1.1", enter_hold},
        {"type: command, run: uname, contains: Linux", "`uname` prints 'Linux'", enter_hold},
    };
    for (const auto& [keys, name, timing] : cases) {
        const auto check = with_checks({"node: r1, " + keys}).checks.front();
        BOOST_TEST(check.name == "r1: " + name);
        BOOST_TEST((check.expects.timing == timing), keys);
    }
}

BOOST_AUTO_TEST_CASE(params_are_the_written_keys_normalized) {
    const auto check =
        with_checks(
            {"type: route, node: r1, name: n, timeout: 5, hold: 2.5, prefix: 10.0.0.1/8, present: 'False'"})
            .checks.front();
    BOOST_TEST((check.params == input::Values{{"node", "r1"}, {"prefix", "10.0.0.0/8"}, {"present", false}}));
    BOOST_TEST(check.timeout.count() == 5);
    BOOST_TEST(check.hold->count() == 2.5);
}

BOOST_AUTO_TEST_CASE(the_timeout_is_inherited) {
    BOOST_TEST(with_checks({"type: ping, node: h1, target: 1.1.1.1"}).checks[0].timeout.count() == 120);
    BOOST_TEST(
        with_checks({"type: ping, node: h1, target: 1.1.1.1"}, "timeout: 7").checks[0].timeout.count() == 7);
}

BOOST_AUTO_TEST_CASE(bad_values_are_errors) {
    for (const auto& [keys, message] : std::vector<std::pair<std::string, std::string>>{
             {"type: bgp_session", "a bgp_session check needs 'neighbor'"},
             {"type: bgp_session, neighbor: 10.0.0.256", "not an IP address"},
             {"type: bgp_session, neighbor: 'fe80::g'", "not an IP address"},
             {"type: bgp_session, neighbor: 'eth1 json; x'", "not an IP address"},
             {"type: bgp_session, neighbor: 1.1.1.1, state: establised", "did you mean 'established'?"},
             {"type: bgp_prefixes, neighbor: 1.1.1.1", "needs 'min', 'max' or 'exact'"},
             {"type: bgp_prefixes, neighbor: 1.1.1.1, exact: 1, max: 2", "cannot be combined"},
             {"type: bgp_prefixes, neighbor: 1.1.1.1, min: 3, max: 2", "greater than"},
             {"type: bgp_prefixes, neighbor: 1.1.1.1, min: -1", "not a whole number"},
             {"type: bgp_prefixes, neighbor: 1.1.1.1, max: 1.5", "not a whole number"},
             {"type: bgp_prefixes, neighbor: 1.1.1.1, max: 010", "octal"},
             {"type: bgp_prefixes, neighbor: 1.1.1.1, min: 1, max: ", "max: it has no value"},
             {"type: route, prefix: 0.0.0.0", "needs a length"},
             {"type: route, prefix: '::'", "needs a length"},
             {"type: route, prefix: ::/0, vrf: all", "'all' is not a VRF"},
             {"type: route, prefix: ::/0, vrf: -h", "not a VRF name"},
             {"type: route, prefix: ::/0, vrf: \"red\\nconf t\"", "not a VRF name"},
             {"type: route, prefix: ::/0, present: flase", "did you mean 'false'?"},
             {"type: route, prefix: ::/0, timeout: 0", "above 0"},
             {"type: route, prefix: ::/0, hold: .inf", "above 0"},
             {"type: route, prefix: ::/0, hold: nan", "above 0"},
             {"type: route, prefix: ::/0, neighbor: 1.1.1.1", "unknown key 'neighbor'"},
             {"type: bgp_session, neighbor: 1.1.1.1, peer: r2", "give only one"},
             {"type: bgp_session, peer: r9", "no node 'r9'"},
             {"type: bgp_prefixes, neighbor: 1.1.1.1, never: 10.0.0.0/8 le 7", "a length from 8 to 32"},
             {"type: bgp_prefixes, neighbor: 1.1.1.1, never: 10.0.0.0/8 ge 24 le 16", "matches nothing"},
             {"type: bgp_prefixes, neighbor: 1.1.1.1, never: 10.0.0.0/8 eq 24", "only one 'ge'"},
             {"type: bgp_prefixes, neighbor: 1.1.1.1, never: []", "empty list"},
             {"type: bgp_prefixes, neighbor: 1.1.1.1, never: [10.0.0.0/8, '::/0']", "one address family"},
             {"type: bgp_advertised, neighbor: 1.1.1.1, afi: evpn, never: 10.0.0.0/8", "one address family"},
             {"type: route, prefix: ::/0, present: false, next_hops: eth1", "has no next hops"},
             {"type: route, prefix: ::/0, min_next_hops: 0", "at least 1"},
             {"type: adjacency, protocol: ospf", "needs 'interface', 'neighbor' or 'peer'"},
             {"type: adjacency, protocol: ospf6, neighbor: 'fe80::1'", "not a router ID"},
             {"type: path, target: 1.1.1.1, avoid: R2", "did you mean 'r2'?"},
             {"type: path, target: 1.1.1.1, via: r2, avoid: r2", "also in 'via'"},
             {"type: path, target: 1.1.1.1, via: s1", "srlinux driver of node 's1' cannot answer"},
             {"type: connect, target: 1.1.1.1, port: 0", "from 1 to 65535"},
             {"type: evpn, vni: 16777216", "not a whole number"},
             {"type: command, run: uname", "needs 'contains', 'matches' or 'json'"},
             {"type: command, run: uname, contains: ''", "it is empty"},
             {"type: command, run: uname, json: {}", "at least one pointer"},
             {"type: command, run: uname, json: {as: 1}", "starts with '/'"},
             {"type: ping, target: '::1', size: 47", "take 48 bytes"},
             {"type: ping, target: -f", "not an IP address"},
             {"type: ping, target: 1.1.1.1, source: '::1'", "both be IPv4"},
             {"type: ping, target: 1.1.1.1, min_replies: 0", "from 1 to 'count'"},
             {"type: ping, target: 1.1.1.1, min_replies: 4", "from 1 to 'count'"},
             {"type: bgp_route, prefix: ::/0, communities: [no-exprot]", "did you mean 'no-export'?"},
             {"type: bgp_route, prefix: ::/0, communities: []", "empty list"},
             {"type: bgp_route, prefix: ::/0, as_path_regex: '('", "not a valid pattern"},
             {"type: bgp_route, prefix: ::/0, as_path: _1_", "not a list of AS numbers"},
             {"type: bgp_route, prefix: ::/0, present: false, med: 1", "has no attributes"}})
        EXPECT_CONTAINS(error_of([&, &keys = keys] { with_checks({"node: r1, " + keys}); }), message);
}

BOOST_AUTO_TEST_CASE(every_mistake_is_reported_in_one_pass) {
    BOOST_TEST(
        error_of([&] {
            load("lab: lab.yml\ntimout: 5\nnodes: {r1: {drivr: frr}}\nchecks:\n"
                 "  - {type: rout, node: r1, prefix: ::/0, presnt: false}\n"
                 "  - type: ping\n    node: R2\n  - ping\n");
        }) ==
        "netdryrun.yml:2:1: unknown key 'timout' in a check file; did you mean 'timeout'?\n"
        "netdryrun.yml:3:14: unknown key 'drivr' in a node's settings; did you mean 'driver'?\n"
        "netdryrun.yml:5:12: type: 'rout' is not one of bgp_session, bgp_prefixes, route, "
        "bgp_route, ping, bgp_advertised, adjacency, path, connect, evpn, command; did you mean 'route'?\n"
        "netdryrun.yml:5:42: unknown key 'presnt' in a check; did you mean 'present'?\n"
        "netdryrun.yml:6:5: a ping check needs 'target'\n"
        "netdryrun.yml:7:11: node: the topology has no node 'R2'; did you mean 'r2'?\n"
        "netdryrun.yml:8:5: a check must be a mapping of keys to values");
    EXPECT_CONTAINS(error_of([&] { load("lab: lab.yml\nchecks: []\n"); }), "at least one check");
    EXPECT_CONTAINS(error_of([&] { load(""); }), "needs 'lab'");
    EXPECT_CONTAINS(error_of([&] { load("lab: gone.yml\nchecks: [{type: ping}]\n"); }),
                    "1:6: lab: cannot read gone.yml");
}

BOOST_AUTO_TEST_CASE(anchors_live_under_extension_keys) {
    const auto file =
        load("x-base: &b {type: route, node: r1}\nlab: lab.yml\nchecks: [{<<: *b, prefix: ::/0}]\n");
    BOOST_TEST(file.checks.front().name == "r1: route ::/0 is present");
}

BOOST_AUTO_TEST_CASE(a_driver_is_needed_only_where_a_check_uses_one) {
    const auto file = with_checks({"type: ping, node: h1, target: 1.1.1.1"});
    BOOST_TEST(file.lab.platform_of("r1")->name() == "frr");
    BOOST_TEST(file.lab.platform_of("s1")->name() == "srlinux");
    BOOST_TEST(!file.lab.platform_of("e1"));
    for (const auto* keys : {"type: route, node: h1, prefix: ::/0", "type: ping, node: e1, target: 1.1.1.1"})
        EXPECT_CONTAINS(error_of([&] { with_checks({keys}); }),
                        ".driver to one of " + join(platform::driver_names()));
    BOOST_TEST(with_checks({"type: route, node: h1, prefix: ::/0"}, "nodes: {h1: {driver: FRR}}")
                   .lab.platform_of("h1")
                   ->name() == "frr");
}

BOOST_AUTO_TEST_CASE(setup_is_one_line_or_a_list_of_them) {
    const auto setup_with = [&](const std::string& nodes) {
        return with_checks({"type: ping, node: h1, target: 1.1.1.1"}, "nodes: " + nodes).lab.setup.by_node;
    };
    const auto setup = setup_with("{h1: {setup: a b}, r1: {setup: [c, d], driver: frr}}");
    BOOST_TEST(join(setup.at("h1").at(0).argv) == "sh, -c, a b");
    BOOST_TEST(setup.at("r1").at(1).text == "d");
    for (const std::string wrong : {"[a, '']", "[{echo a: b}]", "[[a]]"})
        EXPECT_CONTAINS(error_of([&] { setup_with("{h1: {setup: " + wrong + "}}"); }),
                        "must be a line for sh");
    EXPECT_CONTAINS(error_of([&] { setup_with("{h9: {setup: a}}"); }), "no node 'h9'");
}

BOOST_AUTO_TEST_CASE(what_a_platform_cannot_answer_is_refused) {
    for (const std::string keys :
         {"adjacency, protocol: bfd, interface: e1", "bgp_advertised, neighbor: '*', afi: evpn, max: 1",
          "path, target: 1.1.1.1", "ping, target: 1.1.1.1, size: 99", "connect, target: 1.1.1.1, port: 1",
          "evpn, vni: 1"})
        EXPECT_CONTAINS(error_of([&] { with_checks({"node: s1, type: " + keys}); }),
                        "the srlinux driver of node 's1' cannot answer this " +
                            keys.substr(0, keys.find(',')));
}

BOOST_AUTO_TEST_CASE(each_node_that_matches_gets_its_own_check) {
    const auto checks = with_checks({"type: ping, node: [h1, 'r*', r2], target: 1.1.1.1, name: out"}).checks;
    BOOST_TEST_REQUIRE(checks.size() == 3U);
    BOOST_TEST(checks[2].name == "out (r2)");
    BOOST_TEST((checks[2].params == input::Values{{"node", "r2"}, {"target", "1.1.1.1"}}));
    EXPECT_CONTAINS(error_of([&] { with_checks({"type: ping, node: [r1, 'leaf*'], target: 1.1.1.1"}); }),
                    "'leaf*' matches no node");
}

BOOST_AUTO_TEST_CASE(checks_that_test_nothing_carry_a_warning) {
    const auto warning = [&](const std::string& keys) {
        const auto warnings = with_checks({"node: r1, " + keys}).checks.front().expects.warnings;
        return warnings.empty() ? "" : warnings.front().code;
    };
    BOOST_TEST(warning("type: route, prefix: ::/0, protocol: ebgp, present: false") == "unknown_protocol");
    BOOST_TEST(warning("type: bgp_prefixes, neighbor: 1.1.1.1, min: 0") == "min_zero");
    BOOST_TEST(warning("type: ping, target: 10.0.0.1") == "ping_own_address");
    BOOST_TEST(warning("type: ping, target: 10.0.0.2").empty());
    BOOST_TEST(warning("type: bgp_prefixes, neighbor: 1.1.1.1, min: 0, max: 1").empty());
}

BOOST_AUTO_TEST_CASE(a_fault_that_can_do_nothing_is_refused) {
    const auto load_with = [&](const std::string& fault) {
        return with_checks({"type: ping, node: h1, target: 1.1.1.1"},
                           "scenarios: [{checks: [{type: route, node: r1, prefix: ::/0}], " + fault + "}]");
    };
    const auto scenario =
        load_with("link_down: each, inject_routes: {node: r2, count: 2, from: 10.0.255.0/24}")
            .scenarios.at(0);
    BOOST_TEST(scenario.checks.at(0).name ==
               "[r2 injects 2 routes: r1:eth1 - r2:eth1 down] r1: route ::/0 is present");
    BOOST_TEST(scenario.injections.at(0).prefixes.at(1).str() == "10.1.0.0/24");
    for (const auto& [fault, message] :
         {std::pair{"name: x", "needs a fault"},
          {"link_down: {node: r1, interface: eth0}", "r1:eth0 is no link of the lab; r1 has eth1"},
          {"link_down: []", "empty list"},
          {"node_isolated: [h1]", "h1 has no link"},
          {"node_down: [h1]", "h1 has no link"},
          {"node_down: r1, except: r2", "'except' goes with a fault that is 'each'"},
          {"node_down: each, link_down: each", "only one fault"},
          {"link_down: each, except: r9", "no node 'r9'"},
          {"link_down: each, except: 'r1:eth7'", "r1:eth7 is no link of the lab"},
          {"link_down: each, except: 'r2:eth1'", "leaves no link"},
          {"node_isolated: each, except: 'r*'", "leaves no node"},
          {"node_isolated: each, except: {node: r1, interface: eth1}", "nodes, but not links"},
          {"config: {node: h1, lines: x}", "no router that can be configured"},
          {"config: {node: r1, lines: ' '}", "'lines' is empty"},
          {"inject_routes: {node: r1, prefixes: ::/0, communities: red}", "'red'"},
          {"inject_routes: {node: s1, prefixes: ::/0}", "no router on which routes can be injected"},
          {"inject_routes: {node: r1, count: 3}", "either 'prefixes', or 'count' and 'from'"},
          {"inject_routes: {node: r1, count: 0, from: ::/64}", "from 1 to 10000"},
          {"inject_routes: {node: r1, count: 10001, from: ::/64}", "from 0 to 10000"},
          {"inject_routes: {node: r1, count: 3, from: 128.0.0.0/2}", "only 2 prefixes"},
          {"inject_routes: {node: r1, prefixes: ::/0, as_path: '{1}'}", "not a list of AS numbers"}})
        EXPECT_CONTAINS(error_of([&, fault = fault] { load_with(fault); }), message);
}

BOOST_AUTO_TEST_SUITE_END()
