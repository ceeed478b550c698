// Against output that other projects recorded from real SR Linux, where that is at hand.
#include "netdryrun/platform/table.hpp"
#include "support/expect.hpp"
#include "support/verdict.hpp"

using namespace netdryrun;

namespace {

fs::path capture_folder() {
    return test::source_folder() / "../shared/captures/srlinux";
}

boost::test_tools::assertion_result has_captures(boost::unit_test::test_unit_id /*test*/) {
    boost::test_tools::assertion_result result(fs::exists(capture_folder()));
    result.message() << "there is no " << capture_folder().string();
    return result;
}

platform::Reply capture(const std::string& name) {
    const auto text = read_file(capture_folder() / name);
    return name.ends_with(".stderr") ? test::prints("", 1, text) : test::prints(text);
}

platform::Reply edited(const std::string& name, std::string_view from, std::string_view to) {
    return test::prints(replace_all(capture(name).output, from, to));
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

BOOST_AUTO_TEST_SUITE(srlinux_driver, *boost::unit_test::precondition(has_captures))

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

BOOST_AUTO_TEST_SUITE_END()
