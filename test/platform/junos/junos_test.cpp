#include "netdryrun/platform/table.hpp"
#include "support/captures.hpp"

using namespace netdryrun;

namespace {

platform::Reply from_junos(const std::string& name) {
    return test::captured("junos/" + name + (contains(name, ".") ? "" : ".json"));
}

test::Device junos_with(test::Answers answers) {
    return test::scripted(test::operator+(std::move(answers), test::junos_router()));
}

std::string on_junos(const std::string& keys, test::Answers answers = {}) {
    return test::sample_on("kind: crpd", keys, junos_with(std::move(answers)));
}

net::NodeState junos_state(const net::Query& query, test::Answers answers = {}) {
    return test::read_state(*platform::find_driver("junos"), query, junos_with(std::move(answers)));
}

std::string junos_lookup(const std::string& keys, const platform::Reply& answer) {
    return on_junos(keys, {{" exact table ", answer}});
}

} // namespace

BOOST_AUTO_TEST_SUITE(junos_driver, *boost::unit_test::precondition(test::has_captures))

BOOST_AUTO_TEST_CASE(sessions_and_their_counters) {
    BOOST_TEST(on_junos("type: bgp_session, neighbor: 10.0.23.1") == "pass: established");
    BOOST_TEST(on_junos("type: bgp_prefixes, neighbor: 10.0.12.0, min: 1") == "pass: 106 prefixes accepted");
    BOOST_TEST(on_junos("type: bgp_session, neighbor: 10.0.23.1, vrf: CUSTOMERS") ==
               "fail: neighbor 10.0.23.1 is not configured");
    BOOST_TEST(on_junos("type: bgp_prefixes, neighbor: 10.1.1.2, max: 5",
                        {{"bgp neighbor", from_junos("neighbor_active")}}) ==
               "fail: the session is not established: it is active");
    BOOST_TEST(on_junos("type: bgp_session, neighbor: 10.1.1.2, vrf: NOPE, state: down",
                        {{"bgp neighbor", from_junos("neighbors_unknown_instance")}}) ==
               "unready: routing instance NOPE does not exist");
    BOOST_TEST(on_junos("type: bgp_session, neighbor: 10.1.1.2, state: down",
                        {{"bgp neighbor", from_junos("error_bgp_not_running")}}) ==
               "unready: BGP is not running");
    EXPECT_CONTAINS(
        on_junos("type: bgp_session, neighbor: 10.0.10.1", {{"bgp neighbor", from_junos("summary_vrfs")}}),
        "unready: ");
}

BOOST_AUTO_TEST_CASE(a_counter_that_may_count_paths_needs_the_table) {
    const auto added_paths = test::edited(from_junos("neighbors_filtered"), "peer-addpath-not-supported",
                                          "peer-addpath-sonly-nlri");
    const std::string count = "type: bgp_prefixes, neighbor: 10.0.12.0, min: 1";
    BOOST_TEST(on_junos(count, {{"bgp neighbor", added_paths}}) ==
               "unready: it counted 106 paths from 10.0.12.0, and then listed 4");
    BOOST_TEST(on_junos(count, {{"bgp neighbor", test::edited(added_paths, "\"106\"", "\"4\"")}}) ==
               "pass: 4 prefixes accepted");
}

BOOST_AUTO_TEST_CASE(what_is_advertised_has_the_shape_of_the_table) {
    const auto advertised = [](const platform::Reply& listing) {
        return on_junos("type: bgp_advertised, neighbor: 10.0.23.1, max: 9",
                        {{"advertising-protocol bgp 10.0.23.1", listing}});
    };
    BOOST_TEST(advertised(from_junos("routes_all_tables")) == "pass: 5 prefixes advertised");
    EXPECT_CONTAINS(advertised(from_junos("route_hidden_not_shown")), "unready: it counted 102");
    EXPECT_CONTAINS(advertised(from_junos("advertised_detail.txt")), "unready: ");
}

