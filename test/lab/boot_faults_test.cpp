#include "netdryrun/lab/boot_faults.hpp"
#include "support/expect.hpp"

using namespace netdryrun;

BOOST_AUTO_TEST_SUITE(boot_faults)

BOOST_AUTO_TEST_CASE(frr_10_can_drop_configuration_without_naming_a_line) {
    const auto faults_in = [](std::string_view log) {
        std::vector<lab::BootFault> faults;
        lab::note_rejected_lines({.name = "r1"}, "/etc/frr/frr.conf", log, faults);
        return faults.size();
    };
    BOOST_TEST(faults_in("% Configuration failed.\n\ninvalid address 127.0.0.0/0\n[40|mgmtd] done\n") == 1U);
    BOOST_TEST(faults_in("vtysh: error reading from mgmtd: Connection reset by peer (104)Warning: closing "
                         "connection to mgmtd because of an I/O error!\n[40|mgmtd] done\n") == 1U);
    BOOST_TEST(
        faults_in("WATCHFRR: mgmtd state -> down : initial connection attempt failed\n[40|mgmtd] done\n") ==
        0U);
}

BOOST_AUTO_TEST_SUITE_END()
