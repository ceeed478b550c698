// Against output that other projects recorded from real SR Linux, where that is at hand.
#include "netdryrun/platform/table.hpp"
#include "support/captures.hpp"

using namespace netdryrun;

namespace {

platform::Reply capture(const std::string& name) {
    return test::captured("srlinux/" + name);
}

platform::Reply edited(const std::string& name, std::string_view from, std::string_view to) {
    return test::edited(capture(name), from, to);
}

// What follows has no capture from sr_cli. Its shape is that of the YANG model, and of the JSON-RPC capture.
platform::Reply in_all_instances(const std::string& protocol, const std::string& instances) {
    return test::prints(fmt::format(
        R"({{"network-instance": [{{"name": "default", "protocols": {{"{}": {{"instance": [{}]}}}}}}]}})",
        protocol, instances));
}

test::Answers srl_next_hops() {
    return {{"next-hop-group *", test::prints(R"({"next-hop-group": [
                {"index": "262771629", "next-hop": [{"next-hop": "1", "resolved": "true"}, {"next-hop": "3", "resolved": "false"}]},
                {"index": "262771623", "next-hop": [{"next-hop": "2", "resolved": "not-applicable"}]}]})")},
            {"next-hop *", test::prints(R"({"next-hop": [
                {"index": "1", "type": "indirect", "ip-address": "10.1.0.2",
                 "indirect": {"resolving-route": {"next-hop-group": "262771623", "route-type": "local"}}},
                {"index": "2", "type": "direct", "ip-address": "10.1.0.1", "subinterface": "ethernet-1/1.0"},
                {"index": "3", "type": "indirect", "ip-address": "10.9.9.9"}]})")},
            {"ipvrf route-table", capture("routes_vrf.json")}};
}

std::string on_srl(const std::string& keys, std::vector<std::pair<std::string, platform::Reply>> script) {
    script.emplace_back("oper-state", capture("instance_up.json"));
    // A lookup that finds nothing is answered with an empty object. A path that it does not know is refused.
    for (const std::string family : {"ipv4-unicast", "ipv6-unicast"})
        for (const auto& table :
             {"route-table " + family, fmt::format("bgp-rib afi-safi {0} {0} local-rib", family)})
            script.emplace_back(table + " route ", capture("empty.json"));
    script.emplace_back("sr_cli", capture("error_no_schema.stderr"));
    return test::sample("node: s1, " + keys, test::scripted(std::move(script)));
}

} // namespace

BOOST_AUTO_TEST_SUITE(srlinux_driver, *boost::unit_test::precondition(test::has_captures))

BOOST_AUTO_TEST_CASE(sessions_in_both_nestings) {
    const auto session = [](const std::string& keys, const char* name) {
        return on_srl(keys, {{"bgp neighbor", capture(name)}});
    };
    BOOST_TEST(session("type: bgp_session, neighbor: 10.0.100.2", "neighbors_asloop.json") ==
               "pass: established");
    BOOST_TEST(session("type: bgp_session, neighbor: 10.0.100.3", "neighbors_asloop.json") ==
               "fail: neighbor 10.0.100.3 is not configured");
    BOOST_TEST(session("type: bgp_session, neighbor: 10.255.0.1, state: down",
                       "neighbors_active_24.10.json") == "pass: active (Bad Peer As)");
    EXPECT_CONTAINS(
        session("type: bgp_prefixes, neighbor: 10.206.0.2, max: 5", "neighbors_active_rooted.json"),
        "fail: the session is not established: it is active");
}

BOOST_AUTO_TEST_CASE(a_session_has_its_hold_time_and_its_drops) {
    const auto session = [](const platform::Reply& neighbors) {
        return test::read_state(*platform::find_driver("srlinux"), net::SessionQuery{"default", "10.0.100.2"},
                                test::scripted({{"bgp neighbor", neighbors}}))
            .sessions.at(0);
    };
    BOOST_TEST(session(capture("neighbors_asloop.json")).hold_time.count() == 9);
    BOOST_TEST(session(capture("neighbors_asloop.json")).drops == 0);
    BOOST_TEST(
        session(edited("neighbors_asloop.json", R"(transitions": "1")", R"(transitions": "7")")).drops == 6);
}

