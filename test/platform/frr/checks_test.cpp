// Checks, on output recorded from real FRR.
#include "netdryrun/platform/frr/frr.hpp"
#include "netdryrun/platform/frr/vtysh.hpp"
#include "support/expect.hpp"
#include "support/recorded.hpp"
#include "support/verdict.hpp"

using namespace netdryrun;
using test::shown;

BOOST_AUTO_TEST_SUITE(frr_checks)

namespace {

std::string on_r1(const std::string& keys, const test::Recording& outputs) {
    return test::sample("node: r1, " + keys, test::replaying(outputs));
}

const std::string learned = "type: route, prefix: 203.0.113.0/24";
const std::string no_default = "type: route, prefix: 0.0.0.0/0, present: false";

/// One sample of several checks that are due together, in which equal commands run once.
struct SharedSample {
    std::map<std::string, platform::ReplyPtr> replies;
    Strings verdicts;
    std::vector<platform::Replies> evidence;

    SharedSample(Strings checks, const test::Device& device) {
        for (auto& check : checks)
            check += ", node: r1";
        const platform::NodeFacts facts{test::recorded_daemons};
        for (const auto& check : test::LabFolder().with_checks(checks).checks) {
            platform::Dialogue dialogue(facts);
            net::LabState state;
            while (!platform::frr::platform().read(check.expects.questions.at(0).query, dialogue,
                                                   state.nodes["r1"])) {
                platform::Replies answers;
                for (const auto& command : dialogue.wanted()) {
                    auto& reply = replies[command.str()];
                    reply = reply ? reply : std::make_shared<platform::Reply>(device(command.str()));
                    answers.push_back(reply);
                }
                dialogue.answer(answers);
            }
            verdicts.push_back(check.expects.evaluate(state).detail);
            evidence.push_back(dialogue.evidence(false));
        }
    }
};

} // namespace

BOOST_AUTO_TEST_CASE(a_route_is_present_only_if_the_kernel_has_it) {
    for (const auto& version : test::recorded_versions) {
        auto outputs = test::recording(version);
        BOOST_TEST(on_r1(learned, outputs) == "pass: active via bgp");
        BOOST_TEST(on_r1(learned + ", vrf: red", outputs) == "pass: active via bgp");
        BOOST_TEST(on_r1("type: route, prefix: 192.168.1.1/32", outputs) == "pass: active via connected");
        BOOST_TEST(on_r1("type: route, prefix: 198.51.100.0/24", outputs) == "pass: active via static");
        BOOST_TEST(on_r1("type: route, prefix: '2001:db8:2::/64'", outputs) == "pass: active via bgp");
        EXPECT_CONTAINS(on_r1(learned + ", vrf: blue", outputs), "unready: ");

        auto& kernel = outputs["ip -4 route show table 254 exact 203.0.113.0/24"];
        kernel = "";
        EXPECT_CONTAINS(on_r1(learned, outputs), "bgp (selected, but not in the kernel)");
        BOOST_TEST(on_r1(learned + ", vrf: red", outputs) == "pass: active via bgp");
        kernel = "sideways 203.0.113.0/24 dev lan\n";
        EXPECT_CONTAINS(on_r1(learned, outputs), "unready: ");
    }
}

BOOST_AUTO_TEST_CASE(a_vrf_device_has_a_table_of_its_own) {
    auto outputs = test::recording("8.4");
    outputs[shown("vrf")] = "vrf red id 5 table 1010 (configured)\n";
    auto& kernel = outputs["ip -4 route show table 1010 exact 203.0.113.0/24"];
    EXPECT_CONTAINS(on_r1(learned + ", vrf: red", outputs), "not in the kernel");
    kernel = "203.0.113.0/24 nhid 7 via 10.0.6.2 dev tored proto bgp metric 20\n";
    BOOST_TEST(on_r1(learned + ", vrf: red", outputs) == "pass: active via bgp");
}

BOOST_AUTO_TEST_CASE(a_route_is_absent_only_if_the_kernel_lacks_it) {
    for (const auto& version : test::recorded_versions) {
        auto outputs = test::recording(version);
        BOOST_TEST(on_r1(no_default, outputs) == "pass: absent");
        auto& kernel = outputs["ip -4 route show table 254 exact 0.0.0.0/0"];
        kernel = "default via 10.0.1.2 dev lan linkdown\n";
        BOOST_TEST(on_r1(no_default, outputs) == "pass: absent");
        kernel = "default via 10.0.1.2 dev lan\n";
        BOOST_TEST(on_r1(no_default, outputs) == "fail: unexpectedly present via kernel (unknown to zebra)");
    }
}

