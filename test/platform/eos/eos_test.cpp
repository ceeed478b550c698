#include "netdryrun/platform/table.hpp"
#include "support/captures.hpp"

using namespace netdryrun;

namespace {

platform::Reply from_eos(const std::string& name) {
    return test::captured("eos/" + name + (contains(name, ".") ? "" : ".json"));
}

test::Device eos_with(test::Answers answers) {
    return test::scripted(test::operator+(std::move(answers), test::eos_router()));
}

std::string on_eos(const std::string& keys, test::Answers answers = {}) {
    return test::sample_on("kind: ceos", keys, eos_with(std::move(answers)));
}

net::NodeState eos_state(const net::Query& query, test::Answers answers = {},
                         const Strings& daemons = {"Bgp"}) {
    return test::read_state(*platform::find_driver("eos"), query, eos_with(std::move(answers)), daemons);
}

platform::BootFindings eos_boot(const topology::Node& node, const test::Device& device, Strings& commands) {
    platform::BootFindings findings;
    platform::Script script;
    const auto review = [&](platform::Script& own) {
        findings = platform::find_driver("eos")->image_start()->review(node, own);
    };
    while (const auto command = script.advance(review)) {
        commands.push_back(command->argv.back());
        script.answer(device(command->str()));
    }
    return findings;
}

platform::Reply eos_management_default() {
    return test::edited(
        test::edited(test::edited(from_eos("route_longest_match"), "192.168.20.0/24", "0.0.0.0/0"), "eBGP",
                     "static"),
        "Ethernet1", "Management0");
}

} // namespace

BOOST_AUTO_TEST_SUITE(eos_driver, *boost::unit_test::precondition(test::has_captures))

BOOST_AUTO_TEST_CASE(sessions_by_address_and_by_any_name_of_their_interface) {
    const std::string session = "type: bgp_session, neighbor: ";
    const test::Answers unnumbered{{"ip bgp summary", from_eos("summary_link_local")},
                                   {"bgp neighbors", from_eos("neighbors_unnumbered_empty")}};
    for (const auto* name : {"Ethernet2", "Et2", "eth2", "'fe80::a8c1:abff:fea1:b618'"})
        BOOST_TEST(on_eos(session + name, unnumbered) == "pass: established");
    BOOST_TEST(on_eos(session + "eth4", unnumbered) == "fail: neighbor eth4 is not configured");
    BOOST_TEST(eos_state(net::SessionQuery{"default", "eth1"}, unnumbered).sessions.at(0).remote_as ==
               65001 * 65536ULL + 1026);
    BOOST_TEST(on_eos(session + "'2001:fb8:200::2'", {{"ipv6 bgp summary", from_eos("summary_ipv6")}}) ==
               "pass: established");
    BOOST_TEST(on_eos(session + "10.0.0.0", {{"bgp neighbors", from_eos("neighbor_bad_as")}}) ==
               "fail: expected established, but it is active (Open Message Error/bad AS number)");
    BOOST_TEST(on_eos(session + "10.0.0.3, state: idle",
                      {{"ip bgp summary", test::edited(from_eos("summary_one_down"), "Active",
                                                       "Idle(Admin)")}}) == "pass: idle (shut down)");
    EXPECT_CONTAINS(
        on_eos(session + "10.10.10.33, state: down", {{"summary", from_eos("eapi_summary_idle_filtered")}}),
        "unready: the output is not understood");
    BOOST_TEST(on_eos(session + "10.0.0.3, state: down", {{"bgp", from_eos("error_bgp_inactive")}}) ==
               "unready: BGP inactive");
}