BOOST_AUTO_TEST_CASE(counts_leave_out_loops_stale_paths_and_added_paths) {
    const auto count = [](const std::string& keys, const char* neighbors, const platform::Reply& tree) {
        return on_srl("type: bgp_prefixes, max: 9, " + keys,
                      {{"bgp neighbor", capture(neighbors)}, {"bgp-rib", tree}});
    };
    const std::string peer = "neighbor: 10.0.100.2";
    const auto empty = capture("empty.json");
    BOOST_TEST(count(peer, "neighbors_asloop.json", capture("rib_tree_asloop.json")) ==
               "pass: 1 prefix accepted");
    BOOST_TEST(count(peer, "neighbors_addpath.json", capture("rib_tree_addpath.json")) ==
               "pass: 2 prefixes accepted");
    BOOST_TEST(count(peer, "neighbors_asloop.json",
                     edited("rib_tree_asloop.json", "stale-route\": false", "stale-route\": true")) ==
               "pass: 0 prefixes accepted");
    BOOST_TEST(count(peer + ", afi: ipv6-unicast", "neighbors_asloop.json", empty) ==
               "pass: 0 prefixes accepted");
    BOOST_TEST(count("neighbor: 2.2.2.2, afi: evpn", "neighbors_evpn.json", empty) ==
               "pass: 4 prefixes accepted");
    EXPECT_CONTAINS(count(peer, "neighbors_addpath.json", empty), "unready: ");
}

BOOST_AUTO_TEST_CASE(routes_and_protocol_names) {
    const auto route = [](const std::string& keys,
                          const platform::Reply& table = capture("routes_vrf.json")) {
        return on_srl("type: route, vrf: ipvrf, " + keys, {{"ipvrf route-table", table}});
    };
    BOOST_TEST(route("prefix: 10.1.0.0/30, protocol: connected") == "pass: active via connected");
    BOOST_TEST(route("prefix: 10.1.0.1, protocol: local") == "pass: active via local");
    BOOST_TEST(route("prefix: 10.77.0.0/24, protocol: bgp") == "pass: active via bgp");
    BOOST_TEST(route("prefix: 10.77.0.0/24, protocol: ospf",
                     edited("routes_vrf.json", "\"bgp\"", "\"ospfv2\"")) == "pass: active via ospf");
    BOOST_TEST(route("prefix: 10.99.0.0/24, protocol: bgp, present: false") ==
               "fail: unexpectedly present via bgp-evpn");
    BOOST_TEST(route("prefix: 10.77.0.0/24",
                     edited("routes_vrf.json", "suppressed\": false", "suppressed\": true")) ==
               "fail: not active; seen via bgp (selected, not installed)");
}

BOOST_AUTO_TEST_CASE(absence_needs_an_instance_that_is_up_and_an_empty_rib) {
    const std::string absent = "type: route, present: false, prefix: ";
    BOOST_TEST(on_srl(absent + "10.99.0.0/24", {}) == "pass: absent");
    BOOST_TEST(on_srl(absent + "::/0, vrf: RED", {{"oper-state", capture("instance_down.json")}}) ==
               "unready: network-instance RED is down");
    BOOST_TEST(on_srl(absent + "::/0, vrf: x", {{"oper-state", capture("empty.json")}}) ==
               "unready: network-instance x does not exist");
    BOOST_TEST(on_srl(absent + "192.168.20.0/24", {{"bgp-rib", capture("rib_best.json")}}) ==
               "fail: unexpectedly present via bgp (not selected)");
    BOOST_TEST(on_srl(absent + "192.168.6.0/24", {{"bgp-rib", capture("rib_rejected.json")}}) ==
               "pass: absent");
}

BOOST_AUTO_TEST_CASE(errors_and_foreign_shapes_are_unready) {
    for (const auto* name : {"error_no_schema.stderr", "error_missing_key.stderr"})
        EXPECT_CONTAINS(on_srl("type: route, prefix: ::/0, present: false", {{"sr_cli", capture(name)}}),
                        "unready: Parsing error");
    EXPECT_CONTAINS(
        on_srl("type: route, prefix: ::/0, present: false", {{"sr_cli", capture("jsonrpc_routes.json")}}),
        "unready: ");
    EXPECT_CONTAINS(
        on_srl("type: bgp_session, neighbor: 10.0.0.2", {{"sr_cli", capture("jsonrpc_bgp_dualstack.json")}}),
        "unready: ");
}

BOOST_AUTO_TEST_CASE(attributes_of_the_best_path) {
    const auto best = [](const std::string& keys, const char* set) {
        return on_srl("type: bgp_route, prefix: 192.168.20.0/24, " + keys,
                      {{"attr-set 7", capture(set)},
                       {"local-rib", capture("rib_best.json")},
                       {"bgp neighbor", capture("neighbors_asloop.json")}});
    };
    EXPECT_CONTAINS(
        best("as_path: 64666, med: 0, local_pref: 100, next_hop: 10.0.100.2, without_communities: '1:1'",
             "attr_set_7.json"),
        "pass: ");
    EXPECT_CONTAINS(best("as_path: 65005 65006, local_pref: 100", "attr_set_12.json"), "pass: ");
    BOOST_TEST(best("med: 0", "attr_set_12.json") ==
               "fail: best path from 10.0.100.2 has no MED (expected MED 0)");
    BOOST_TEST(on_srl("type: bgp_route, prefix: 192.168.6.0/24",
                      {{"local-rib", capture("rib_rejected.json")}}) == "fail: not in the BGP table");
}

