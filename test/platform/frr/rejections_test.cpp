#include "netdryrun/platform/frr/rejections.hpp"
#include "support/expect.hpp"

using namespace netdryrun;

BOOST_AUTO_TEST_SUITE(boot_errors)

BOOST_AUTO_TEST_CASE(frr_10_can_drop_configuration_without_naming_a_line) {
    const auto errors_in = [](std::string_view log) {
        platform::BootErrors errors;
        platform::frr::note_rejected_lines({.name = "r1"}, "/etc/frr/frr.conf", log, errors);
        return errors.size();
    };
    BOOST_TEST(errors_in("% Configuration failed.\n\ninvalid address 127.0.0.0/0\n[40|mgmtd] done\n") == 1U);
    BOOST_TEST(errors_in("vtysh: error reading from mgmtd: Connection reset by peer (104)Warning: closing "
                         "connection to mgmtd because of an I/O error!\n[40|mgmtd] done\n") == 1U);
    BOOST_TEST(
        errors_in("WATCHFRR: mgmtd state -> down : initial connection attempt failed\n[40|mgmtd] done\n") ==
        0U);
}

BOOST_AUTO_TEST_CASE(a_line_of_a_start_script_is_no_line_of_the_configuration) {
    platform::BootErrors errors;
    platform::frr::note_rejected_lines(
        {.name = "r1"}, "frr.conf",
        "/usr/lib/frr/frrcommon.sh: line 211: kill: `': not a pid or valid job spec\r\n"
        "line 3: % Unknown command[4]: bogus\r\n",
        errors);
    BOOST_TEST_REQUIRE(errors.size() == 1U);
    BOOST_TEST(errors[0].str() == "frr.conf:3: FRR rejected 'bogus' (unknown command)");
}

BOOST_AUTO_TEST_CASE(a_line_of_zebras_is_skipped_only_if_mgmtd_skips_it_too) {
    constexpr std::string_view mgmtd = "mgmtd: reading config file: /etc/frr//zebra.conf\n"
                                       "mgmtd: reading config file: /etc/frr//staticd.conf\n"
                                       "x: failed to edit candidate configuration: bad label\n"
                                       "No such command on config line 2:  bogus\n"
                                       "No such command on config line 3: ip forwarding\n"
                                       "No such command on config line 1: router ospf\n";
    const auto errors_in = [&](const std::string& path, std::string_view text, std::string_view own_log) {
        platform::BootErrors errors;
        platform::frr::note_rejected_lines({.name = "r1"}, path,
                                           platform::frr::joint_log(path, text, own_log, mgmtd), errors);
        std::string texts;
        for (const auto& error : errors)
            texts += error.str() + ";";
        return texts;
    };
    BOOST_TEST(platform::frr::is_read_by_mgmtd("/etc/frr/zebra.conf", mgmtd));
    BOOST_TEST(!platform::frr::is_read_by_mgmtd("/etc/frr/bgpd.conf", mgmtd));
    BOOST_TEST(errors_in("zebra.conf", "interface lo\n bogus\nip forwarding\n",
                         "No such command on config line 1: interface lo\n"
                         "No such command on config line 2:  bogus\n") ==
               "zebra.conf:2: FRR rejected 'bogus' (unknown command);");
    BOOST_TEST(errors_in("staticd.conf", "router ospf\n", "") ==
               "staticd.conf:1: FRR rejected 'router ospf' (unknown command);");
    BOOST_TEST(contains(errors_in("staticd.conf", "!\n", ""), "bad label"));
    BOOST_TEST(contains(errors_in("zebra.conf", "!\n", "Failed to validate configs, err: 'bad address'\n"),
                        "bad address"));
}

BOOST_AUTO_TEST_SUITE_END()
