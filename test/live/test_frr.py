"""What FRR really says: the host's version in namespaces, and FRR 10 in containers."""

import json

import pytest
from harness import bgp_route, ping, prefixes, route, session, wait_for

UP = session("r1", "10.0.12.2")
BRIEFLY = {"timeout": 1}


def test_sessions_counts_and_routes(lab):
    lab.bgp((1, 2))
    lab.configure(1, "ip prefix-list IN deny 172.16.0.0/16\nip prefix-list IN permit any")
    lab.configure(2, "route-map FAR permit 10\n set ip next-hop 203.0.113.9\nexit\nip prefix-list X permit 172.17.0.0/16\n"
                     "route-map OUT permit 10\n match ip address prefix-list X\n set ip next-hop 203.0.113.9\nroute-map OUT permit 20")
    lab.configure_bgp(2, "no bgp network import-check")
    lab.configure_bgp(2, "network 172.16.0.0/16", "network 172.17.0.0/16", "neighbor 10.0.12.1 route-map OUT out", family="ipv4")
    lab.configure_bgp(1, "neighbor 10.0.12.2 ebgp-multihop 2", "neighbor 10.0.12.9 remote-as 9", "neighbor 10.0.12.9 shutdown")
    lab.configure_bgp(1, "neighbor 10.0.12.2 prefix-list IN in", "neighbor 10.0.12.2 soft-reconfiguration inbound", family="ipv4")
    result = lab.run(
        UP,
        prefixes("r1", "10.0.12.2", exact=2),
        route("r1", "172.16.0.0/16", present=False),
        route("r1", "172.17.0.0/16", present=False),
        prefixes("r1", "10.0.12.9", max=10, **BRIEFLY),
        session("r1", "10.0.12.9", state="IDLE"),
        session("r1", "10.0.12.9", state="down"),
        session("r1", "10.0.12.8", state="down"),
        session("r1", "10.0.12.2", state="down"),
        prefixes("r1", "10.0.12.2", max=0, afi="ipv6-unicast"),
        route("r1", "192.168.2.0/25", present=False),
        route("r1", "10.0.12.0/24", protocol="connected"),
        route("r1", "192.168.1.0/24", protocol="bgp", present=False),
    )
    assert result.verdicts[3].startswith("fail: unexpectedly present via bgp (")
    assert result.verdicts[:3] + result.verdicts[4:] == [
        "pass: established",
        "pass: 2 prefixes accepted",
        "pass: absent",
        "fail: the session is not established: it is idle (shut down)",
        "pass: idle (shut down)",
        "pass: idle (shut down)",
        "fail: neighbor 10.0.12.8 is not configured",
        "fail: expected down, but it is established",
        "pass: 0 prefixes accepted",
        "pass: absent",
        "pass: active via connected",
        "pass: absent via bgp; seen via connected",
    ]
    assert len(result.warnings("family_not_carried")) == 1


def test_pings(lab):
    lab.bgp((1, 2))
    lab.configure(1, "ip route 198.18.0.0/24 blackhole\nip route 198.18.1.0/24 reject")
    lab.nodes["r1"]["exec"] = ["sh -c 'true; ip addr add 198.19.0.1/32 dev lo'"]
    fails = {"expect": "failure"}
    result = lab.run(
        ping("r1", "192.168.2.1", source="192.168.1.1", count=2),
        ping("r1", "198.19.0.1"),
        *(ping("r1", target, **fails) for target in ["10.0.12.77", "198.51.100.1", "198.18.0.1", "198.18.1.1", "2001:db8::1"]),
        ping("r1", "192.168.2.1", **fails),
        ping("r1", "198.51.100.1", source="192.0.2.1", **fails),
        ping("r1", "2001:db8::1", source="2001:db8::2", **fails),
        ping("r1", "198.51.100.1", vrf="nope", **fails),
        ping("r1", "198.51.100.1", count=0, **fails),
    )
    assert [check["passed"] for check in result.report["checks"]] == [True] * 7 + [False] * 5
    assert all(check["history"][-1]["unready"] for check in result.report["checks"][8:])
    assert len(result.warnings("ping_own_address")) == 1


def test_a_mistyped_vrf_satisfies_nothing(lab):
    typo = {"vrf": "nope", **BRIEFLY}
    result = lab.bgp((1, 2)).run(UP, route("r1", "0.0.0.0/0", present=False, **typo), bgp_route("r1", "::/0", present=False, **typo),
                                 session("r1", "10.0.12.2", state="down", **typo), prefixes("r1", "10.0.12.2", max=5, **typo))
    assert result.verdicts[1:] == ["fail: % VRF nope not found"] * 4
    assert all(check["history"][-1]["unready"] for check in result.report["checks"][1:])


