#include "support/expect.hpp"
#include "support/fake_lab.hpp"

using namespace netdryrun;
using namespace netdryrun::test;

BOOST_FIXTURE_TEST_SUITE(timing, Simulation)

BOOST_AUTO_TEST_CASE(a_healthy_lab_takes_the_floor_of_23_seconds) {
    const auto report = run({guard_check, session_check});
    BOOST_TEST(status_of(report) == "passed");
    BOOST_TEST(report.duration.count() == 23);
    BOOST_TEST(report.checks[0].type == "route"); // File order, although it ran last.
    BOOST_TEST(report.checks[0].offset.count() == 13);
    BOOST_TEST(times_of(report.checks[0]) == "0 3 6 9 10");
    BOOST_TEST(times_of(report.checks[1]) == "0 3 13 23"); // Again at rest, and at the end.
    BOOST_TEST(destroyed);
}

BOOST_AUTO_TEST_CASE(positive_checks_alone_are_confirmed_at_rest) {
    network.has_route = [](double t) { return t > 7; };
    const auto report = run({route_check});
    BOOST_TEST(times_of(report.checks[0]) == "0 3 6 9 12 22");
    BOOST_TEST(report.duration.count() == 22);
}

BOOST_AUTO_TEST_CASE(a_check_that_never_passes_ends_at_its_timeout) {
    network.has_route = [](double) { return false; };
    const auto check = run({route_check + ", timeout: 300"}).checks[0];
    BOOST_TEST(check.detail == "not in the routing table");
    BOOST_TEST(check.attempts == 101U);
    BOOST_TEST(check.history.size() == 50U);
    BOOST_TEST(check.history.back().time.count() == 300);
}

BOOST_AUTO_TEST_CASE(one_last_lucky_sample_is_not_stable) {
    network.has_route = [](double t) { return t >= 9; };
    const auto check = run({route_check + ", timeout: 10"}).checks[0];
    BOOST_TEST(!check.passed);
    BOOST_TEST(check.detail.starts_with("not stable"));
}

BOOST_AUTO_TEST_CASE(passing_now_and_then_is_flapping) {
    network.has_route = [](double t) { return static_cast<int>(t) % 6 == 0; };
    BOOST_TEST(run({route_check + ", timeout: 9"}).checks[0].detail ==
               "flapping: 2 of 4 samples passed; last: not in the routing table");
}

BOOST_AUTO_TEST_CASE(without_positive_checks_settle_is_at_least_30_seconds) {
    options.timers.settle = Seconds(1);
    BOOST_TEST(run({guard_check}).checks[0].offset.count() == 33);
}

BOOST_AUTO_TEST_CASE(settle_follows_the_slowest_positive_check_even_if_it_fails) {
    network.has_route = [](double) { return false; };
    const auto report = run({session_check, route_check + ", timeout: 21", guard_check + ", hold: 4"});
    BOOST_TEST(report.checks[2].offset.count() == 31);
    BOOST_TEST(times_of(report.checks[2]) == "0 3 4");
}

BOOST_AUTO_TEST_CASE(a_violation_in_the_window_fails_at_once) {
    network.leaks = [](double t) { return t >= 18 && t < 20; };
    const auto check = run({session_check, guard_check}).checks[1];
    BOOST_TEST(check.detail == "unexpectedly present via bgp");
    BOOST_TEST(times_of(check) == "0 3 6");
}

BOOST_AUTO_TEST_CASE(the_window_is_sampled_at_its_very_end) {
    network.leaks = [](double t) { return t >= 23; };
    BOOST_TEST(status_of(run({session_check, guard_check})) == "failed");
}

BOOST_AUTO_TEST_CASE(an_unready_sample_in_the_window_fails_at_once) {
    network.answers = [](double t) { return t != 16; };
    const auto report = run({session_check, guard_check});
    BOOST_TEST(status_of(report) == "failed");
    BOOST_TEST(times_of(report.checks[1]) == "0 3");
    BOOST_TEST(report.checks[1].history.back().unready);
}

BOOST_AUTO_TEST_CASE(a_count_waits_to_enter_its_range_and_then_holds) {
    network.accepted = [](double t) { return t < 18 ? 0 : 3; };
    const auto check = run({session_check, count_check}).checks[1];
    BOOST_TEST(check.passed);
    BOOST_TEST(times_of(check) == "0 3 6 9 12 15 16 29");
}

BOOST_AUTO_TEST_CASE(a_count_that_leaves_its_range_gets_no_second_chance) {
    network.accepted = [](double t) { return t == 16 ? 9 : 3; };
    BOOST_TEST(run({session_check, count_check}).checks[1].detail ==
               "9 prefixes accepted, expected >= 1 and <= 5");
}

BOOST_AUTO_TEST_CASE(a_count_that_never_enters_its_range_ends_at_its_timeout) {
    network.accepted = [](double) { return 9; };
    BOOST_TEST(times_of(run({session_check, count_check + ", timeout: 7"}).checks[1]) == "0 3 6");
}

BOOST_AUTO_TEST_CASE(checks_due_together_share_a_process_and_identical_commands) {
    const auto report = run({session_check, session_check, route_check});
    const auto second_round = std::ranges::count_if(calls, [](const Call& call) {
        return call.node == "r1" && call.time == 3 && call.commands[0].starts_with("toy");
    });
    BOOST_TEST(second_round == 1);
    BOOST_TEST((report.checks[0].evidence == report.checks[1].evidence));
    BOOST_TEST_REQUIRE(report.checks[2].evidence.size() == 1U);
    BOOST_TEST(report.checks[2].evidence[0]->command == "toy 'route 10.1.0.0/24'");
}

BOOST_AUTO_TEST_CASE(a_slow_node_stays_on_the_grid_and_delays_no_other) {
    latency = [](const std::string& node, double) { return node == "r1" ? 4 : 0; };
    const auto report = run({session_check, "type: bgp_session, node: r2, neighbor: 10.0.0.1"});
    BOOST_TEST(times_of(report.checks[0]) == "4 10 30");
    BOOST_TEST(times_of(report.checks[1]) == "0 3 26");
}

BOOST_AUTO_TEST_CASE(a_late_answer_costs_neither_the_streak_nor_the_window) {
    latency = [](const std::string&, double) { return 8; };
    const auto report = run({session_check + ", timeout: 5", guard_check});
    BOOST_TEST(status_of(report) == "passed");
    const auto& window = report.checks[1].history;
    BOOST_TEST((window.back().time - window.front().time).count() >= 10);
}

BOOST_AUTO_TEST_SUITE_END()
