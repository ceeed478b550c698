#include "support/expect.hpp"
#include "support/sketch.hpp"

using namespace netdryrun;

namespace {

const std::string site = "172.16.1.0/24";
const std::string wants_site = "type: route, node: r3, prefix: " + site;
const std::string narrow_list =
    "ip prefix-list SITES permit 10.0.0.0/8\nip prefix-list SITES permit 172.16.1.0/25";

} // namespace

BOOST_AUTO_TEST_SUITE(explaining)

BOOST_AUTO_TEST_CASE(a_filter_is_blamed_only_on_the_side_where_the_route_is_seen_to_stop) {
    for (const bool is_sent : {true, false}) {
        test::Sketch lab(3);
        lab.announce(site, 1, is_sent);
        lab.configure(2, narrow_list);
        lab.configure_bgp(2, "neighbor 10.0.12.1 prefix-list SITES in");
        BOOST_TEST(lab.culprit({wants_site}) ==
                   (is_sent ? "r2: ip prefix-list SITES permit 172.16.1.0/25" : ""));
    }
}

BOOST_AUTO_TEST_CASE(a_member_has_its_peer_groups_policy) {
    test::Sketch lab(3);
    lab.announce(site, 2, false);
    lab.configure_bgp(
        2, "neighbor OUT peer-group\n neighbor 10.0.23.3 peer-group OUT\n neighbor OUT route-map TYPO out");
    BOOST_TEST(lab.culprit({wants_site}) == "r2: neighbor OUT route-map TYPO out");
}

BOOST_AUTO_TEST_CASE(a_filter_by_community_blames_the_router_that_loses_the_community) {
    test::Sketch lab(4);
    lab.announce(site, 3, false, {"65002:1"});
    lab.router(3).vrfs["default"][*net::Prefix::parse(site)].paths[0].communities.clear();
    lab.configure_bgp(2, "no neighbor 10.0.23.3 send-community");
    lab.configure(
        3, "bgp community-list standard OURS permit 65002:1\nroute-map OUT permit 10\n match community OURS");
    lab.configure_bgp(3, "neighbor 10.0.34.4 route-map OUT out");
    BOOST_TEST(lab.culprit({"type: route, node: r4, prefix: " + site}) ==
               "r2: no neighbor 10.0.23.3 send-community");
}

BOOST_AUTO_TEST_CASE(a_misspelt_tag_is_blamed_if_another_router_has_it_right) {
    test::Sketch lab(3);
    lab.announce(site, 1, true);
    lab.configure(1, "route-map TAG permit 10\n set community 65002:10");
    lab.configure_bgp(1, "neighbor 10.0.12.2 route-map TAG out");
    lab.configure(
        2, "bgp community-list standard OURS permit 65002:1\nroute-map IN permit 10\n match community OURS");
    lab.configure_bgp(2, "neighbor 10.0.12.1 route-map IN in");
    BOOST_TEST(lab.culprit({wants_site}) == "");
    lab.configure(3, "route-map TAG permit 10\n set community 65002:1");
    BOOST_TEST(lab.culprit({wants_site}) == "r1: set community 65002:10");
}

BOOST_AUTO_TEST_CASE(failures_behind_one_session_share_its_cause) {
    test::Sketch lab(3);
    lab.announce(site, 1, false);
    lab.take_down(1, 2);
    lab.configure_bgp(1, "neighbor 10.0.12.2 remote-as 65020");
    BOOST_TEST(lab.culprit({wants_site}) == "r1: neighbor 10.0.12.2 remote-as 65020");
    BOOST_TEST(lab.why({wants_site}).cause.text ==
               lab.why({"type: bgp_session, node: r2, neighbor: 10.0.12.1"}).cause.text);
}

BOOST_AUTO_TEST_CASE(a_router_whose_neighbors_all_expect_another_as_has_the_wrong_one) {
    test::Sketch lab(3);
    lab.take_down(1, 2);
    lab.take_down(2, 3);
    lab.configure(2, "router bgp 65020");
    BOOST_TEST(lab.culprit({"type: bgp_session, node: r1, neighbor: 10.0.12.2"}) == "r2: router bgp 65020");
}

BOOST_AUTO_TEST_CASE(two_passwords_that_nothing_else_uses_blame_nobody_and_stay_secret) {
    test::Sketch lab(3);
    lab.take_down(1, 2);
    lab.configure_bgp(1, "neighbor 10.0.12.2 password apple");
    lab.configure_bgp(2, "neighbor 10.0.12.1 password pear");
    const auto why = lab.why({"type: bgp_session, node: r1, neighbor: 10.0.12.2"});
    EXPECT_CONTAINS(why.text(), "password of the session between r1 and r2 differs");
    BOOST_TEST(why.cause.node == "");
    BOOST_TEST((!contains(why.text(), "apple") && !contains(why.text(), "pear")));
}

BOOST_AUTO_TEST_CASE(a_leak_blames_the_one_filter_on_its_way_and_nobody_if_there_are_two) {
    const std::string absent = wants_site + ", present: false";
    test::Sketch lab(3);
    lab.announce(site, 3, false);
    lab.configure(2, "ip prefix-list WIDE permit 172.16.0.0/12 le 24");
    lab.configure_bgp(2, "neighbor 10.0.12.1 prefix-list WIDE in");
    BOOST_TEST(lab.culprit({absent}) == "r2: ip prefix-list WIDE permit 172.16.0.0/12 le 24");
    EXPECT_CONTAINS(lab.why({absent}).text(),
                    "r1 originates 172.16.1.0/24 by 'network 172.16.1.0/24' (r1.conf:");

    lab.configure(3, "ip prefix-list BROAD permit 172.0.0.0/8 le 24");
    lab.configure_bgp(3, "neighbor 10.0.23.2 prefix-list BROAD in");
    BOOST_TEST(lab.culprit({absent}) == "");
    // Unless a check shows that it is unwelcome sooner.
    EXPECT_CONTAINS(lab.culprit({absent, "type: route, node: r2, present: false, prefix: " + site}), "r2: ");
}

BOOST_AUTO_TEST_CASE(nothing_is_concluded_from_a_router_that_cannot_be_read) {
    test::Sketch lab(3);
    lab.make_unreadable(1);
    const auto why = lab.why({wants_site});
    BOOST_TEST(!why.cause.is_established());
    EXPECT_CONTAINS(why.text(), "r1 cannot");
}

BOOST_AUTO_TEST_CASE(the_odd_end_is_the_one_unlike_the_rest) {
    const auto odd = [](const std::vector<explain::Choice>& rest) {
        const explain::Choice a{"a", "1500"}, b{"b", "9000"};
        const auto* found = explain::odd_one_out(a, b, rest);
        return found ? found->node : "";
    };
    BOOST_TEST(odd({{"c", "9000"}}) == "a");
    BOOST_TEST(odd({{"c", "9000"}, {"a", "1500"}}) == "a"); // A router cannot vouch for itself.
    BOOST_TEST(odd({{"c", "9000"}, {"d", "1500"}}) == "");
    BOOST_TEST(odd({{"c", "9000"}, {"a", "1500"}, {"b", "1500"}}) == "b");
    BOOST_TEST(odd({}) == "");
}

BOOST_AUTO_TEST_SUITE_END()
