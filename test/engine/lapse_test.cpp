// A pass describes the lab as the run left it.
#include "support/expect.hpp"
#include "support/fake_lab.hpp"

using namespace netdryrun;
using namespace netdryrun::test;

BOOST_FIXTURE_TEST_SUITE(lapses, Simulation)

BOOST_AUTO_TEST_CASE(a_check_that_is_false_at_rest_has_failed_and_says_since_when) {
    network.has_route = [](double t) { return t < 8; };
    const auto report = run({route_check, guard_check});
    BOOST_TEST(status_of(report) == "failed");
    BOOST_TEST(report.checks[0].detail ==
               "stopped being true between 3.0 s and 9.0 s into the run: not in the routing table");
}

BOOST_AUTO_TEST_CASE(so_has_one_that_is_false_when_the_last_window_ends) {
    network.has_route = [](double t) { return t < 23; };
    EXPECT_CONTAINS(run({route_check, guard_check}).checks[0].detail, "between 13.0 s and 23.0 s");
}

BOOST_AUTO_TEST_CASE(so_has_a_guard_whose_own_window_was_shorter) {
    network.leaks = [](double t) { return t >= 20; };
    const auto report = run({session_check, guard_check + ", hold: 1", count_check});
    BOOST_TEST((!report.checks[1].passed && report.checks[2].passed));
}

BOOST_AUTO_TEST_CASE(a_gap_while_the_lab_converges_is_no_failure) {
    network.has_route = [](double t) { return t < 5 || t > 10; };
    BOOST_TEST(status_of(run({route_check, guard_check})) == "passed");
}

BOOST_AUTO_TEST_CASE(unless_the_check_is_to_hold) {
    network.has_route = [](double t) { return t < 20 || t > 22; };
    EXPECT_CONTAINS(run({route_check + ", hold: 30"}).checks[0].detail,
                    "stopped being true between 18.0 s and 21.0 s");
}

BOOST_AUTO_TEST_CASE(a_positive_check_holds_from_the_end_of_its_streak) {
    BOOST_TEST(times_of(run({route_check + ", hold: 11"}).checks[0]) == "0 3 6 9 12 14");
}

BOOST_AUTO_TEST_CASE(a_check_that_cannot_be_confirmed_has_not_passed) {
    network.answers = [](double t) { return t < 12.5; };
    const auto report = run({route_check}, "timeout: 20");
    BOOST_TEST(status_of(report) == "failed");
    EXPECT_CONTAINS(report.checks[0].detail, "could no longer be read");
}

BOOST_AUTO_TEST_CASE(a_soak_ends_with_a_sample_of_every_check) {
    options.soak = Seconds(200);
    const auto report = run({session_check, guard_check});
    BOOST_TEST(status_of(report) == "passed");
    BOOST_TEST(report.duration.count() == 223);
    BOOST_TEST(times_of(report.checks[0]) == "0 3 13 223");
    BOOST_TEST(times_of(report.checks[1]) == "0 3 6 9 10 210");
}

BOOST_AUTO_TEST_CASE(a_leak_that_comes_and_goes_within_it_fails_and_says_when) {
    options.soak = Seconds(200);
    network.leaks = [](double t) { return t >= 100 && t < 110; };
    const auto report = run({session_check, guard_check});
    BOOST_TEST(report.checks[0].passed);
    EXPECT_CONTAINS(report.checks[1].detail, "and 101.0 s into the run: unexpectedly present via bgp");
}

BOOST_AUTO_TEST_CASE(a_change_at_its_very_end_is_followed_to_rest) {
    options.soak = Seconds(200);
    network.accepted = [](double t) { return t < 222 ? 2 : 3; };
    network.leaks = [](double t) { return t >= 230; };
    BOOST_TEST(status_of(run({session_check, guard_check})) == "failed");
}

BOOST_AUTO_TEST_SUITE_END()
