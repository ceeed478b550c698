// The logs are what FRR 8.4.4 and 10.3 printed for these files.
#include "netdryrun/platform/frr/exec_lines.hpp"
#include "netdryrun/platform/frr/rejections.hpp"
#include "netdryrun/platform/frr/version.hpp"
#include "netdryrun/topology/expand.hpp"
#include "support/expect.hpp"

using namespace netdryrun;

namespace {

namespace frr = platform::frr;

platform::BootErrors rejections(std::string_view written, std::string_view log, std::string_view running) {
    const frr::ConfigFile file{.node = "r1", .shown = "f", .statements = frr::parse_statements(written)};
    return frr::find_rejections(file, frr::read_load_log(log),
                                frr::absent_from(frr::parse_statements(running), file.statements));
}

std::string rejected(std::string_view written, std::string_view log, std::string_view running = "") {
    Strings texts;
    for (const auto& error : rejections(written, log, running))
        texts.push_back(error.str());
    return join(texts, "\n");
}

std::string exec_refused(const std::string& line, const std::string& output) {
    return frr::exec_refusal({}, {line, topology::split_command(line)}, {.output = output}).value_or("taken");
}

} // namespace

BOOST_AUTO_TEST_SUITE(frr_rejections)

BOOST_AUTO_TEST_CASE(a_healthy_start_says_much_and_shows_its_configuration_in_other_words) {
    constexpr std::string_view written = R"(frr version 7.5
router bgp 1
 timers bgp 60 180
 bgp graceful-restart
 neighbor 2001:DB8:0::1 remote-as 2
 neighbor 10.0.0.9 remote-as 9
 no nei 10.0.0.9
 network 10.1.1.1/24
router ospf
 passive-interface lo
ip prefix-list A permit 10.0.0.0/8
exit
)";
    constexpr std::string_view log =
        R"(/usr/lib/frr/frrcommon.sh: line 211: kill: `': not a pid or valid job spec
Cannot stop zebra: pid file not found
2026/12/26 19:56:00 WATCHFRR: [ZCJ3S-SPH5S] mgmtd state -> down : initial connection attempt failed
% Can't open configuration file /etc/frr/vtysh.conf due to 'No such file or directory'.
Configuration file[/etc/frr/frr.conf] processing failure: 11
[47|ospfd] sending configuration
Waiting for children to finish applying config...
% Can't enter config; running datastore locked by another session
The route-map 'later' does not exist.
Graceful restart configuration changed, reset all peers to take effect
This command is deprecated, because it is not VRF-aware.
Please, use "ip ospf passive" on an interface instead.
line 12: Warning[4]...: early exit from config file
[47|ospfd] done
)";
    constexpr std::string_view running = R"(router bgp 1
 bgp graceful-restart
 neighbor 2001:db8::1 remote-as 2
 address-family ipv4 unicast
  network 10.1.1.0/24
router ospf
ip prefix-list A seq 5 permit 10.0.0.0/8
)";
    BOOST_TEST(rejected(written, log, running) == "");
    BOOST_TEST(rejected(written, log, replace_all(running, "10.1.1.0", "10.2.2.0")) ==
               "f:8: 'network 10.1.1.1/24' did not take effect (FRR said nothing, but it is not in the "
               "running configuration)");
}

BOOST_AUTO_TEST_CASE(a_refusal_without_a_number_is_put_at_the_line_that_is_not_running) {
    constexpr std::string_view taken = "router bgp 1\n address-family l2vpn evpn\n  vni 100\n";
    const auto written =
        std::string(taken) + "   rd 1.2.3:bad\n   route-target import 1:bad\n timers bgp 60 180\n";
    BOOST_TEST(rejected(written, "% Malformed Route Distinguisher\n% Malformed Route Target list\n", taken) ==
               "f:4: FRR rejected 'rd 1.2.3:bad' (Malformed Route Distinguisher)\n"
               "f:5: FRR rejected 'route-target import 1:bad' (Malformed Route Target list)");
    BOOST_TEST(rejected(written, "Words that nobody has seen\n", taken) ==
               "f:4: FRR rejected part of the file: Words that nobody has seen (it gives no line, but is not "
               "running lines 4, 5, 6)");
    BOOST_TEST(rejected(taken, "Words that nobody has seen\n", taken) == "");
    EXPECT_CONTAINS(rejected(taken, "% An error that nobody has seen\n", taken),
                    "An error that nobody has seen");
}