BOOST_AUTO_TEST_CASE(a_route_is_present_if_it_is_active_and_installed) {
    EXPECT_CONTAINS(
        junos_lookup("type: route, prefix: '2001:db8:20::/48', protocol: bgp, next_hops: ['2001:db8:1::2']",
                     from_junos("route_ipv6")),
        "pass: ");
    BOOST_TEST(junos_lookup("type: route, prefix: 10.99.0.0/24", from_junos("route_not_installed")) ==
               "fail: not active; seen via static (selected, not installed)");
    BOOST_TEST(junos_lookup("type: route, prefix: 10.30.0.0/24", from_junos("route_hidden_policy")) ==
               "fail: not in the routing table");
    BOOST_TEST(junos_lookup("type: route, prefix: '2001:db8:20::/48'",
                            test::edited(from_junos("route_ipv6"), "\"Accepted\"", "\"Accepted Stale\"")) ==
               "fail: not active; seen via bgp (stale, left by graceful restart)");
    BOOST_TEST(junos_lookup("type: route, prefix: 10.100.2.0/24, vrf: CUSTOMERS",
                            from_junos("routes_all_tables")) == "pass: active via bgp");
    BOOST_TEST(junos_lookup("type: route, prefix: 0.0.0.0/0", from_junos("routes_all_tables")) ==
               "fail: not in the routing table");
}

BOOST_AUTO_TEST_CASE(only_installed_next_hops_count_even_under_a_repeated_key) {
    const auto two = test::edited(
        from_junos("route_ipv6"), "\"rt-entry-state\"",
        R"("nh": [{"to": [{"data": "2001:db8:2::2"}], "via": [{"data": "eth2"}]}], "rt-entry-state")");
    const std::string ecmp = "type: route, prefix: '2001:db8:20::/48', min_next_hops: 2";
    EXPECT_CONTAINS(junos_lookup(ecmp, two), "fail: active via bgp, with 1 next hop");
    EXPECT_CONTAINS(
        junos_lookup(ecmp, test::edited(two, "{2001:db8:1::2}", "{list:2001:db8:1::2, 2001:db8:2::2}")),
        "pass: ");
}

BOOST_AUTO_TEST_CASE(absence_needs_the_instance_and_no_accepted_path) {
    const std::string absent = "type: route, present: false, prefix: ";
    const auto hidden = from_junos("route_hidden_policy"), no_table = from_junos("error_no_table");
    BOOST_TEST(junos_lookup(absent + "10.30.0.0/24", hidden) == "pass: absent");
    BOOST_TEST(junos_lookup(absent + "10.30.0.0/24", test::edited(hidden, "Rejected by import policy",
                                                                  "Protocol nexthop is unreachable")) ==
               "fail: unexpectedly present via bgp (hidden)");
    BOOST_TEST(junos_lookup(absent + "172.24.0.0/24, protocol: bgp", from_junos("bgp_paths_losers")) ==
               "fail: unexpectedly present via bgp (not selected)");
    BOOST_TEST(junos_lookup(absent + "::/0, vrf: CUSTOMERS", no_table) == "pass: absent");
    BOOST_TEST(junos_lookup(absent + "0.0.0.0/0, vrf: CUSTOMERS", no_table) ==
               "unready: No routing tables matching specification.");
    BOOST_TEST(junos_lookup(absent + "0.0.0.0/0, vrf: NOPE", no_table) ==
               "unready: routing instance NOPE does not exist");
    BOOST_TEST(junos_lookup(absent + "0.0.0.0/0", from_junos("error_booting.txt")) ==
               "unready: the routing subsystem is not running");
    EXPECT_CONTAINS(junos_lookup(absent + "0.0.0.0/0", from_junos("route_ipv6")), "about another table");
}

