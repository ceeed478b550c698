// Checks and reads, on output recorded from real BIRD by tools/record-bird.
#include "netdryrun/platform/bird/bird.hpp"
#include "support/expect.hpp"
#include "support/files.hpp"
#include "support/recorded.hpp"

using namespace netdryrun;

BOOST_AUTO_TEST_SUITE(bird_checks)

namespace {

const std::string protocols = "birdc 'show protocols all'";

std::string lookup_of(const std::string& prefix) {
    return fmt::format("birdc 'show route {} table all all'", prefix);
}

std::string verdict(const std::string& keys, const test::Device& device) {
    const test::LabFolder folder("name: unit\ntopology:\n  nodes:\n    r1: {kind: linux, image: bird}\n");
    const auto file = folder.with_checks({"node: r1, " + keys});
    try {
        const auto finding = test::evaluate(file, file.checks.front(), device);
        return (finding.passed ? "pass: " : "fail: ") + finding.detail;
    } catch (const platform::Unready& unready) {
        return std::string("unready: ") + unready.what();
    }
}

std::string verdict(const std::string& keys, const test::Recording& outputs = test::bird_recording()) {
    return verdict(keys, test::replaying(outputs));
}

test::Recording edited(const std::string& command, std::string_view from, std::string_view to,
                       test::Recording outputs = test::bird_recording()) {
    BOOST_REQUIRE(contains(outputs.at(command), from));
    outputs[command] = replace_all(outputs[command], from, to);
    return outputs;
}

// The commands that hand their output over as it arrives are wrapped in a shell.
net::NodeState read(const net::Query& query, const test::Recording& outputs = test::bird_recording()) {
    return test::read_state(platform::bird::platform(), query, [&](const std::string& command) {
        for (const auto& [recorded, output] : outputs)
            if (command == shell_line({"sh", "-c", recorded + " 2>&1; echo status $?"}))
                return test::prints(output + "status 0\n");
        return test::prints(outputs.at(command));
    });
}

} // namespace

BOOST_AUTO_TEST_CASE(sessions_have_the_standard_states) {
    const auto session = [](const std::string& keys) {
        return verdict("type: bgp_session, neighbor: " + keys);
    };
    BOOST_TEST(session("10.0.2.2") == "pass: established");
    BOOST_TEST(session("'2001:DB8:2:0::2'") == "pass: established");
    BOOST_TEST(session("10.0.2.7, state: idle") == "pass: idle (shut down)");
    BOOST_TEST(session("10.0.2.8, state: active") == "pass: active");
    EXPECT_CONTAINS(session("10.0.4.3"), "it is idle (Automatic shutdown: Route limit exceeded)");
    BOOST_TEST(session("10.0.9.1, state: down") == "fail: neighbor 10.0.9.1 is not configured");
    EXPECT_CONTAINS(session("10.0.2.2, vrf: red, state: down"), "unready");
}

BOOST_AUTO_TEST_CASE(what_a_filter_or_a_pipe_stops_is_not_accepted) {
    BOOST_TEST(verdict("type: bgp_prefixes, neighbor: 10.0.2.2, exact: 4") == "pass: 4 prefixes accepted");
    BOOST_TEST(verdict("type: bgp_prefixes, neighbor: 10.0.3.3, exact: 1") == "pass: 1 prefix accepted");
    EXPECT_CONTAINS(verdict("type: bgp_prefixes, neighbor: 10.0.2.2, never: 172.16.7.0/24"), "not allowed");
    for (const std::string prefix : {"172.16.2.0/25", "172.16.66.0/24", "172.16.99.0/24"})
        BOOST_TEST(verdict("type: route, present: false, prefix: " + prefix) == "pass: absent");
}

BOOST_AUTO_TEST_CASE(a_route_in_a_table_that_others_use_is_not_absent) {
    const std::string absent = "type: route, present: false, prefix: 172.16.66.0/24";
    auto outputs = test::bird_recording();
    outputs[protocols] += "other      Static     of_r3      up     12:00:00\n  Channel ipv4\n"
                          "    State:          DOWN\n    Table:          of_r3\n\n";
    BOOST_TEST(verdict(absent, outputs) == "fail: unexpectedly present via bgp (only in table of_r3)");
}

