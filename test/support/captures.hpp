#pragma once

#include "support/expect.hpp"
#include "support/verdict.hpp"

/// Output that other projects recorded from real routers, where that is at hand.
namespace netdryrun::test {

inline fs::path capture_folder() {
    return source_folder() / "../shared/captures";
}

inline boost::test_tools::assertion_result has_captures(boost::unit_test::test_unit_id /*test*/) {
    boost::test_tools::assertion_result result(fs::exists(capture_folder()));
    result.message() << "there is no " << capture_folder().string();
    return result;
}

inline platform::Reply captured(const std::string& name) {
    const auto text = read_file(capture_folder() / name);
    return name.ends_with(".stderr") ? prints("", 1, text)
                                     : prints(text, name.starts_with("eos/error") ? 1 : 0);
}

/// With each `from`, which must occur, changed.
inline platform::Reply edited(platform::Reply reply, std::string_view from, std::string_view to) {
    BOOST_TEST_REQUIRE(contains(reply.output, from), "the capture has no " << from);
    reply.output = replace_all(reply.output, from, to);
    return reply;
}

/// As for `scripted`.
using Answers = std::vector<std::pair<std::string, platform::Reply>>;

inline Answers operator+(Answers first, const Answers& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

// A router of each vendor, put together from its captures.

/// 10.0.200.2 sends 192.168.20.0/24. VRF blue routes.
inline Answers eos_router() {
    const auto no_peers =
        edited(captured("eos/neighbors_unnumbered_empty.json"), "peerList\": []", "peers\": {}");
    const auto no_rib = edited(captured("eos/rib_static_beats_bgp.json"), "10.66.0.0/16", "10.0.0.0/8");
    const auto paths =
        edited(edited(captured("eos/bgp_prefix_communities.json"), "192.168.30.0", "192.168.20.0"),
               "10.3.3.2", "10.0.200.2");
    return {{"show vrf |", captured("eos/vrfs.json")},
            {"show version |", captured("eos/version.json")},
            {"show ip bgp summary vrf all |",
             edited(captured("eos/summary_addpath.json"), "Accepted\": 4", "Accepted\": 1")},
            {"show ipv6 bgp summary vrf all |", no_peers},
            {"show ip bgp neighbors vrf all |", captured("eos/neighbor_addpath.json")},
            {"show ip bgp vrf all |", paths},
            {"show ip bgp 192.168.20.0/24 vrf default |", paths},
            {"show ip bgp 192.168.20.0/25 vrf default |", captured("eos/bgp_prefix_absent.json")},
            {"show ip route vrf all |", captured("eos/route_longest_match.json")},
            {"show ip route vrf default 192.168.20.", captured("eos/route_longest_match.json")},
            {"show ip route vrf blue ", captured("eos/route_absent_vrf.json")},
            {"show rib route ip vrf default ", no_rib},
            {"show ip ospf neighbor detail vrf all |", captured("eos/ospf_neighbors.json")},
            {"show isis neighbors vrf all |", captured("eos/isis_not_configured.json")},
            {"show bfd peers |", captured("eos/bfd_peers.json")}};
}

/// 10.0.12.0 sends 10.51.0.0/24.
inline Answers junos_router() {
    return {
        {"show route instance |", captured("junos/instances.json")},
        {"show version |", captured("junos/version.json")},
        {"show bgp neighbor |", captured("junos/neighbors_filtered.json")},
        {"show route |", captured("junos/routes_all_tables.json")},
        {"show route protocol bgp detail |", captured("junos/bgp_paths_communities.json")},
        {"show route 10.51.0.0/24 exact table inet.0 all", captured("junos/route_ibgp_repeated_key.json")},
        {"show route 10.30.0.0/24 exact table inet.0 all", captured("junos/route_hidden_policy.json")},
        {"exact table nope.inet.0 all", captured("junos/error_no_table.json")},
        {"show ospf neighbor instance all detail |", captured("junos/ospf_neighbors.json")},
        {"show bfd session detail |", captured("junos/bfd_up_and_down.json")}};
}

/// 10.0.100.2 sends 192.168.20.0/24.
inline Answers srlinux_router() {
    const auto empty = captured("srlinux/empty.json");
    const auto neighbors = captured("srlinux/neighbors_asloop.json");
    const auto in_default = [](const std::string& members) {
        return prints(R"({"network-instance": [{"name": "default", )" + members + "}]}");
    };
    return {{"instance nope ", empty},
            {"instance * oper-state", in_default(R"("oper-state": "up")")},
            {"instance * protocols bgp neighbor",
             in_default(R"("protocols": {"bgp": )" + neighbors.output + "}")},
            {"default oper-state", captured("srlinux/instance_up.json")},
            {"default protocols bgp neighbor", neighbors},
            {"local-rib route 192.168.20.0/24 ", captured("srlinux/rib_best.json")},
            {"local-rib route ", empty},
            {"default bgp-rib afi-safi ipv4-unicast ipv4-unicast", captured("srlinux/rib_tree_asloop.json")},
            {"ipv4-unicast route 192.168.20.0/24 ",
             edited(captured("srlinux/routes_vrf.json"), "10.77.0.0/24", "192.168.20.0/24")},
            {"-unicast route ", empty}};
}

} // namespace netdryrun::test