BOOST_AUTO_TEST_CASE(counts_are_of_prefixes_and_not_of_paths) {
    const std::string count = "type: bgp_prefixes, max: 9, neighbor: ";
    const test::Answers plain{{"ip bgp summary", from_eos("summary_one_down")},
                              {"bgp neighbors", from_eos("neighbor_established")}};
    BOOST_TEST(on_eos(count + "10.0.0.1", plain) == "pass: 3 prefixes accepted");
    EXPECT_CONTAINS(on_eos(count + "10.0.0.3", plain), "fail: the session is not established");

    const auto two_paths = test::edited(test::edited(from_eos("bgp_prefix_as_set"), "10.1.3.2", "10.0.200.2"),
                                        "10.1.7.2", "10.0.200.2");
    const auto counts_two = test::edited(from_eos("summary_addpath"), "Accepted\": 4", "Accepted\": 2");
    BOOST_TEST(on_eos(count + "10.0.200.2", {{"ip bgp summary", counts_two},
                                             {"ip bgp vrf all", two_paths}}) == "pass: 1 prefix accepted");
    BOOST_TEST(on_eos(count + "10.0.200.2",
                      {{"ip bgp summary", from_eos("summary_addpath")}, {"ip bgp vrf all", two_paths}}) ==
               "unready: it counted 4 paths from 10.0.200.2, and then listed 2");
    EXPECT_CONTAINS(on_eos("type: bgp_prefixes, neighbor: 10.0.200.2, never: 192.168.0.0/16 le 24"),
                    "fail: 1 prefix accepted; not allowed: 192.168.20.0/24");
}

BOOST_AUTO_TEST_CASE(what_is_advertised_has_the_shape_of_the_table) {
    const auto advertised = [](const char* listing) {
        return on_eos(
            "type: bgp_advertised, neighbor: 10.0.200.2, max: 9",
            {{"bgp neighbors 10.0.200.2 ipv4 unicast advertised-routes vrf default", from_eos(listing)}});
    };
    BOOST_TEST(advertised("bgp_table_losers") == "pass: 4 prefixes advertised");
    BOOST_TEST(advertised("bgp_prefix_absent") ==
               "unready: it counted 1 advertised path, and then listed none");
}

BOOST_AUTO_TEST_CASE(routes_and_their_next_hops) {
    const auto route = [](const std::string& keys, const char* table) {
        return on_eos("type: route, " + keys, {{"rib route", from_eos("rib_static_beats_bgp")},
                                               {" route vrf", from_eos(table)},
                                               {"ip bgp 10.", from_eos("bgp_table_unnumbered")}});
    };
    EXPECT_CONTAINS(route("prefix: 10.0.0.1/32, protocol: bgp, next_hops: [Ethernet1, Ethernet2]",
                          "routes_unnumbered_ecmp"),
                    "pass: ");
    EXPECT_CONTAINS(
        route("prefix: 10.0.0.13/32, protocol: ospf, next_hops: [10.0.0.21, 10.0.0.22]", "routes_vrf_evpn"),
        "pass: ");
    BOOST_TEST(route("prefix: '2001:db8:77::/48'", "route_ipv6_ospf") == "pass: active via ospf6");
    EXPECT_CONTAINS(route("prefix: 10.67.0.0/16, vrf: blue, min_next_hops: 1", "route_drop_vrf"),
                    "fail: active via static, with 1 next hop: blackhole");
    BOOST_TEST(route("prefix: 0.0.0.0/0", "routes_no_ip_routing") == "unready: IP routing is disabled");
    BOOST_TEST(route("prefix: 0.0.0.0/0, vrf: RED, present: false", "route_routing_disabled") ==
               "unready: IP routing is disabled in vrf RED");
    BOOST_TEST(on_eos("type: route, prefix: 192.168.20.0/24",
                      {{"ip route", test::edited(from_eos("route_longest_match"), "kernelProgrammed\": true",
                                                 "kernelProgrammed\": false")}}) ==
               "fail: not active; seen via bgp (selected, not installed)");
    BOOST_TEST(on_eos("type: route, prefix: 192.168.20.0/24",
                      {{"ip bgp", test::edited(test::edited(from_eos("bgp_prefix_communities"),
                                                            "192.168.30.0", "192.168.20.0"),
                                               "stale\": false", "stale\": true")}}) ==
               "fail: not active; seen via bgp (stale, left by graceful restart)");
}