BOOST_AUTO_TEST_CASE(attributes_of_the_best_path) {
    const std::string best = "type: bgp_route, prefix: ";
    const auto internal = from_junos("route_ibgp_repeated_key"),
               listing = from_junos("bgp_paths_communities");
    EXPECT_CONTAINS(
        junos_lookup(best + "10.51.0.0/24, as_path_regex: ^$, local_pref: 200, med: 0, next_hop: 10.0.1.2, "
                            "communities: ['65001:51', no-export]",
                     internal),
        "pass: ");
    EXPECT_CONTAINS(junos_lookup(best + "10.30.3.0/24, as_path: 65099 65001", listing), "pass: ");
    EXPECT_CONTAINS(junos_lookup(best + "10.30.3.0/24, as_path: '(7 8) 9 {1,2}'",
                                 test::edited(listing, "65099 65001 I", "[65002] (7 8) 9 {1 2} I")),
                    "pass: ");
    EXPECT_CONTAINS(junos_lookup(best + "10.30.1.0/24, communities: '1:2:3'",
                                 test::edited(listing, "65002:1001", "large:1:2:3")),
                    "pass: ");
    EXPECT_CONTAINS(junos_lookup(best + "10.30.2.0/24, med: 0", listing), "has no MED");
    BOOST_TEST(junos_lookup(best + "10.99.0.0/24", from_junos("route_not_installed")) ==
               "fail: not in the BGP table");
    EXPECT_CONTAINS(junos_lookup(best + "172.24.0.0/24, present: false", from_junos("bgp_paths_losers")),
                    "unready: ");
}

BOOST_AUTO_TEST_CASE(adjacencies) {
    const std::string adjacency = "type: adjacency, protocol: ";
    const auto with_interface =
        test::edited(from_junos("instances"), "\"instance-type\"",
                     R"("instance-interface": [{"interface-name": [{"data": "ae1.20"}]}], "instance-type")");
    const test::Answers detail{{"route instance detail", with_interface}};
    BOOST_TEST(on_junos(adjacency + "ospf, interface: xe-0/0/1") == "pass: 22.22.22.22 on xe-0/0/1 is Full");
    BOOST_TEST(on_junos(adjacency + "ospf, neighbor: 10.1.3.1",
                        {{"ospf", from_junos("error_ospf_not_running")}}) == "unready: ospf is not running");
    EXPECT_CONTAINS(
        on_junos(adjacency + "isis, neighbor: CSR2", {{"isis", from_junos("isis_adjacency.txt")}}),
        "unready: ");
    BOOST_TEST(on_junos(adjacency + "bfd, neighbor: 10.0.10.3", detail) == "pass: 10.0.10.3 on ae1.10 is Up");
    BOOST_TEST(on_junos(adjacency + "bfd, neighbor: 10.0.10.1", detail) ==
               "fail: 10.0.10.1 on ae1.10 is Down");
    EXPECT_CONTAINS(on_junos(adjacency + "bfd, neighbor: 10.0.20.3", detail), "fail: no such neighbor");
    EXPECT_CONTAINS(on_junos(adjacency + "bfd, neighbor: 10.0.20.3, vrf: CUSTOMERS", detail), "pass: ");
}

BOOST_AUTO_TEST_CASE(tables_leave_out_what_is_not_the_networks) {
    const auto state = junos_state(net::TablesQuery());
    BOOST_TEST(state.vrfs.size() == 2);
    BOOST_TEST(state.about("default", *net::Prefix::parse("224.0.0.2/32")).routes.empty());
    BOOST_TEST(state.about("default", *net::Prefix::parse("10.30.2.0/24")).paths.at(0).local_pref.value() ==
               250);
    BOOST_TEST(
        state.about("CUSTOMERS", *net::Prefix::parse("10.100.1.0/24")).routes.at(0).next_hops.at(0).str() ==
        "blackhole");
    BOOST_TEST(junos_state(net::SoftwareQuery()).software == "Junos 25.4R1.12");
    BOOST_TEST(junos_state(net::ActivityQuery(), {{"bgp neighbor", from_junos("error_bgp_not_running")}})
                   .sessions.empty());
}

BOOST_AUTO_TEST_SUITE_END()