BOOST_AUTO_TEST_CASE(a_route_is_present_only_where_the_kernel_forwards_by_it) {
    const auto route = [](const std::string& keys) { return verdict("type: route, prefix: " + keys); };
    BOOST_TEST(route("172.16.2.0/24, next_hops: 10.0.2.2") ==
               "pass: active via bgp, with 1 next hop: 10.0.2.2%eth2");
    BOOST_TEST(route("'2001:db8:22::/48'") == "pass: active via bgp");
    BOOST_TEST(route("192.168.2.0/24") == "pass: active via ospf");
    BOOST_TEST(route("172.16.1.0/24") == "pass: active via static");
    BOOST_TEST(route("172.16.8.0/24") == "fail: not active; seen via bgp (not exported to the kernel)");
    BOOST_TEST(route("172.16.7.0/24, protocol: bgp") ==
               "fail: not active; seen via static, bgp (not selected)");
    BOOST_TEST(route("172.16.9.0/24, protocol: bgp") ==
               "fail: not active; seen via bgp (the kernel uses another route), kernel");
}

BOOST_AUTO_TEST_CASE(only_a_route_server_needs_no_kernel) {
    auto outputs = edited(protocols, "Kernel     master4", "Static     master4");
    for (const std::string prefix : {"172.16.2.0/24", "172.16.3.0/24"})
        outputs["ip -4 route show table main exact " + prefix] = "";
    BOOST_TEST(verdict("type: route, prefix: 172.16.3.0/24", outputs) == "pass: active via bgp");
    EXPECT_CONTAINS(verdict("type: route, prefix: 172.16.2.0/24", outputs), "not exported to the kernel");
    outputs[protocols] = test::bird_recording().at(protocols);
    EXPECT_CONTAINS(verdict("type: route, prefix: 172.16.3.0/24", outputs), "not exported to the kernel");
}

BOOST_AUTO_TEST_CASE(a_route_that_only_the_kernel_has_is_not_absent) {
    auto outputs = test::bird_recording();
    outputs["ip -4 route show table main exact 172.16.99.0/24"] = "172.16.99.0/24 via 10.0.2.2 dev eth2\n";
    BOOST_TEST(verdict("type: route, prefix: 172.16.99.0/24, present: false", outputs) ==
               "fail: unexpectedly present via kernel");
}

BOOST_AUTO_TEST_CASE(paths_have_their_attributes) {
    const std::string path = "type: bgp_route, prefix: 172.16.2.0/24, ";
    BOOST_TEST(verdict(path + "as_path: 65002 64999, med: 50, local_pref: 100, next_hop: 10.0.2.2, "
                              "communities: ['65002:1', '65002:2:3']") == "pass: best path from 10.0.2.2");
    const auto wrapped = edited(lookup_of("172.16.2.0/24"), "(65002,1)", "(65002,1)\n\t\t(65535,65281)");
    EXPECT_CONTAINS(verdict(path + "without_communities: no-export", wrapped), "fail: ");
    const auto cut = edited(lookup_of("172.16.2.0/24"), "65002 64999", "65002 64...");
    EXPECT_CONTAINS(verdict(path + "as_path_regex: ^65002", cut), "unready: ");
    // A static route is a path once it is announced.
    BOOST_TEST(verdict("type: bgp_route, prefix: 172.16.1.0/24") == "pass: best path from this node");
    EXPECT_CONTAINS(verdict("type: bgp_route, prefix: 172.16.7.0/24"), "fail: ");
}

BOOST_AUTO_TEST_CASE(stale_routes_do_not_count) {
    const auto outputs =
        edited(protocols, "    Neighbor ID:      2.2.2.2\n", "    Neighbor graceful restart active\n");
    EXPECT_CONTAINS(verdict("type: route, prefix: 172.16.2.0/24", outputs), "stale");
    EXPECT_CONTAINS(verdict("type: bgp_prefixes, neighbor: 10.0.2.2, min: 1", outputs), "unready: ");
}

BOOST_AUTO_TEST_CASE(advertised_prefixes_are_those_that_were_exported) {
    const std::string check = "type: bgp_advertised, neighbor: 10.0.2.2, ";
    EXPECT_CONTAINS(verdict(check + "includes: [172.16.1.0/24, 172.16.3.0/24], never: 172.16.7.0/24"),
                    "pass: ");
    EXPECT_CONTAINS(verdict(check + "includes: 172.16.2.0/24"), "missing: 172.16.2.0/24");
    const auto sent = read(net::OriginatedQuery{"10.0.2.2", {"ipv4-unicast"}}).originated;
    BOOST_TEST(sent.contains(*net::Prefix::parse("172.16.1.0/24")));
    BOOST_TEST(!sent.contains(*net::Prefix::parse("172.16.3.0/24")));
}