BOOST_AUTO_TEST_CASE(a_line_that_runs_in_another_address_family_is_still_missed) {
    constexpr std::string_view taken =
        "router bgp 1\n address-family ipv4 unicast\n  import vrf red\n address-family ipv6 unicast\n";
    BOOST_TEST(rejected(std::string(taken) + "  import vrf red\n", "No such vrf\n", taken) ==
               "f:5: FRR rejected 'import vrf red' (No such vrf)");
}

BOOST_AUTO_TEST_CASE(a_duplicate_entry_is_missed_only_if_it_was_to_come_before_another) {
    const std::string running =
        "ip prefix-list A seq 10 permit 0.0.0.0/0 le 24\nip prefix-list A seq 20 deny 10.0.0.0/8\n";
    EXPECT_CONTAINS(rejected(running + "ip prefix-list A seq 5 deny 10.0.0.0/8\n", "", running), "f:3: ");
    for (const auto* sequence : {"15", "25"})
        BOOST_TEST(rejected(fmt::format("{}ip prefix-list A seq {} deny 10.0.0.0/8\n", running, sequence), "",
                            running) == "");
}

BOOST_AUTO_TEST_CASE(a_complaint_about_a_line_that_is_in_effect_is_no_error) {
    BOOST_TEST(rejected("ip pim rp 10.0.0.1\n", "No Path to RP address specified: 10.0.0.1\n") == "");
    BOOST_TEST(rejected("router bgp 1\n no bgp graceful-restart\n",
                        R"(% The Graceful Restart command used is not valid at this moment.
line 2: Failure to communicate[13] to bgpd, line:  no bgp graceful-restart
Configuration file[/etc/frr/frr.conf] processing failure: 13
)",
                        "router bgp 1\n") == "");
}

BOOST_AUTO_TEST_CASE(a_failed_transaction_is_one_error) {
    constexpr std::string_view reason =
        "Invalid prefix range for 10.0.0.0/16: Make sure that mask length <= ge <= le";
    const auto from_daemon = fmt::format(
        "% Configuration failed.\n\nError type: validation\nError description: {}\n"
        "The following commands were dynamically grouped into the same transaction and rejected:\n"
        "- ip prefix-list OK permit 10.1.0.0/16\n",
        reason);
    for (const auto& log :
         {from_daemon + from_daemon, fmt::format("% Configuration failed.\n\n{}\n", reason)})
        BOOST_TEST(
            rejected("ip prefix-list OK permit 10.1.0.0/16\nip prefix-list X permit 10.0.0.0/16 le 8\n",
                     log) ==
            fmt::format(
                "f:2: FRR rejected 'ip prefix-list X permit 10.0.0.0/16 le 8' ({}); 1 more line went with it",
                reason));
}

BOOST_AUTO_TEST_CASE(a_refused_block_is_one_error_that_holds_what_was_lost) {
    const std::string written =
        "rpki\n rpki polling_period 100\nexit\nroute-map A permit 10\n match rpki valid\n";
    const std::string start =
        "% [BGP] Unknown command: rpki\n\nline 1: Failure to communicate[2] to bgpd, line: rpki\n\n"
        "line 2: % Unknown command[4]:  rpki polling_period 100\n";
    const auto of_10 = start + "line 3: Warning[4]...: early exit from config file\n";
    for (const auto& log : {start + "line 4: % Unknown command[3]: route-map A permit 10\n", of_10})
        BOOST_TEST(rejected(written, log) ==
                   "f:1: FRR rejected 'rpki' (bgpd has not loaded its rpki module; add '-M rpki' to "
                   "bgpd_options in its daemons file); 3 more lines went with it");
    const auto before = rejections(written, of_10, "").at(0),
               after = rejections(written + " set metric 5\n", of_10, "").at(0);
    BOOST_TEST(before.is_covered_by(after));
    BOOST_TEST(!after.is_covered_by(before));
}

BOOST_AUTO_TEST_CASE(an_exit_too_many_is_named) {
    for (const auto* log : {"line 2: % Unknown command[3]: router ospf\n",
                            "line 1: Warning[4]...: early exit from config file\n"})
        BOOST_TEST(rejected("exit\nrouter ospf\n", log) ==
                   "f:1: FRR skipped all that follows 'exit' (outside a block, it ends the configuration); 1 "
                   "more line went with it");
}

BOOST_AUTO_TEST_CASE(a_daemon_that_dies_as_it_loads_may_say_nothing) {
    EXPECT_CONTAINS(
        rejected("", "vtysh: error reading from mgmtd: Connection reset by peer (104)Warning: closing "
                     "connection to mgmtd because of an I/O error!\n[40|mgmtd] done\n"),
        "a daemon died");
    EXPECT_CONTAINS(rejected("", "[40|mgmtd] Configuration file[/etc/frr/frr.conf] processing failure: 13\n"),
                    "FRR rejected");
}