BOOST_AUTO_TEST_CASE(pings_run_in_the_instances_namespace) {
    BOOST_TEST(on_srl("type: ping, target: 8.8.8.8, count: 5",
                      {{"ip netns exec srbase-default ping -c 5", capture("ping_ok.txt")}}) ==
               "pass: 5/5 replies");
}

BOOST_AUTO_TEST_CASE(lists_of_what_is_accepted_and_advertised) {
    const test::Answers answers{{"bgp neighbor", capture("neighbors_asloop.json")},
                                {"bgp-rib", capture("rib_tree_asloop.json")}};
    BOOST_TEST(on_srl("type: bgp_prefixes, neighbor: 10.0.100.2, only: 192.168.20.0/24", answers) ==
               "pass: 1 prefix accepted");
    BOOST_TEST(on_srl("type: bgp_advertised, neighbor: 10.0.100.2, never: 192.168.10.1/32", answers) ==
               "fail: 2 prefixes advertised; not allowed: 192.168.10.1/32");
    EXPECT_CONTAINS(on_srl("type: bgp_advertised, neighbor: 10.0.100.2, max: 0",
                           {answers[0], {"bgp-rib", capture("empty.json")}}),
                    "unready: ");
}

BOOST_AUTO_TEST_CASE(next_hops_are_resolved_to_neighbors) {
    const std::string route = "type: route, vrf: ipvrf, min_next_hops: 1, prefix: ";
    BOOST_TEST(on_srl(route + "10.77.0.0/24", srl_next_hops()) ==
               "pass: active via bgp, with 1 next hop: 10.1.0.2%ethernet-1/1.0");
    BOOST_TEST(on_srl(route + "10.1.0.0/30", srl_next_hops()) ==
               "pass: active via connected, with 1 next hop: ethernet-1/1.0");
    EXPECT_CONTAINS(on_srl(route + "10.99.0.0/24", srl_next_hops()), "unready: it refers to an entry");
    auto circular = srl_next_hops();
    circular[1].second = test::edited(circular[1].second, "262771623", "262771629");
    EXPECT_CONTAINS(on_srl(route + "10.77.0.0/24", circular), "resolve through each other");
}

BOOST_AUTO_TEST_CASE(adjacencies) {
    const test::Answers answers{
        {"ospf instance * version", in_all_instances("ospf", R"({"name": "a", "version": "ospf-v2"})")},
        {"ospf instance * area",
         in_all_instances("ospf",
                          R"({"name": "a", "area": [{"interface": [{"interface-name": "ethernet-1/1.0",
             "neighbor": [{"router-id": "2.2.2.2", "address": "10.0.0.2", "adjacency-state": "full"}]}]}]})")},
        {"isis instance * oper-state", in_all_instances("isis", R"({"name": "i", "oper-state": "up"})")},
        {"isis instance * interface",
         in_all_instances("isis", R"({"name": "i", "interface": [{"interface-name": "ethernet-1/2.0",
             "adjacency": [{"neighbor-system-id": "0000.0000.0003", "neighbor-hostname": "r3", "state": "init"}]}]})")},
        {"/bfd",
         test::prints(
             R"({"network-instance": [{"name": "default", "peer": [{"remote-address": "10.0.0.2", "session-state": "UP"}]}]})")},
        {"default interface *", test::prints(R"({"interface": [{"name": "ethernet-1/2.0"}]})")}};
    const std::string adjacency = "type: adjacency, protocol: ";
    BOOST_TEST(on_srl(adjacency + "ospf, interface: e1-1", answers) == "pass: 2.2.2.2 on e1-1 is Full");
    EXPECT_CONTAINS(on_srl(adjacency + "ospf, interface: e1-2, state: down", answers), "pass: ");
    BOOST_TEST(on_srl(adjacency + "ospf, interface: e1-3, state: down", answers) ==
               "fail: there is no interface e1-3");
    BOOST_TEST(on_srl(adjacency + "ospf6, interface: e1-1, state: down", answers) ==
               "unready: ospf6 is not running");
    BOOST_TEST(on_srl(adjacency + "isis, neighbor: r3", answers) == "fail: r3 on ethernet-1/2.0 is Init");
    BOOST_TEST(on_srl(adjacency + "bfd, neighbor: 10.0.0.2", answers) == "pass: 10.0.0.2 is Up");
}

BOOST_AUTO_TEST_SUITE_END()
