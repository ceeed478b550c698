// What real FRR says is tested in test/live. These are the answers that it cannot be made to give on demand.
#include "support/expect.hpp"
#include "support/verdict.hpp"

using namespace netdryrun;
using test::prints;

BOOST_AUTO_TEST_SUITE(frr_driver)

BOOST_AUTO_TEST_CASE(output_that_is_not_understood_is_never_absence) {
    for (const auto* output : {"", "{\"0.0.0.0/0\": [", "% Unknown command", "[]", "{\"warning\": \"busy\"}",
                               "{\"0.0.0.0/0\": 3}", "{\"0.0.0.0/0\": [{}]}", "{\"x\": \"\xff\"}", "{}\n{}"})
        for (const auto* check : {"type: route, node: r1, prefix: 0.0.0.0/0, present: false",
                                  "type: bgp_route, node: r1, prefix: 0.0.0.0/0, present: false",
                                  "type: bgp_prefixes, node: r1, neighbor: 10.0.0.2, max: 1"})
            EXPECT_CONTAINS(test::sample(check, test::scripted({{"vtysh", prints(output)}})), "unready: ");
}

BOOST_AUTO_TEST_CASE(a_withdrawn_path_is_not_present) {
    const auto device =
        test::scripted({{"ip route", prints("{}")},
                        {"route show", prints("")},
                        {"bgp", prints(R"({"prefix": "0.0.0.0/0", "paths": [{"removed": true}]})")}});
    BOOST_TEST(test::sample("type: route, node: r1, prefix: 0.0.0.0/0, present: false", device) ==
               "pass: absent");
}

BOOST_AUTO_TEST_CASE(a_dead_bgpd_is_not_an_empty_table) {
    const auto with_daemons = [](const char* text) {
        return test::sample("type: route, node: r1, prefix: 0.0.0.0/0, present: false",
                            test::scripted({{"ip route", prints("{}")},
                                            {"route show", prints("")},
                                            {"bgp", prints("bgpd is not running\n")},
                                            {"cat", prints(text)}}));
    };
    BOOST_TEST(with_daemons("bgpd=yes\n") == "unready: bgpd is not running");
    BOOST_TEST(with_daemons("bgpd=no\n") == "pass: absent");
}

BOOST_AUTO_TEST_CASE(a_vrf_name_that_abbreviates_all_is_not_asked_for) {
    EXPECT_CONTAINS(test::sample("type: route, node: r1, prefix: ::/0, vrf: a, present: false",
                                 test::scripted({{"", prints("{}")}})),
                    "short for 'all'");
}

BOOST_AUTO_TEST_SUITE_END()
