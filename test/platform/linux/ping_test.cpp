#include "support/expect.hpp"
#include "support/verdict.hpp"

using namespace netdryrun;
using test::prints;

BOOST_AUTO_TEST_SUITE(pings)

namespace {

std::string ping_sample(const std::string& keys, const platform::Reply& reply) {
    return test::sample("type: ping, node: h1, target: 10.9.9.9, " + keys, test::scripted({{"ping", reply}}));
}

} // namespace

BOOST_AUTO_TEST_CASE(one_lost_packet_is_tolerated_by_default) {
    const auto two = prints("3 packets transmitted, 2 packets received, 33% packet loss\n");
    const auto one =
        prints("3 packets transmitted, 1 received, +2 errors, 66.6667% packet loss, time 2040ms\n");
    BOOST_TEST(ping_sample("", two) == "pass: 2/3 replies");
    BOOST_TEST(ping_sample("", one) == "fail: 1/3 replies, expected at least 2");
    BOOST_TEST(ping_sample("min_replies: 3", two) == "fail: 2/3 replies, expected at least 3");
    BOOST_TEST(ping_sample("expect: failure", one) == "fail: 1/3 replies, expected none");
    BOOST_TEST(ping_sample("count: 1", prints("1 packets transmitted, 0 received, 100% packet loss\n", 1)) ==
               "fail: 0/1 replies, expected at least 1");
}

BOOST_AUTO_TEST_CASE(only_a_ping_that_ran_can_fail_as_expected) {
    for (const auto* text : {"ping: connect: Network is unreachable", "ping: sendto: Network unreachable"})
        EXPECT_CONTAINS(ping_sample("expect: failure", prints("", 1, text)),
                        "pass: 0 replies (no route: Network");
    for (const auto& reply : {prints("", 2, "ping: bind: Cannot assign requested address"),
                              prints("", 1, "ping: can't set multicast source interface"),
                              prints("", 127, "sh: ping: not found"), prints("PING 10.9.9.9\n", 137),
                              prints(""), prints("1 packets transmitted, 0 received, 100% packet loss\n", 1),
                              prints("\xff\n3 packets transmitted, 0 received, 100% packet loss\n", 1)})
        EXPECT_CONTAINS(ping_sample("expect: failure", reply), "unready: ");
    BOOST_TEST(ping_sample("expect: failure, count: 0", prints("")) ==
               "unready: ping did not run: count is 0");
}

BOOST_AUTO_TEST_CASE(a_target_that_could_never_answer_is_not_pinged) {
    const auto silence =
        test::scripted({{"ping", prints("3 packets transmitted, 0 received, 100% packet loss\n", 1)}});
    const auto to = [&](const std::string& target) {
        return test::sample("type: ping, node: h1, expect: failure, target: '" + target + "'", silence);
    };
    for (const auto* target : {"fe80::2", "ff02::1", "::ffff:10.0.0.2", "255.255.255.255"})
        EXPECT_CONTAINS(to(target), "unready: ping did not run: ");
    BOOST_TEST(to("fe80::2%eth1") == "pass: 0/3 replies");
    for (const auto* target : {"10.0.0.2%eth1", "fe80::2%", "fe80::2%-f", "fe80::2%a%b"})
        BOOST_CHECK_THROW(to(target), Error);
}

BOOST_AUTO_TEST_CASE(a_vrf_device_is_entered_or_else_bound_to) {
    const auto replies = prints("PING 10.9.9.9\n3 packets transmitted, 3 received, 0% packet loss\n");
    const auto in_vrf = [&](const platform::Reply& device, const platform::Reply& entered) {
        return test::sample(
            "type: ping, node: r1, target: 10.9.9.9, vrf: red",
            test::scripted({{"link show", device}, {"ip vrf exec red ping", entered}, {"-I red", replies}}));
    };
    const auto vrf = prints("5: red: <UP>\n    vrf table 10\n");
    BOOST_TEST(in_vrf(vrf, prints("3 packets transmitted, 2 received, 33% packet loss\n")) ==
               "pass: 2/3 replies");
    BOOST_TEST(in_vrf(vrf, prints("", 255, "Failed to mount cgroup2")) == "pass: 3/3 replies");
    BOOST_TEST(in_vrf(prints("5: red: <UP>\n veth\n"), replies) ==
               "unready: ping did not run: VRF red does not exist");
}

BOOST_AUTO_TEST_SUITE_END()