def test_checks_in_another_vrf(netns):
    """The VRF is a namespace, which needs no kernel support."""
    netns.bgp((1, 2))
    netns.router("r1", "", daemons='bgpd=yes\nzebra_options="-n"\nmgmtd_options="-n"\n', exec=[
        "ip netns add red", "ip link set to2 netns red", "ip -n red link set lo up", "ip -n red link set to2 up",
        "ip -n red addr add 10.0.12.1/24 dev to2", "sh -c 'until vtysh -c \"show vrf\" | grep -q \"red id\"; do sleep 0.2; done'",
        "vtysh -c conf -c 'router bgp 65001 vrf red' -c 'no bgp ebgp-requires-policy' -c 'neighbor 10.0.12.2 remote-as 65002'"])
    red = {"vrf": "red"}
    result = netns.run(session("r1", "10.0.12.2", **red), prefixes("r1", "10.0.12.2", exact=1, **red),
                       route("r1", "192.168.2.0/24", **red), ping("r1", "192.168.2.1", **red),
                       bgp_route("r1", "192.168.2.0/24", as_path="65002", local_pref=100, **red),
                       route("r1", "192.168.2.0/24", present=False), ping("r1", "192.168.2.1", expect="failure"))
    assert result.status == "passed"


def test_a_wrong_as_is_a_failure(lab):
    lab.bgp((1, 2)).configure_bgp(1, "neighbor 10.0.12.2 remote-as 65099")
    result = lab.run({**UP, "timeout": 15})
    assert result.status == "failed" and result.verdicts[0].startswith("fail: expected established, but it is ")


def test_bgpd_off_everywhere_is_inconclusive(lab):
    lab.router("r1", "interface lo\n ip address 192.168.1.1/24\n", daemons="bgpd=no\n")
    result = lab.run({**UP, **BRIEFLY}, route("r1", "192.168.2.0/24", protocol="bgp", **BRIEFLY),
                     route("r1", "0.0.0.0/0", protocol="bgp", present=False), route("r1", "0.0.0.0/0", present=False))
    assert result.status == "inconclusive"
    assert result.verdicts == ["fail: bgpd is not running"] * 3 + ["pass: absent"]


def test_ipv6_and_unnumbered_neighbors(lab):
    lab.bgp((1, 2), (1, 3))
    for n in 1, 2:
        lab.configure(n, f"interface to{3 - n}\n ipv6 address 2001:db8::{n}/64\ninterface lo\n ipv6 address 2001:db8:{n}::1/48")
        lab.configure_bgp(n, f"neighbor 2001:db8::{3 - n} remote-as external", f"neighbor 2001:db8::{3 - n} timers connect 2")
        lab.configure_bgp(n, f"neighbor 2001:db8::{3 - n} activate", f"network 2001:db8:{n}::/48", family="ipv6")
    for n in 2, 3:  # Both neighbors of r1 get the same link-local address.
        lab.link(f"r1:u{n}", f"r{n}:u1")
        lab.nodes[f"r{n}"]["exec"] = ["ip link set u1 down", "ip link set u1 address 02:00:00:00:00:09 up"]
        lab.configure_bgp(1, f"neighbor u{n} interface remote-as external", f"neighbor u{n} timers connect 2")
        lab.configure_bgp(n, "neighbor u1 interface remote-as external", "neighbor u1 timers connect 2")
    result = lab.run(session("r1", "2001:DB8:0::2"), prefixes("r1", "2001:db8::2", exact=1, afi="ipv6-unicast"),
                     route("r1", "2001:db8:2::5/48", protocol="bgp"), ping("r1", "2001:db8:2::1", source="2001:db8:1::1"),
                     session("r1", "u2"), prefixes("r1", "u3", min=1), session("r1", "fe80::ff:fe00:9", state="down"))
    assert all(verdict.startswith("pass") for verdict in result.verdicts[:-1])
    assert "is ambiguous: it is on u2 and u3" in result.verdicts[-1]