BOOST_AUTO_TEST_CASE(absence_looks_past_the_longest_match_and_the_winner) {
    const std::string absent = "type: route, present: false, prefix: ";
    BOOST_TEST(on_eos(absent + "192.168.20.0/25") == "pass: absent");
    const test::Answers discarded{
        {"rib route", from_eos("rib_static_beats_bgp")},
        {"ip route",
         test::edited(test::edited(from_eos("route_drop_vrf"), "10.67.", "10.66."), "blue", "default")},
        {"ip bgp 10.66", from_eos("bgp_prefix_two_paths")}};
    BOOST_TEST(on_eos(absent + "10.66.0.0/16, protocol: bgp", discarded) ==
               "fail: unexpectedly present via bgp (not selected)");
    EXPECT_CONTAINS(on_eos(absent + "10.66.0.0/16, protocol: ospf", discarded), "pass: absent via ospf");
    BOOST_TEST(on_eos(absent + "10.66.0.0/16", {{"ip route", from_eos("route_longest_match")},
                                                {"ip bgp 10.66", from_eos("bgp_prefix_two_paths")}}) ==
               "fail: unexpectedly present via bgp (not selected)");
}

BOOST_AUTO_TEST_CASE(inactive_bgp_is_no_bgp_only_where_its_agent_does_not_run) {
    const test::Answers inactive{{" bgp ", from_eos("error_bgp_inactive")}};
    const net::RouteQuery query{"default", *net::Prefix::parse("192.168.20.0/25"), "", true};
    BOOST_TEST(eos_state(query, inactive, {}).about("default", query.prefix).routes.empty());
    BOOST_CHECK_THROW(eos_state(query, inactive), platform::Unready);
    BOOST_TEST(eos_state(net::ActivityQuery(), inactive, {}).has_all_sessions);
    BOOST_CHECK_THROW(eos_state(net::ActivityQuery(), inactive), platform::Unready);
}

BOOST_AUTO_TEST_CASE(attributes_of_the_best_path) {
    const auto best = [](const std::string& keys, const char* entry) {
        return on_eos("type: bgp_route, " + keys, {{" bgp ", from_eos(entry)}});
    };
    EXPECT_CONTAINS(best("prefix: 192.168.30.0/24, as_path: 65040, local_pref: 0, next_hop: 10.3.3.2, "
                         "communities: ['65040:1', graceful-shutdown]",
                         "bgp_prefix_communities"),
                    "pass: ");
    EXPECT_CONTAINS(best("prefix: 172.16.0.0/16, as_path: '65005 {65004,65006}'", "bgp_prefix_as_set"),
                    "pass: ");
    EXPECT_CONTAINS(best("prefix: '2001:db8:66::/48', as_path_regex: ^$", "bgp_prefix_ipv6"),
                    "pass: best path from this node");
    EXPECT_CONTAINS(best("prefix: 10.100.0.0/24, without_communities: '1:1'", "bgp_table_losers"),
                    "unready: ");
}

BOOST_AUTO_TEST_CASE(adjacencies) {
    const std::string adjacency = "type: adjacency, protocol: ";
    const test::Answers isis{{"isis", from_eos("isis_neighbors_shortened")}};
    BOOST_TEST(on_eos(adjacency + "ospf, interface: eth2") == "pass: 10.0.2.1 on eth2 is Full");
    BOOST_TEST(on_eos(adjacency + "ospf, interface: Ethernet9, state: down") ==
               "fail: there is no interface Ethernet9");
    EXPECT_CONTAINS(on_eos(adjacency + "ospf, interface: Loopback0, state: down"), "pass: ");
    EXPECT_CONTAINS(
        on_eos(adjacency + "ospf, neighbor: 10.0.0.31", {{"ospf", from_eos("ospf_neighbors_bfd")}}),
        "pass: ");
    EXPECT_CONTAINS(on_eos(adjacency + "ospf, neighbor: 10.0.1.1",
                           {{"ospf", test::edited(from_eos("ospf_neighbors"), "full", "2Ways")}}),
                    "fail: 10.0.1.1 on Ethernet1 is 2-Way");
    EXPECT_CONTAINS(on_eos(adjacency + "isis, neighbor: s1-p02", isis), "pass: ");
    EXPECT_CONTAINS(on_eos(adjacency + "isis, neighbor: s1-p02, vrf: customer", isis), "fail: ");
    BOOST_TEST(on_eos(adjacency + "isis, interface: eth1, state: down") == "unready: isis is not running");
    BOOST_TEST(on_eos(adjacency + "bfd, neighbor: 7.7.7.7") == "pass: 7.7.7.7 is Up");
}

