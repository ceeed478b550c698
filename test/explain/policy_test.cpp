#include "netdryrun/explain/policy.hpp"
#include "support/expect.hpp"
#include "support/sketch.hpp"

using namespace netdryrun;

namespace {

// What route map M does with 10.1.0.0/16 from AS 7, and by which line.
std::string ruling_of(const std::string& text) {
    const auto config = test::configuration_of(text);
    const net::ConfigLine use{.text = "the use"};
    explain::Announcement route{"ipv4-unicast", net::Prefix::parse("10.1.0.0/16"), "7 8",
                                std::set<std::string>{"7:1"}};
    const auto ruling = explain::apply_policy(config.policies, {.name = "M"}, use, route);
    return fmt::format(
        "{}: {}", std::array{"permits", "denies", "unknown"}.at(static_cast<std::size_t>(ruling.verdict)),
        ruling.line->text);
}

} // namespace

BOOST_AUTO_TEST_SUITE(policy_model)

BOOST_AUTO_TEST_CASE(route_maps_decide_as_routers_do) {
    const std::pair<std::string, std::string> cases[]{
        {"", "denies: the use"},
        {"route-map M permit 20\nroute-map M deny 10", "denies: route-map M deny 10"},
        {"route-map M permit 10\n match ip address prefix-list GONE",
         "denies: match ip address prefix-list GONE"},
        {"ip prefix-list L permit 10.0.0.0/8 ge 17\nroute-map M deny 10\n match ip address prefix-list "
         "L\nroute-map M permit 20",
         "permits: route-map M permit 20"},
        {"access-list A permit 10.0.0.0/8\nroute-map M permit 10\n match ip address A",
         "permits: access-list A permit 10.0.0.0/8"},
        {"bgp as-path access-list P deny _8$\nbgp as-path access-list P permit .*\nroute-map M permit 10\n "
         "match as-path P",
         "denies: bgp as-path access-list P deny _8$"},
        {"bgp community-list standard C permit 7:1 7:2\nroute-map M permit 10\n match community C",
         "denies: bgp community-list standard C permit 7:1 7:2"},
        {"bgp community-list expanded C permit ^7:\nroute-map M permit 10\n match community C",
         "permits: bgp community-list expanded C permit ^7:"},
        {"route-map N deny 5\nroute-map M permit 10\n call N", "denies: route-map N deny 5"},
        {"route-map M permit 10\n call M", "unknown: route-map M permit 10"},
        {"route-map M permit 10\n on-match goto 30\nroute-map M deny 20\nroute-map M permit 30",
         "permits: route-map M permit 30"},
        {"bgp community-list standard C permit 9:9\nroute-map M permit 10\n set community 9:9 additive\n "
         "on-match next\nroute-map M deny 20\n match community C",
         "denies: route-map M deny 20"},
        {"route-map M deny 10\n match rpki invalid\nroute-map M permit 20", "unknown: match rpki invalid"}};
    for (const auto& [text, expected] : cases)
        BOOST_TEST(ruling_of(text) == expected);
}

BOOST_AUTO_TEST_CASE(a_running_line_is_found_in_the_users_own_spelling) {
    const auto written = test::configuration_of(
        "ipv6 prefix-list L permit 2001:DB8:0::/32\nrouter bgp 1\n network 10.0.0.0/8", "f");
    const auto running =
        test::configuration_of("router bgp 1\n address-family ipv4 unicast\n  network 10.0.0.0/8\n"
                               " exit-address-family\nexit\nipv6 prefix-list L seq 5 permit 2001:db8::/32");
    const auto line_of = [&](const net::ConfigLine& line) {
        return written.lines.contains(line.identity) ? written.lines.find(line.identity)->second.line : 0;
    };
    BOOST_TEST(line_of(running.policies.lists.begin()->second.at(0).line) == 1);
    BOOST_TEST(line_of(running.bgp.at("default").families.at("ipv4-unicast").originations.at(0).line) == 3);
}

BOOST_AUTO_TEST_CASE(only_what_is_used_and_not_defined_is_warned_of) {
    const test::LabFolder folder("name: t\ntopology:\n  nodes:\n    r1: {kind: linux, image: frr, binds: "
                                 "[r1.conf:/etc/frr/frr.conf]}\n");
    folder.write(
        "r1.conf",
        "ip prefix-list BOTH permit any\nroute-map EXPORT permit 10\n description as route-map OLD\n"
        "router bgp 1\n neighbor a route-map EXPORT out\n neighbor a route-map EXPROT in\n"
        " neighbor a prefix-list BOTH in\n address-family ipv6 unicast\n  neighbor a prefix-list BOTH in\n");
    const auto warnings =
        explain::undefined_policies(folder.with_checks({"type: ping, node: r1, target: 10.0.0.1"}).lab);
    BOOST_REQUIRE(warnings.size() == 2U);
    EXPECT_CONTAINS(warnings[0].text,
                    "r1.conf:6: route map EXPROT is used but not defined; did you mean 'EXPORT'?");
    EXPECT_CONTAINS(warnings[1].text, "r1.conf:9: IPv6 prefix list BOTH");
}

BOOST_AUTO_TEST_SUITE_END()