@pytest.mark.long_in_containers
def test_attributes_of_the_best_path(lab):
    lab.bgp((1, 2), (2, 3))
    lab.configure(2, "ip prefix-list OWN permit 192.168.2.0/24\nroute-map OUT permit 10\n match ip address prefix-list OWN\n"
                     " set community 65002:1 no-export\n set large-community 1:2:3\n set metric 5\n"
                     " set as-path prepend 7\nroute-map OUT permit 20")
    lab.configure_bgp(2, "neighbor 10.0.12.1 route-map OUT out", family="ipv4")
    lab.configure_bgp(1, "bgp default local-preference 150", "no neighbor 10.0.12.2 enforce-first-as")
    tagged, plain = "192.168.2.0/24", "192.168.3.0/24"
    good = [bgp_route("r1", plain), bgp_route("r1", "10.9.0.0/16", present=False), bgp_route("r1", "192.168.1.0/24", as_path=""),
            bgp_route("r1", tagged, communities=["65002:1", "65535:65281", "1:2:3"], without_communities="blackhole",
                      as_path="65002 7", as_path_regex=r"^(?!.*\b65003\b).*_7_", med=5, local_pref=150, next_hop="10.0.12.2")]
    bad = [bgp_route("r1", plain, med=0), bgp_route("r1", plain, communities="65002:1"), bgp_route("r1", plain, as_path="65002"),
           bgp_route("r1", tagged, without_communities="no-export"), bgp_route("r1", plain, as_path_regex="_6500_"),
           bgp_route("r1", plain, local_pref=100), bgp_route("r1", plain, next_hop="10.0.12.9"),
           bgp_route("r1", plain, present=False), bgp_route("r1", "10.9.0.0/16", without_communities="1:1")]
    result = lab.run(*good, *bad)
    assert [check["passed"] for check in result.report["checks"]] == [True] * len(good) + [False] * len(bad)
    assert result.verdicts[len(good)] == "fail: best path from 10.0.12.2 has no MED (expected MED 0)"


@pytest.mark.long_in_containers
def test_add_path_counts_prefixes_and_not_paths(lab):
    lab.bgp((1, 2), (2, 3), (2, 4), (3, 4)).configure_bgp(2, "neighbor 10.0.12.1 addpath-tx-all-paths", family="ipv4")
    check = lab.run(route("r1", "192.168.4.0/24"), prefixes("r1", "10.0.12.2", exact=3, timeout=5)).report["checks"][1]
    assert check["passed"]
    assert json.loads(check["evidence"][0]["output"])["10.0.12.2"]["addressFamilyInfo"]["ipv4Unicast"]["acceptedPrefixCounter"] > 3


def test_selected_but_not_installed_is_not_active(netns):
    """The kernel refuses a route whose source address is gone."""
    netns.bgp((1, 2), (1, 3))
    netns.configure(1, "ip prefix-list X permit 192.168.2.0/24\nroute-map SRC permit 10\n match ip address prefix-list X\n"
                       " set src 192.0.2.1\nroute-map SRC permit 20\nexit\nip protocol bgp route-map SRC")
    netns.configure(1, "interface lo\n ip address 192.0.2.1/32")
    netns.configs["r1"] = "interface lo\n ip address 192.0.2.1/32\nexit\n" + netns.configs["r1"].rsplit("interface lo", 1)[0]
    netns.nodes["r1"]["exec"] = ["vtysh -c conf -c 'interface lo' -c 'no ip address 192.0.2.1/32'"]
    result = netns.run(route("r1", "192.168.3.0/24"), route("r1", "192.168.2.0/24", timeout=25))
    assert result.verdicts == ["pass: active via bgp", "fail: not active; seen via bgp (selected, not installed)"]


@pytest.mark.long_in_containers
def test_a_stale_path_is_neither_active_nor_accepted(lab):
    lab.bgp((1, 2))
    for n in 1, 2:
        lab.configs[f"r{n}"] = lab.configs[f"r{n}"].replace(" no bgp ebgp", " bgp graceful-restart\n bgp graceful-restart preserve-fw-state\n no bgp ebgp")
    checks = [route("r1", "192.168.2.0/24"), bgp_route("r1", "192.168.2.0/24"), prefixes("r1", "10.0.12.2", min=1)]
    lab.keep(*checks)
    # r2 restarts gracefully, comes back with nothing to announce, and holds its End-of-RIB back.
    lab.exec("r2", "sh", "-c", """
        vtysh -c 'watchfrr ignore bgpd'
        kill -9 $(cat /run/frr/bgpd.pid); sleep 1; /usr/lib/frr/bgpd -d >/dev/null 2>&1""")
    briefly = [{**check, **BRIEFLY} for check in checks]
    assert lab.check(*briefly).verdicts[:2] == ["fail: not active; seen via bgp (stale, left by graceful restart)",
                                                "fail: the best path is stale, left by graceful restart"]
    config = ["conf", "router bgp 65002", "bgp router-id 192.168.2.1", "bgp graceful-restart", "bgp graceful-restart preserve-fw-state",
              "update-delay 300", "neighbor 10.0.12.9 remote-as 9", "neighbor 10.0.12.1 remote-as 65001"]
    lab.exec("r2", "vtysh", *(f"-c{line}" for line in config))
    wait_for(lambda: "Established" in lab.exec("r1", "vtysh", "-c", "show bgp neighbors 10.0.12.2 json"))
    result = lab.check(*briefly)
    assert '"acceptedPrefixCounter":1' in result.report["checks"][2]["evidence"][0]["output"]
    assert "stale" in result.verdicts[0] and result.verdicts[2] == "fail: 0 prefixes accepted, expected >= 1"