BOOST_AUTO_TEST_CASE(tables_say_when_they_lack_communities) {
    const auto prefix = *net::Prefix::parse("192.168.30.0/24");
    const auto whole =
        eos_state(net::TablesQuery(), {{"bgp detail vrf all", from_eos("bgp_prefix_communities")}});
    BOOST_TEST(whole.unread_details.empty());
    BOOST_TEST(whole.about("default", prefix).paths.at(0).communities.contains("65535:0"));

    const auto plain = eos_state(net::TablesQuery(), {{"bgp vrf all", from_eos("bgp_table_losers")},
                                                      {"route vrf all", from_eos("routes_vrf_evpn")}});
    BOOST_TEST(plain.unread_details.contains("communities"));
    BOOST_TEST(plain.about("default", *net::Prefix::parse("10.102.0.0/24")).paths.at(0).as_path == "100");
    BOOST_TEST(plain.about("evpn-vrf", *net::Prefix::parse("10.0.0.200/32")).routes.at(0).next_hops.size() ==
               2);
    BOOST_TEST(plain.about("default", *net::Prefix::parse("10.255.2.0/24")).routes.empty()); // Management's.
}

BOOST_AUTO_TEST_CASE(pings_are_judged_by_their_text_and_never_leave_by_management) {
    const auto ping = [](const platform::Reply& route, const platform::Reply& answer) {
        return on_eos("type: ping, target: 192.168.20.1, count: 5",
                      {{"show ip route", route}, {"ping vrf default 192.168.20.1 repeat 5", answer}});
    };
    const auto route = from_eos("route_longest_match");
    BOOST_TEST(ping(route, from_eos("ping_ok.txt")) == "pass: 5/5 replies");
    EXPECT_CONTAINS(ping(route, from_eos("ping_unreachable.txt")), "fail: 0/5 replies");
    EXPECT_CONTAINS(ping(route, test::prints("ping: connect: Network is unreachable\n")), "no route");
    EXPECT_CONTAINS(ping(route, test::prints("% Invalid input\n")), "unready: ping did not run");
    EXPECT_CONTAINS(ping(eos_management_default(), from_eos("ping_ok.txt")),
                    "would leave by the management interface");
}

BOOST_AUTO_TEST_CASE(the_management_default_is_removed_and_never_counts) {
    BOOST_TEST(on_eos("type: route, prefix: 0.0.0.0/0", {{"ip route", eos_management_default()}}) ==
               "fail: not in the routing table");
    const auto boot = [](const platform::Reply& removal, Strings& commands) {
        return eos_boot({.name = "e1"},
                        test::scripted({{"startup-config", from_eos("startup_errors_none.txt")},
                                        {"configure", removal},
                                        {"ipv6 route", from_eos("route_ipv6_ospf")},
                                        {"ip route", eos_management_default()}}),
                        commands);
    };
    Strings commands;
    const auto findings = boot(test::prints(""), commands);
    BOOST_TEST((findings.errors.empty() && findings.warnings.empty()));
    BOOST_TEST(is_in("configure\nno ip route 0.0.0.0/0 10.0.200.2", commands));
    BOOST_TEST(boot(test::prints("% Invalid input\n"), commands).warnings.at(0).code == "management_route");
}

BOOST_AUTO_TEST_CASE(refused_lines_are_found_in_the_users_file_by_their_text) {
    const test::LabFolder folder;
    const topology::Node node{.name = "e1",
                              .network_mode = "none",
                              .startup_config = folder.write(
                                  "e1.cfg", "router bgp 1\r\n neighbor 10.0.12.2  defualt-originate\r\n")};
    const auto errors_for = [&](const platform::Reply& reply) {
        Strings commands;
        return eos_boot(node, test::scripted({{"show startup-config errors", reply}}), commands).errors;
    };
    const auto errors = errors_for(from_eos("startup_errors_two.txt"));
    BOOST_TEST_REQUIRE(errors.size() == 2);
    EXPECT_CONTAINS(errors[0].str(),
                    "e1.cfg:2: EOS refused 'neighbor 10.0.12.2 defualt-originate' (Invalid input)");
    BOOST_TEST(errors[1].line == 0);
    BOOST_TEST(errors_for(test::edited(from_eos("startup_errors_two.txt"), "Total 2", "Total 3")).size() ==
               3);
    BOOST_TEST(errors_for(test::prints("")).size() == 1);
}

BOOST_AUTO_TEST_SUITE_END()
