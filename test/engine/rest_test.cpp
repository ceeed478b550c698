#include "support/expect.hpp"
#include "support/fake_lab.hpp"

using namespace netdryrun;
using namespace netdryrun::test;

BOOST_FIXTURE_TEST_SUITE(quiet, Simulation)

BOOST_AUTO_TEST_CASE(settle_waits_for_a_session_that_no_check_names) {
    network.session_up = network.leaks = [](double t) { return t >= 40; };
    const auto report = run({route_check, guard_check});
    BOOST_TEST(status_of(report) == "failed");
    BOOST_TEST(report.checks[1].offset.count() == 55);
}

BOOST_AUTO_TEST_CASE(settle_waits_for_end_of_rib) {
    network.end_of_rib = [](double t) { return t >= 20; };
    BOOST_TEST(run({route_check, guard_check}).checks[1].offset.count() == 31);
}

BOOST_AUTO_TEST_CASE(settle_starts_again_when_a_count_moves) {
    network.accepted = [](double t) { return t < 11 ? 1 : 2; };
    BOOST_TEST(run({route_check, guard_check}).checks[1].offset.count() == 25);
}

BOOST_AUTO_TEST_CASE(a_lab_that_stays_restless_is_judged_with_a_warning) {
    network.session_up = [](double) { return false; };
    const auto report = run({route_check, guard_check}, "timeout: 30");
    BOOST_TEST(status_of(report) == "passed");
    BOOST_TEST(report.checks[1].offset.count() == 40);
    EXPECT_CONTAINS(report.warnings.at(0).text, "r1 to 10.0.0.2 is active");
}

BOOST_AUTO_TEST_CASE(neither_end_of_a_shut_down_session_is_awaited) {
    network.session_up = [](double) { return false; };
    network.amend = [](const std::string& node, double, net::NodeState& state) {
        state.sessions[0].shut_down = node == "r2";
    };
    BOOST_TEST(run({route_check, guard_check}).duration.count() == 23);
}

BOOST_AUTO_TEST_CASE(neither_end_of_a_session_expected_down_is_awaited) {
    network.session_up = [](double) { return false; };
    BOOST_TEST(run({route_check, session_check + ", state: down"}).duration.count() == 23);
}

BOOST_AUTO_TEST_CASE(a_run_that_has_failed_does_not_wait_for_quiet) {
    network.session_up = [](double) { return false; };
    BOOST_TEST(run({session_check + ", timeout: 6", guard_check}).checks[1].offset.count() == 16);
}

BOOST_AUTO_TEST_CASE(a_long_advertisement_interval_stretches_the_wait) {
    network.advertisement_interval = 60;
    const auto report = run({session_check, guard_check});
    BOOST_TEST(report.checks[1].offset.count() == 63);
    BOOST_TEST(report.warnings.at(0).code == "wait_stretched");
}

BOOST_AUTO_TEST_CASE(so_does_one_that_outlasts_only_a_checks_own_window) {
    network.advertisement_interval = 9;
    options.timers.settle = Seconds(5);
    options.timers.hold = Seconds(60);
    BOOST_TEST(run({session_check, guard_check + ", hold: 1"}).checks[1].offset.count() == 12);
}

BOOST_AUTO_TEST_CASE(a_short_advertisement_interval_does_not) {
    network.advertisement_interval = 5;
    const auto report = run({session_check, guard_check});
    BOOST_TEST(report.duration.count() == 23);
    BOOST_TEST(report.warnings.empty());
}

BOOST_AUTO_TEST_SUITE_END()
