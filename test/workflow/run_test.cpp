#include "netdryrun/workflow/with_lab.hpp"
#include "support/expect.hpp"
#include "support/fake_lab.hpp"

#include <random>

using namespace netdryrun;
using namespace netdryrun::test;

BOOST_FIXTURE_TEST_SUITE(runs, Simulation)

BOOST_AUTO_TEST_CASE(nothing_but_unready_samples_is_inconclusive) {
    network.answers = [](double) { return false; };
    const auto report = run({session_check, guard_check}, "timeout: 6");
    BOOST_TEST(status_of(report) == "inconclusive");
    EXPECT_CONTAINS(report.inconclusive_reason, "bgpd is not running");
}

BOOST_AUTO_TEST_CASE(one_usable_sample_makes_it_a_failure) {
    network.answers = [](double t) { return t == 0; };
    network.session_up = [](double) { return false; };
    BOOST_TEST(status_of(run({session_check}, "timeout: 300")) == "failed");
}

BOOST_AUTO_TEST_CASE(a_daemon_that_restarts_is_an_error) {
    network.bgpd_pid = [](double t) { return t < 5 ? 20 : 21; };
    const auto report = run({session_check, guard_check});
    BOOST_TEST(status_of(report) == "error");
    EXPECT_CONTAINS(report.error, "bgpd on r1 restarted");
}

BOOST_AUTO_TEST_CASE(a_boot_fault_ends_the_run_before_any_waiting) {
    boot.faults.push_back({"r1", "a bad line", ""});
    const auto report = run({session_check});
    EXPECT_CONTAINS(report.error, "--allow-boot-errors");
    BOOST_TEST(report.duration.count() == 0);
    BOOST_TEST(!report.checks.at(0).passed);
    BOOST_TEST(destroyed);
}

BOOST_AUTO_TEST_CASE(an_interrupt_destroys_even_a_lab_that_was_to_be_kept) {
    interrupt_at = 14;
    options.keep = engine::Keep::always;
    const auto report = run({session_check, guard_check});
    BOOST_TEST(report.error == engine::interrupted);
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

namespace {

void spoil(platform::Reply& reply, std::mt19937& random) {
    const auto cut = [&] { reply.output.resize(random() % (trim(reply.output).size() / 2 + 1)); };
    switch (random() % 5) {
    case 0:
        reply.failure = "gave no whole answer";
        break; // Its output may even look right.
    case 1:
        reply.status = 137, reply.output.clear();
        break;
    case 2:
        cut();
        break;
    case 3:
        reply.output = "\xff\xfe\x1b[2J";
        break;
    default:
        reply.output = "% Unknown command\n";
    }
}

} // namespace

// Every command of a run is spoiled in turn. A network that must fail never passes, and in a healthy one no
// passing sample rests on the spoiled reply.
BOOST_AUTO_TEST_CASE(no_failed_command_leads_to_a_pass) {
    const Strings checks{session_check,
                         route_check,
                         guard_check,
                         count_check,
                         "type: ping, node: r1, target: 10.9.9.9, expect: failure",
                         "type: bgp_route, node: r2, prefix: 10.8.0.0/16, present: false"};
    std::mt19937 random(20240229); // NOLINT(cert-msc32-c,cert-msc51-cpp): seeded, to be repeatable.
    BOOST_TEST_REQUIRE(status_of(run(checks)) == "passed");
    for (std::size_t victim = 0; victim < commands_run; ++victim) {
        for (const bool is_leaking : {false, true}) {
            Simulation trial;
            trial.network.leaks = [=](double) { return is_leaking; };
            platform::Reply spoiled;
            trial.tamper = [&](std::size_t number, platform::Reply& reply) {
                if (number != victim)
                    return;
                spoil(reply, random);
                spoiled = reply;
            };
            const auto report = trial.run(checks);
            BOOST_TEST_CONTEXT(spoiled.command << " at " << spoiled.taken.count()) {
                if (is_leaking || contains(spoiled.command, "/stat"))
                    BOOST_TEST(status_of(report) != "passed");
                for (const auto& check : report.checks) {
                    const auto is_spoiled = [&](const auto& reply) {
                        return reply->command == spoiled.command;
                    };
                    const bool is_own = (check.node == "r2") == contains(spoiled.command, "10.8.0.0") &&
                                        std::ranges::any_of(check.evidence, is_spoiled);
                    for (const auto& sample : check.history)
                        if (is_own && check.offset + sample.time == spoiled.taken)
                            BOOST_TEST(sample.unready);
                }
            }
        }
    }
}

BOOST_AUTO_TEST_SUITE_END()
