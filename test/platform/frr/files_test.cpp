#include "netdryrun/platform/frr/files.hpp"
#include "support/expect.hpp"

using namespace netdryrun;

BOOST_AUTO_TEST_SUITE(frr_files)

BOOST_AUTO_TEST_CASE(the_daemons_file_is_read_as_the_shell_would) {
    const platform::frr::DaemonsFile daemons(
        "bgpd=yes # on\r\n#ospfd=yes\nisisd=\"no\"\nstaticd=no\nbgpd_options=\" -A ::1\"\n");
    BOOST_TEST((daemons.enabled("bgpd") && daemons.enabled("staticd")));
    BOOST_TEST((!daemons.enabled("ospfd") && !daemons.enabled("isisd")));
    BOOST_TEST(daemons.setting("bgpd_options") == " -A ::1");
}

BOOST_AUTO_TEST_SUITE_END()