BOOST_AUTO_TEST_CASE(adjacencies_are_read) {
    BOOST_TEST(verdict("type: adjacency, protocol: ospf, neighbor: 2.2.2.2") ==
               "pass: 2.2.2.2 on eth2 is Full");
    BOOST_TEST(verdict("type: adjacency, protocol: ospf6, interface: eth2") ==
               "pass: 2.2.2.2 on eth2 is Full");
    BOOST_TEST(verdict("type: adjacency, protocol: bfd, neighbor: 10.0.2.2") ==
               "pass: 10.0.2.2 on eth2 is up");
    EXPECT_CONTAINS(verdict("type: adjacency, protocol: ospf, interface: eth9, state: down"),
                    "no interface eth9");
}

BOOST_AUTO_TEST_CASE(a_router_is_restless_only_while_it_forms_adjacencies) {
    const auto forming = read(net::ActivityQuery{}, test::bird_recording("forming"));
    BOOST_REQUIRE(!forming.underway.empty());
    BOOST_TEST(
        std::ranges::any_of(forming.underway, [](auto& each) { return contains(each.what, "election"); }));
    const auto at_rest = read(net::ActivityQuery{});
    BOOST_TEST(at_rest.underway.empty());
    BOOST_TEST(at_rest.table_version != forming.table_version);
    BOOST_TEST(at_rest.sessions.size() == 6U);
    BOOST_TEST(at_rest.igp.adjacencies.size() == 3U);
    BOOST_TEST(at_rest.igp.interfaces.size() == 2U);
}

BOOST_AUTO_TEST_CASE(a_listing_says_the_same_as_a_lookup) {
    const auto table = read(net::TablesQuery{}).vrfs.at("default");
    for (const auto* text :
         {"172.16.1.0/24", "172.16.2.0/24", "172.16.3.0/24", "172.16.7.0/24", "172.16.8.0/24",
          "172.16.9.0/24", "172.16.66.0/24", "10.0.4.0/24", "2001:db8:22::/48"}) {
        const auto prefix = *net::Prefix::parse(text);
        for (const std::size_t lookups : {1, 100}) {
            const auto state = read(net::RouteQuery{.vrf = "default", .prefix = prefix, .lookups = lookups});
            BOOST_TEST((state.about("default", prefix).routes == or_empty(table, prefix).routes), text);
        }
    }
}

BOOST_AUTO_TEST_CASE(no_error_reads_as_absent_whatever_the_exit_status) {
    const auto recorded = test::bird_recording();
    const std::string greeting = "BIRD 2.0.12 ready.\n",
                      list = "birdc 'show route table master4 exported r2 stats'";
    const std::pair<std::string, std::string> cases[]{
        {"type: route, prefix: 172.16.99.0/24, present: false", lookup_of("172.16.99.0/24")},
        {"type: bgp_route, prefix: 172.16.99.0/24, present: false", lookup_of("172.16.99.0/24")},
        {"type: route, prefix: 172.16.99.0/24, present: false", protocols},
        {"type: bgp_prefixes, neighbor: 10.0.2.2, max: 9", protocols},
        {"type: bgp_advertised, neighbor: 10.0.2.2, max: 9", list},
        {"type: adjacency, protocol: ospf, interface: eth3, state: down",
         "birdc 'show ospf neighbors ospf1'"}};
    for (const auto& entry : cases) {
        EXPECT_CONTAINS(verdict(entry.first), "pass: ");
        const auto& whole = recorded.at(entry.second);
        for (const auto& output :
             {std::string(), greeting, greeting + "syntax error, unexpected CF_SYM_UNDEFINED\n",
              greeting + "Access denied\n", greeting + "Stopped due to reconfiguration\n",
              whole.substr(0, whole.size() - 2), std::string("Unable to connect to server control socket\n")})
            for (const int status : {0, 1})
                EXPECT_CONTAINS(verdict(entry.first,
                                        [&](const std::string& command) {
                                            return command == entry.second
                                                       ? test::prints(output, status)
                                                       : test::prints(recorded.at(command));
                                        }),
                                "unready: ");
    }
}

BOOST_AUTO_TEST_SUITE_END()