BOOST_AUTO_TEST_CASE(many_checks_share_one_listing_and_each_keeps_its_part) {
    const Strings checks{learned, "type: route, prefix: 192.168.1.1/32",
                         "type: route, prefix: 198.51.100.0/24", "type: route, prefix: 10.9.9.0/24"};
    for (const auto& version : test::recorded_versions) {
        for (const std::string program : {"", "busybox "}) {
            auto outputs = test::recording(version);
            for (const std::string listing : {"ip -4 route show table 254", "ip -4 route show table 255"})
                outputs[listing] = outputs.at(program + listing);
            const SharedSample sample(checks, test::replaying(outputs));
            BOOST_TEST(join(sample.verdicts) ==
                       "active via bgp, active via connected, active via static, not in the routing table");
            BOOST_TEST(sample.replies.contains(shown("ip route json")));
            for (const auto& [command, reply] : sample.replies)
                BOOST_TEST(!(contains(command, "route") && contains(command, "/")), command);
            BOOST_TEST(sample.evidence[2].size() == 2);
            for (const auto& reply : sample.evidence[2]) {
                EXPECT_CONTAINS(reply->output, "198.51.100.0/24");
                BOOST_TEST(!contains(reply->output, "203.0.113.0"));
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(a_shared_listing_of_paths_proves_absence) {
    for (const auto& version : test::recorded_versions) {
        auto outputs = test::recording(version);
        auto& sessions = outputs[shown("bgp vrf all neighbors json")];
        sessions = replace_all(sessions, "LabeledUnicast", "Unicast"); // Or the table's size is unknown.
        auto& table = outputs[shown("ip route json")];
        table = replace_all(table, "203.0.113.0", "203.0.114.0");
        Strings checks(7, no_default + ", protocol: bgp");
        checks.push_back(learned + ", present: false, protocol: bgp");
        const SharedSample sample(checks, test::replaying(outputs));
        BOOST_TEST(sample.verdicts.front() == "absent");
        BOOST_TEST(sample.verdicts.back() == "unexpectedly present via bgp (not selected)");
        BOOST_TEST(!sample.replies.contains(shown("bgp ipv4 unicast 0.0.0.0/0 json")));
    }
}

BOOST_AUTO_TEST_CASE(a_large_table_is_not_listed_for_a_few_checks) {
    auto outputs = test::recording("10.3");
    outputs[shown("ip route summary json")] = R"({"routesTotal": 100000})";
    const SharedSample sample(Strings(5, learned), test::replaying(outputs));
    BOOST_TEST(sample.verdicts.front() == "active via bgp");
    BOOST_TEST(!sample.replies.contains(shown("ip route json")));
    for (const auto& [command, reply] : sample.replies)
        BOOST_TEST(!contains(command, "route show"));
}

BOOST_AUTO_TEST_CASE(prefixes_are_counted_with_labels_add_path_and_orf) {
    for (const auto& version : test::recorded_versions) {
        const auto outputs = test::recording(version);
        for (const std::string neighbor : {"10.0.4.2", "10.0.1.2"}) {
            const auto check = "type: bgp_prefixes, neighbor: " + neighbor;
            BOOST_TEST(on_r1(check + ", exact: 2", outputs) == "pass: 2 prefixes accepted");
            BOOST_TEST(on_r1(check + ", exact: 0", outputs) == "fail: 2 prefixes accepted, expected == 0");
        }
        BOOST_TEST(on_r1("type: bgp_session, neighbor: 10.9.9.9", outputs) ==
                   "fail: neighbor 10.9.9.9 is not configured");
    }
}

BOOST_AUTO_TEST_CASE(communities_are_known_by_number_whatever_their_alias) {
    const std::string path = "type: bgp_route, prefix: 203.0.113.0/24, ";
    for (const auto& version : test::recorded_versions) {
        auto outputs = test::recording(version);
        EXPECT_CONTAINS(on_r1(path + "without_communities: '65002:300'", outputs),
                        "unready: the path has 65002:300 or 65002:999");
        for (auto& [command, output] : outputs)
            output = replace_all(output, "65002:999", "third");
        EXPECT_CONTAINS(
            on_r1(path + "communities: ['65002:100', '65002:300', '65002:1:2', no-peer]", outputs), "pass: ");
        EXPECT_CONTAINS(on_r1(path + "without_communities: '65002:999'", outputs), "pass: ");
        EXPECT_CONTAINS(on_r1(path + "without_communities: '65002:100'", outputs), "fail: ");
    }
}

BOOST_AUTO_TEST_CASE(the_other_queries) {
    for (const auto& version : test::recorded_versions) {
        const auto read = [device = test::replaying(test::recording(version))](const net::Query& query) {
            return test::read_state(platform::frr::platform(), query, device);
        };
        const auto lookup = [](const char* address) {
            return net::LookupQuery{"default", *net::Address::parse(address)};
        };
        BOOST_TEST(read(lookup("10.0.5.2")).unrouted.empty());
        BOOST_TEST(read(lookup("10.9.9.9")).unrouted.size() == 1);
        BOOST_TEST(read(net::SoftwareQuery{}).software.starts_with("FRR " + version));
        BOOST_TEST(read(net::OriginatedQuery{"10.0.1.2", {"ipv4-unicast"}}).originated.empty());
        BOOST_TEST(!read(net::BgpLeniencyQuery{}).bgp_leniency->accepts_unlisted_neighbors);
        BOOST_TEST(read(net::PortsQuery{}).ports.at("eth-backbone12").has_carrier);
        BOOST_TEST(net::owns(read(net::InterfacesQuery{}).interfaces, *net::Address::parse("10.0.6.1")));
    }
}

BOOST_AUTO_TEST_CASE(log_lines_are_taken_out_wherever_they_fall) {
    const std::string log = "2024/01/31 10:00:00 [PHJDC-499N2][EC 100663314] STARVATION: task vtysh_rl_read "
                            "(5579905f7d80) ran for 6520ms (cpu time 0ms)\n";
    const std::string exchange =
        "show ip route json\n{\"at\": \"2024/01/31 10:00:00 [lunch and more]\"}\nr1# ";
    for (const auto place : {std::size_t{0}, std::size_t{7}, exchange.find('{'), exchange.size()}) {
        auto text = std::string(exchange).insert(place, log + log);
        platform::frr::vtysh("").cli->remove_log_lines(text);
        BOOST_TEST(text == exchange);
    }
}

BOOST_AUTO_TEST_SUITE_END()
