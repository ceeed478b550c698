#include "netdryrun/platform/frr/watchfrr.hpp"
#include "support/expect.hpp"

using namespace netdryrun;

BOOST_AUTO_TEST_SUITE(watchfrr)

namespace {

std::string job(std::string_view daemon) {
    return fmt::format("Forked background command [pid 9]: /usr/lib/frr/watchfrr.sh restart {}\r\n", daemon);
}

std::string undisturbed(const std::string& log) {
    return std::string(platform::frr::watchfrr::log_before_interference(log).value_or("all of it"));
}

} // namespace

BOOST_AUTO_TEST_CASE(a_second_job_or_a_killed_one_disturbs_the_start) {
    const auto start = job("all") + "zebra state -> up : connect succeeded\r\n";
    BOOST_TEST(undisturbed(start) == "all of it");
    BOOST_TEST(undisturbed(start + job("bgpd") + "Failed to start bgpd!\r\n") == start);
    BOOST_TEST(undisturbed(start + "restart all child process 9 still running after 20 seconds, sending "
                                   "signal 15\r\n") == start);
}

BOOST_AUTO_TEST_CASE(a_daemon_that_cannot_start_is_tried_again_without_harm) {
    const auto start = job("all") + "Failed to start ldpd!\r\n" + job("ldpd");
    BOOST_TEST(undisturbed(start) == "all of it");
    BOOST_TEST(undisturbed(start + job("bgpd")) == start);
}

BOOST_AUTO_TEST_CASE(a_watchfrr_in_the_background_shows_by_a_daemon_that_runs_twice) {
    const std::string twice = "MGMTD: Could not lock pid_file /run/frr/mgmtd.pid\n";
    BOOST_TEST(undisturbed("Starting watchfrr\n" + twice) == "Starting watchfrr\n");
    BOOST_TEST(undisturbed(twice) == "all of it");
    BOOST_TEST(undisturbed("WATCHFRR: Could not lock pid_file /run/frr/watchfrr.pid\n") == "all of it");
    BOOST_TEST(!platform::frr::watchfrr::can_start_again({.name = "r1"}, twice));
    BOOST_TEST(platform::frr::watchfrr::can_start_again({.name = "r1"}, job("all") + twice));
}

BOOST_AUTO_TEST_SUITE_END()
