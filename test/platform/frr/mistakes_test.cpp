#include "netdryrun/platform/frr/mistakes.hpp"
#include "support/expect.hpp"
#include "support/files.hpp"

using namespace netdryrun;

namespace {

platform::Mistakes mistakes_of(std::string_view text) {
    return platform::frr::mistakes_in(
        {.statements = platform::frr::parse_statements(text), .source = "r1.conf"});
}

std::string changes_of(std::string_view text) {
    std::string changes;
    for (const auto& mistake : mistakes_of(text))
        changes += fmt::format("{}: {}\n", mistake.line, mistake.change);
    return changes;
}

} // namespace

BOOST_AUTO_TEST_SUITE(frr_mistakes)

BOOST_AUTO_TEST_CASE(each_neighbor_is_mistreated_once_and_a_group_through_its_members) {
    BOOST_TEST(changes_of(R"(router bgp 65002
 neighbor EDGE peer-group
 neighbor EDGE remote-as 65001
 neighbor EDGE description drops the route-map
 neighbor 2001:db8::1 peer-group EDGE
 neighbor eth1 interface remote-as external
 neighbor eth1 shutdown
 address-family ipv4 unicast
  redistribute connected route-map OWN
  neighbor eth1 default-originate
  no neighbor EDGE activate
 address-family ipv6 unicast
  neighbor EDGE next-hop-self
router bgp 65002
)") == R"(1: adds 'redistribute connected' for ipv6 to 'router bgp 65002'
3: changes 'neighbor EDGE remote-as 65001' to 'neighbor EDGE remote-as 65003'
5: adds 'neighbor 2001:db8::1 shutdown'
5: adds 'neighbor 2001:db8::1 default-originate'
6: changes 'neighbor eth1 interface remote-as external' to 'neighbor eth1 interface remote-as internal'
9: drops 'redistribute connected route-map OWN'
9: changes 'redistribute connected route-map OWN' to 'redistribute connected'
10: drops 'neighbor eth1 default-originate'
13: drops 'neighbor EDGE next-hop-self'
)");
}

BOOST_AUTO_TEST_CASE(filters_are_dropped_and_opened) {
    BOOST_TEST(changes_of("ip prefix-list A seq 5 permit 10.0.0.0/8\r\nip prefix-list ANY permit any\r\n"
                          "! network 10.0.0.0/8\r\nroute-map M deny 10\r\n match tag 1\r\n") ==
               R"(1: drops 'ip prefix-list A seq 5 permit 10.0.0.0/8'
1: changes 'ip prefix-list A seq 5 permit 10.0.0.0/8' to 'ip prefix-list A seq 5 permit any'
2: drops 'ip prefix-list ANY permit any'
4: changes 'route-map M deny 10' to 'route-map M permit 10'
5: drops 'match tag 1'
)");
}

BOOST_AUTO_TEST_CASE(a_password_is_never_shown) {
    const auto mistake = mistakes_of("router bgp 1\n neighbor 10.0.0.1 password hunter2\n").back();
    BOOST_TEST(mistake.change == "drops the password of 10.0.0.1");
    BOOST_TEST(mistake.sign.value().output == "neighbor 10.0.0.1 password");
}

BOOST_AUTO_TEST_CASE(a_mistake_touches_only_its_line) {
    const std::string text = "! note\nrouter ospf\n network 10.0.0.0/8 area 0";
    const auto mistakes = mistakes_of(text);
    BOOST_TEST(mistakes.at(0).made_in(text) ==
               "! note\nrouter ospf\n redistribute connected\n network 10.0.0.0/8 area 0\n");
    BOOST_TEST(mistakes.at(1).made_in(text) == "! note\nrouter ospf\n \n");
}

BOOST_AUTO_TEST_CASE(a_copy_stands_in_for_a_file_however_it_is_bound) {
    const test::LabFolder folder(R"(name: unit
topology:
  defaults: {kind: linux, image: frr}
  nodes:
    file: {binds: [etc/frr.conf:/etc/frr/frr.conf]}
    folder: {binds: [etc:/etc/frr]}
    hidden: {binds: [etc:/etc/frr, other.conf:/etc/frr/frr.conf]}
    key: {kind: frr, startup-config: etc/frr.conf}
)");
    const auto original = folder.write("etc/frr.conf", "hostname original");
    const auto copy = folder.write("copy.conf", "hostname copy");
    folder.write("other.conf", "hostname other");
    auto lab = topology::load(folder.path("lab.yml"));
    lab.substitute(fs::canonical(original), copy);
    for (const auto& node : lab.nodes)
        BOOST_TEST(platform::frr::load_config_file(node, "/etc/frr/frr.conf").statements.at(0).text ==
                   (node.name == "hidden" ? "hostname other" : "hostname copy"));
}

BOOST_AUTO_TEST_SUITE_END()
