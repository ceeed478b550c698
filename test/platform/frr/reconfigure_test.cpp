#include "netdryrun/platform/frr/reconfigure.hpp"

#include <boost/test/unit_test.hpp>

using namespace netdryrun;

BOOST_AUTO_TEST_SUITE(frr_reconfiguring)

BOOST_AUTO_TEST_CASE(edits_take_back_what_was_added_and_put_back_what_was_lost) {
    const auto wanted = platform::frr::running_lines(R"(Building configuration...
router bgp 1
 no bgp ebgp-requires-policy
 address-family ipv4 unicast
  network 10.0.0.0/8
 exit-address-family
exit
end)");
    const auto now = platform::frr::running_lines(R"(interface eth1
 description to r2
exit
!
router bgp 1
 no bgp ebgp-requires-policy
 no bgp network import-check
exit
route-map NEW permit 5
 set metric 7
exit
end)");
    const auto edits = [&](std::size_t attempt) {
        Strings shown;
        for (const auto& edit : platform::frr::edits_between(now, wanted, attempt))
            shown.push_back(join(edit.blocks, " > ") + ": " + edit.text);
        return shown;
    };
    const Strings first{": no route-map NEW permit 5", "router bgp 1: bgp network import-check",
                        "interface eth1: no description to r2",
                        "router bgp 1 > address-family ipv4 unicast: network 10.0.0.0/8"};
    BOOST_TEST(edits(0) == first, boost::test_tools::per_element());
    BOOST_TEST(edits(2).at(2) == "interface eth1: no description");
    BOOST_TEST(platform::frr::edits_between(wanted, wanted, 0).empty());
}

BOOST_AUTO_TEST_SUITE_END()
