#include "netdryrun/workflow/with_lab.hpp"
#include "support/expect.hpp"
#include "support/fake_lab.hpp"

using namespace netdryrun;
using namespace netdryrun::test;

BOOST_FIXTURE_TEST_SUITE(runs, Simulation)

BOOST_AUTO_TEST_CASE(nothing_but_unready_samples_is_inconclusive) {
    network.answers = [](double) { return false; };
    const auto report = run({session_check, guard_check}, "timeout: 6");
    BOOST_TEST(status_of(report) == "inconclusive");
    EXPECT_CONTAINS(report.inconclusive_reason, "toyd is not running");
}

BOOST_AUTO_TEST_CASE(one_usable_sample_makes_it_a_failure) {
    network.answers = [](double t) { return t == 0; };
    network.session_up = [](double) { return false; };
    BOOST_TEST(status_of(run({session_check}, "timeout: 300")) == "failed");
}

BOOST_AUTO_TEST_CASE(a_daemon_that_restarts_is_an_error) {
    network.daemon_pid = [](double t) { return t < 5 ? 20 : 21; };
    const auto report = run({session_check, guard_check});
    BOOST_TEST(status_of(report) == "error");
    EXPECT_CONTAINS(report.error, "toyd on r1 restarted");
}

BOOST_AUTO_TEST_CASE(one_that_dies_ends_the_run_at_once) {
    network.daemon_pid = [](double t) { return t < 5 ? 20 : 21; };
    network.answers = [](double t) { return t < 5; };
    network.has_route = [](double) { return false; };
    const auto report = run({route_check, guard_check});
    EXPECT_CONTAINS(report.error, "toyd on r1 restarted");
    BOOST_TEST(report.duration.count() == 6);
}

BOOST_AUTO_TEST_CASE(a_boot_fault_ends_the_run_before_any_waiting) {
    boot.errors.push_back({"r1", "r1.conf", 7, "a bad line"});
    const auto report = run({session_check});
    EXPECT_CONTAINS(report.error, "--allow-boot-errors");
    BOOST_TEST(report.boot_errors.at(0).str() == "r1.conf:7: a bad line");
    BOOST_TEST(report.duration.count() == 0);
    BOOST_TEST(!report.checks.at(0).passed);
    BOOST_TEST(destroyed);
}

BOOST_AUTO_TEST_CASE(an_interrupt_destroys_even_a_lab_that_was_to_be_kept) {
    interrupt_at = 14;
    options.keep = workflow::Keep::always;
    const auto report = run({session_check, guard_check});
    BOOST_TEST(report.error == workflow::interrupted);
    BOOST_TEST(report.duration.count() == 14);
    BOOST_TEST((destroyed && !kept && !report.checks[1].passed));
}

BOOST_AUTO_TEST_CASE(fail_fast_reports_the_rest_as_not_passed) {
    options.fail_fast = true;
    network.has_route = [](double) { return false; };
    const auto report = run({route_check + ", timeout: 6", route_check, guard_check});
    BOOST_TEST(status_of(report) == "failed");
    BOOST_TEST(report.duration.count() == 6);
    BOOST_TEST(report.checks[1].detail == "not finished: the run ended at its first failure");
    BOOST_TEST(report.checks[2].detail == "not run: the run ended at its first failure");
}

BOOST_AUTO_TEST_SUITE_END()