BOOST_AUTO_TEST_CASE(a_line_of_zebras_is_skipped_only_if_mgmtd_skips_it_too) {
    const auto logged = [](const Strings& entries) {
        return "2026/12/26 19:58:19 " + join(entries, "\n2026/12/26 19:58:19 ") + "\n";
    };
    const auto mgmtd = logged(
        {"mgmtd: reading config file: /etc/frr//zebra.conf",
         "mgmtd: reading config file: /etc/frr//staticd.conf",
         "x: failed to edit candidate configuration: bad label", "No such command on config line 2:  bogus",
         "No such command on config line 3: ip forwarding", "No such command on config line 1: router ospf"});
    const auto errors_in = [&](const std::string& path, std::string_view text, const Strings& own_log) {
        return rejected(text, frr::joint_log(path, text, logged(own_log), mgmtd), text);
    };
    BOOST_TEST(frr::is_read_by_mgmtd("/etc/frr/zebra.conf", mgmtd));
    BOOST_TEST(!frr::is_read_by_mgmtd("/etc/frr/bgpd.conf", mgmtd));
    BOOST_TEST(errors_in("zebra.conf", "interface lo\n bogus\nip forwarding\n",
                         {"No such command on config line 1: interface lo",
                          "No such command on config line 2:  bogus"}) ==
               "f:2: FRR rejected 'bogus' (unknown command)");
    BOOST_TEST(errors_in("staticd.conf", "router ospf\n", {}) ==
               "f:1: FRR rejected 'router ospf' (unknown command)");
    EXPECT_CONTAINS(errors_in("staticd.conf", "!\n", {}), "bad label");
    EXPECT_CONTAINS(errors_in("zebra.conf", "!\n", {"Failed to validate configs, err: 'bad address'"}),
                    "bad address");
}

BOOST_AUTO_TEST_CASE(a_line_needs_its_own_daemon_or_that_of_its_block) {
    Strings needed;
    for (const auto& statement : frr::parse_statements(
             "interface eth1\n ip ospf area 0\n description bfd\nrouter bgp 1\n neighbor bfd peer-group\n"
             " neighbor a bfd\nip route 10.0.0.0/8 eth1\nrouter ospf6\n interface eth1 area 0\n"))
        needed.emplace_back(statement.daemon);
    BOOST_TEST(join(needed, "|") == "|ospfd||bgpd|bgpd|bfdd||ospf6d|ospf6d");
}

BOOST_AUTO_TEST_CASE(an_exec_line_that_configures_should_print_nothing) {
    const std::string no_vtysh_conf =
        "% Can't open configuration file /etc/frr/vtysh.conf due to 'No such file or directory'.\n"
        "Configuration file[/etc/frr/frr.conf] processing failure: 11\n";
    BOOST_TEST(exec_refused("vtysh -c conf -c 'router ospf'", no_vtysh_conf) == "taken");
    BOOST_TEST(exec_refused("vtysh -c conf -c 'router ospf'", no_vtysh_conf + "New words\n") == "New words");
    BOOST_TEST(exec_refused("sh -c \"vtysh -c 'conf t' -c 'router ospf'; true\"", "ospfd is not running\n") ==
               "ospfd is not running");
    BOOST_TEST(exec_refused("vtysh -c conf -c 'router bgp' -c end -c write", "% Cannot import\n[OK]\n") ==
               "Cannot import");
    BOOST_TEST(exec_refused("vtysh -c conf -c 'router bgp' -c end -c write",
                            "Building Configuration...\n[OK]\n") == "taken");
    BOOST_TEST(exec_refused("vtysh -c 'show bgp summary'", "% BGP instance not found\n") == "taken");
    BOOST_TEST(exec_refused("echo", "% Unknown command\n") == "taken");
}

BOOST_AUTO_TEST_CASE(old_versions) {
    BOOST_TEST(frr::review_version("r1", "FRR 7.5.1_git").errors.size() == 1U);
    BOOST_TEST(frr::review_version("r1", "FRR 8.2.2").errors.empty());
    BOOST_TEST(frr::review_version("r1", "FRR 8.2.2").warnings.size() == 1U);
    for (const auto* software : {"FRR 8.4_git", "FRR 10.0-dev", ""})
        BOOST_TEST(!frr::is_older_than(software, 8, 4));
}

BOOST_AUTO_TEST_SUITE_END()
