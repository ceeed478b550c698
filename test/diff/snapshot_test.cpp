#include "netdryrun/diff/snapshot.hpp"
#include "support/expect.hpp"
#include "support/files.hpp"

using namespace netdryrun;

BOOST_AUTO_TEST_SUITE(lab_snapshots)

BOOST_AUTO_TEST_CASE(only_what_differs_from_boot_to_boot_is_taken_out) {
    const auto lab = topology::load(test::LabFolder().path("lab.yml"));
    const auto remains = [&](const char* prefix, const char* protocol, const char* via,
                             const char* interface) {
        const net::Route route{protocol, "", {{net::Address::parse(via), interface}}};
        net::NodeState snapshot;
        snapshot.vrfs["default"][net::Prefix::parse(prefix).value()].routes = {route};
        diff::normalize(snapshot, lab, *lab.find("r1"));
        const auto& table = snapshot.vrfs["default"];
        return table.empty() ? "nothing" : table.begin()->second.routes.at(0).next_hops.at(0).str();
    };
    BOOST_TEST(remains("::/0", "kernel", "fe80::a8c1:abff:fe08:2aaa", "eth1") == "nothing");
    BOOST_TEST(remains("::/0", "bgp", "fe80::a8c1:abff:fe08:2aaa", "eth1") == "fe80::%eth1");
    BOOST_TEST(remains("::/0", "kernel", "fe80::1", "eth1") == "fe80::1%eth1");
    BOOST_TEST(remains("172.20.20.0/24", "connected", "", "eth0") == "nothing");
    BOOST_TEST(remains("172.20.20.0/24", "bgp", "10.0.0.2", "eth1") == "10.0.0.2%eth1");
}

BOOST_AUTO_TEST_CASE(a_kernel_route_that_only_repeats_a_connected_one_is_taken_out) {
    const auto lab = topology::load(test::LabFolder().path("lab.yml"));
    const auto routes_left = [&](const char* interface) {
        const net::Route kernel{"kernel", "", {{std::nullopt, interface}}};
        const net::Route connected{"connected", "", {{std::nullopt, "eth1"}}};
        net::NodeState snapshot;
        snapshot.vrfs["default"][net::Prefix::parse("10.0.0.0/24").value()].routes = {kernel, connected};
        diff::normalize(snapshot, lab, *lab.find("r1"));
        return snapshot.vrfs["default"].begin()->second.routes.size();
    };
    BOOST_TEST(routes_left("eth1") == 1U);
    BOOST_TEST(routes_left("eth2") == 2U);
}

BOOST_AUTO_TEST_SUITE_END()
