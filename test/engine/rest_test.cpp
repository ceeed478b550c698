#include "support/expect.hpp"
#include "support/fake_lab.hpp"

using namespace netdryrun;
using namespace netdryrun::test;

BOOST_FIXTURE_TEST_SUITE(rest, Simulation)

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

BOOST_AUTO_TEST_CASE(a_run_that_has_failed_does_not_wait_for_rest) {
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

namespace {

// Makes r2 report `item` until `end`.
auto underway_until(double end, net::Underway item) {
    return [=](const std::string& node, double time, net::NodeState& state) {
        if (node == "r2" && time < end)
            state.underway.push_back(item);
    };
}

} // namespace

BOOST_AUTO_TEST_CASE(settle_starts_again_when_a_route_table_moves) {
    network.amend = [](const std::string& node, double t, net::NodeState& state) {
        state.table_version = node == "r2" && t >= 11 ? "later" : "earlier";
    };
    BOOST_TEST(run({route_check, guard_check}).checks[1].offset.count() == 25);
}

BOOST_AUTO_TEST_CASE(a_timer_that_holds_updates_back_is_awaited_past_the_timeout) {
    network.amend = underway_until(40, {"update-delay runs", Seconds(40)});
    network.leaks = [](double t) { return t >= 40; };
    BOOST_TEST(status_of(run({route_check, guard_check}, "timeout: 9")) == "failed");
}

BOOST_AUTO_TEST_CASE(what_may_never_happen_is_awaited_only_for_its_timer) {
    network.amend = underway_until(1e9, {"bfd is down", Seconds(8), true});
    const auto report = run({route_check, guard_check});
    BOOST_TEST(report.checks[1].offset.count() == 19);
    BOOST_TEST(report.warnings.empty());
}

BOOST_AUTO_TEST_CASE(an_adjacency_that_should_form_is_awaited) {
    network.amend = [](const std::string&, double t, net::NodeState& state) {
        state.igp.interfaces = {{"ospf", "eth1", Seconds(40)}};
        if (t >= 30)
            state.igp.adjacencies = {{"ospf", "eth1", "neighbor"}};
    };
    BOOST_TEST(run({route_check, guard_check}).checks[1].offset.count() == 43);
}

BOOST_AUTO_TEST_CASE(an_igp_interface_with_nobody_to_hear_it_is_not) {
    network.amend = [](const std::string& node, double, net::NodeState& state) {
        state.igp.interfaces = {{node == "r1" ? "ospf" : "isis", "eth1", Seconds(40)}};
    };
    BOOST_TEST(run({route_check, guard_check}).duration.count() == 23);
}

BOOST_AUTO_TEST_CASE(a_session_with_nothing_at_its_far_end_is_named_and_not_awaited) {
    network.session_up = [](double) { return false; };
    network.amend = [](const std::string& node, double, net::NodeState& state) {
        if (node == "r2")
            state.sessions.clear();
    };
    const auto report = run({route_check, guard_check});
    BOOST_TEST(report.duration.count() == 23);
    BOOST_TEST_REQUIRE(report.warnings.size() == 1U);
    BOOST_TEST(report.warnings[0].text ==
               "not awaited, as it cannot come up: BGP from r1 to 10.0.0.2 (r2 has no session back)");
}

BOOST_AUTO_TEST_CASE(nor_is_the_far_end_of_one_that_was_refused) {
    network.session_up = [](double) { return false; };
    network.amend = [](const std::string& node, double, net::NodeState& state) {
        state.sessions[0].refused = node == "r2";
    };
    const auto report = run({route_check, guard_check});
    BOOST_TEST(report.duration.count() == 23);
    BOOST_TEST(report.warnings.at(0).code == "not_quiet");
}

BOOST_AUTO_TEST_CASE(a_router_that_cannot_be_read_turns_a_pass_into_an_error) {
    for (const double from : {0.0, 22.0}) {
        for (const bool leaks : {false, true}) {
            Simulation trial;
            trial.network.r2_answers = [=](double t) { return t < from; };
            trial.network.leaks = [=](double) { return leaks; };
            const auto report = trial.run({route_check, guard_check}, "timeout: 30");
            BOOST_TEST(status_of(report) == (leaks ? "failed" : "error"));
            BOOST_TEST(report.error.starts_with("r2 cannot be read") == !leaks);
        }
    }
}

BOOST_AUTO_TEST_CASE(one_that_comes_back_is_awaited) {
    network.r2_answers = [](double t) { return t < 5 || t > 30; };
    const auto report = run({route_check, guard_check});
    BOOST_TEST(status_of(report) == "passed");
    BOOST_TEST(report.checks[1].offset.count() == 43);
}

BOOST_AUTO_TEST_SUITE_END()
