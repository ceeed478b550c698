"""Kernel VRFs, VLANs and bonds. Where the kernel lacks them, tools/test-debian-kernel runs these on one that has them."""

import os
import subprocess

import pytest
import yaml
from harness import QUICK, ping, prefixes, route, session

pytestmark = pytest.mark.long
TIMERS = [*QUICK, "--soak", "0"]


@pytest.fixture(autouse=True, scope="module")
def kernel_features():
    for kind, options in ("vrf", "table 1"), ("vlan", "id 1"), ("bond", ""):
        script = f"ip link add eth1 type veth peer eth2 && ip link add link eth1 name made type {kind} {options}"
        if subprocess.run(["unshare", "--map-root-user", "--net", "sh", "-c", script], capture_output=True).returncode != 0:
            give_up = pytest.fail if "KERNEL_FEATURES_REQUIRED" in os.environ else pytest.skip
            give_up(f"this kernel has no {kind} devices; tools/test-debian-kernel runs these tests")


def check(kind, node, **keys):
    return {"type": kind, "node": node, **keys}


def tenants(lab):
    """Two routers and a trunk. VRFs red and blue each have a VLAN, and the same subnet on it.

    Red runs BGP and blue OSPF. Router N has 10.1.0.N and 2001:db8:1::N in red, and 10.2.0.N in blue.
    """
    for n, peer in (1, 2), (2, 1):
        lines = []
        for vrf, number in ("red", 1), ("blue", 2):
            lines += [f"link add {vrf} up type vrf table {number}00",
                      f"link add link eth1 name eth1.{number}0 master {vrf} up type vlan id {number}0",
                      f"address add 10.0.0.{n}/24 dev eth1.{number}0", f"address add 10.{number}.0.{n}/32 dev {vrf}"]
        lines += [f"address add 2001:db8::{n}/64 dev eth1.10 nodad", f"address add 2001:db8:1::{n}/128 dev red"]
        lab.router(f"r{n}", f"""\
vrf red
 ipv6 route 2001:db8:1::{peer}/128 2001:db8::{peer}
exit-vrf
interface eth1.20
 ip ospf network point-to-point
exit
router ospf vrf blue
 network 10.0.0.0/8 area 0
exit
router bgp 6500{n} vrf red
 bgp router-id 10.1.0.{n}
 no bgp ebgp-requires-policy
 neighbor 10.0.0.{peer} remote-as 6500{peer}
 address-family ipv4 unicast
  network 10.1.0.{n}/32
 exit-address-family
exit
""", "bgpd=yes\nospfd=yes\n", exec=[f"ip {line}" for line in lines])
    lab.link("r1:eth1", "r2:eth1")
    return lab


def test_every_check_looks_in_its_own_vrf(netns):
    del netns.defaults["network-mode"]
    true = [session("r1", "10.0.0.2", vrf="red"), check("bgp_session", "r2", peer="r1"),
            prefixes("r1", "10.0.0.2", vrf="red", exact=1), check("bgp_advertised", "r1", neighbor="10.0.0.2", vrf="red", min=1),
            check("bgp_route", "r1", prefix="10.1.0.2/32", vrf="red", as_path="65002"),
            check("adjacency", "r1", protocol="ospf", interface="eth1.20", vrf="blue"),
            route("r1", "10.1.0.2/32", vrf="red", next_hops=["10.0.0.2"]), route("r1", "10.2.0.2/32", vrf="blue", protocol="ospf"),
            route("r1", "10.1.0.2/32", vrf="blue", present=False), route("r1", "10.1.0.2/32", present=False),
            ping("r1", "10.1.0.2", vrf="red"), ping("r1", "10.2.0.2", vrf="blue", source="10.2.0.1"),
            ping("r1", "2001:db8:1::2", vrf="red", source="2001:db8:1::1"),
            ping("r1", "10.1.0.2", vrf="red", source="10.1.0.1", size=1500, dont_fragment=True),
            ping("r1", "10.1.0.2", vrf="blue", expect="failure"), ping("r1", "10.1.0.2", expect="failure"),
            check("path", "r1", target="10.1.0.2", vrf="red"), check("path", "r1", target="2001:db8:1::2", vrf="red"),
            check("path", "r1", target="10.2.0.2", vrf="blue"), check("connect", "r1", target="2001:db8:1::2", port=80, vrf="red"),
            *[check("connect", "r1", target="10.0.0.2", port=53, protocol=protocol, vrf=vrf) for protocol in ("tcp", "udp") for vrf in ("red", "blue")]]
    result = tenants(netns).run(*true, options=["--keep"], timers=TIMERS)
    assert result.status == "passed" and result.report["environment"]["clock"] == "lab"

    # Blue's packets for red's address now reach r2, which has that address, but not in blue.
    netns.exec("r1", "ip", "route", "add", "10.1.0.2/32", "via", "10.0.0.2", "vrf", "blue")
    false = [session("r1", "10.0.0.2", vrf="blue"), route("r1", "10.2.0.2/32", vrf="red"),
             route("r1", "10.1.0.2/32", vrf="red", present=False), route("r1", "10.9.0.0/16", vrf="green", present=False),
             ping("r1", "10.1.0.2", vrf="blue"), ping("r1", "10.1.0.2", vrf="blue", size=200), ping("r1", "10.2.0.2", vrf="red"),
             ping("r1", "10.1.0.2", vrf="red", expect="failure"), ping("r1", "10.1.0.2", vrf="green", expect="failure"),
             ping("r1", "10.1.0.2", vrf="red", source="10.2.0.1", expect="failure"),
             ping("r1", "10.1.0.2", vrf="red", source="10.2.0.1", size=200, expect="failure"),
             check("path", "r1", target="10.1.0.2", vrf="blue"), check("path", "r1", target="10.2.0.2", vrf="red"),
             check("path", "r1", target="10.1.0.2"), check("path", "r1", target="10.2.0.1", vrf="red"),
             check("connect", "r1", target="10.1.0.2", port=80, vrf="red", expect="failure"),
             check("connect", "r1", target="10.1.0.2", port=53, protocol="udp", vrf="red", expect="failure")]
    verdicts = netns.check(*[{**each, "timeout": 3} for each in false]).verdicts
    assert [(each, verdict) for each, verdict in zip(false, verdicts) if not verdict.startswith("fail: ")] == []
    assert not any("red does not exist" in verdict or "blue does not exist" in verdict for verdict in verdicts)


def test_compare_names_the_vrf_that_changed(netns):
    tenants(netns.sibling("before")).save()
    tenants(netns)
    netns.configs["r2"] = netns.configs["r2"].replace("  network 10.1.0.2/32\n", "")
    status, output = netns.save().call("compare", "../before", ".", "--runtime", "netns", "--boots", "1", *TIMERS)
    print(output)
    assert status == 1 and "10.1.0.2/32" in output and "red" in output and "blue" not in output


def test_a_vrf_over_evpn_that_leaks_into_another(netns):
    netns.bgp((1, 2))
    for n, peer in (1, 2), (2, 1):
        lines = ["link add red up type vrf table 100", "link add blue up type vrf table 200", f"address add 10.1.0.{n}/32 dev red",
                 f"link add br100 address 02:00:00:00:00:0{n} master red up type bridge",
                 f"link add vni100 master br100 up type vxlan id 100 local 192.168.{n}.1 dstport 4789 nolearning"]
        netns.nodes[f"r{n}"]["exec"] = [f"ip {line}" for line in lines]
        netns.configure_bgp(n, "address-family l2vpn evpn", f"neighbor 10.0.12.{peer} activate", "advertise-all-vni", "exit-address-family")
        netns.configure(n, f"""\
vrf red
 vni 100
exit-vrf
router bgp 6500{n} vrf red
 address-family ipv4 unicast
  redistribute connected
 exit-address-family
 address-family l2vpn evpn
  advertise ipv4 unicast
 exit-address-family
exit
router bgp 6500{n} vrf blue
 address-family ipv4 unicast
  import vrf red
 exit-address-family
exit""")
    true = [check("evpn", "r1", vni=100, remote_vteps=["192.168.2.1"]), route("r1", "10.1.0.2/32", vrf="red", protocol="bgp"),
            ping("r1", "10.1.0.2", vrf="red"), check("connect", "r1", target="10.1.0.2", port=22, vrf="red"),
            route("r1", "10.1.0.2/32", vrf="blue"), route("r1", "10.1.0.2/32", present=False)]
    result = netns.run(*true, route("r1", "10.1.0.1/32", vrf="blue", present=False), timers=TIMERS)
    assert [each["passed"] for each in result.report["checks"]] == [True] * len(true) + [False]


def bonded(lab, far_vlan=10):
    """r1 and r2 peer on a VLAN of an LACP bond of two links."""
    lab.bgp((1, 2)).links.clear()
    for n, peer, vlan in (1, 2, 10), (2, 1, far_vlan):
        lines = ["add bond0 type bond mode 802.3ad miimon 100 lacp_rate fast",
                 *(f"set eth{port} {change}" for port in (1, 2) for change in ("down", "master bond0")),
                 "set bond0 up", f"add link bond0 name to{peer} up type vlan id {vlan}"]
        lab.nodes[f"r{n}"]["exec"] = [f"ip link {line}" for line in lines]
    for port in 1, 2:
        lab.link(f"r1:eth{port}", f"r2:eth{port}")
    return lab


def test_a_bond_outlives_one_link_and_not_both(netns):
    works = [session("r1", "10.0.12.2"), ping("r1", "192.168.2.1"), check("path", "r1", target="192.168.2.1")]
    members = [{"node": "r1", "interface": name} for name in ("eth1", "eth2")]
    scenarios = [{"link_down": members[0], "checks": works},
                 {"link_down": members, "checks": [{**each, "timeout": 3} for each in works[1:]]}]
    result = bonded(netns).save(*works, scenarios=scenarios).run(timers=TIMERS)
    assert [each["passed"] for each in result.report["checks"]] == [True] * 6 + [False] * 2
    assert "bond" in result.warnings("real_clock")[0]


def test_ends_in_different_vlans_do_not_meet(netns):
    checks = session("r1", "10.0.12.2", timeout=10), check("path", "r1", target="10.0.12.2", timeout=10)
    result = bonded(netns, far_vlan=11).run(*checks, timers=TIMERS)
    assert result.status == "failed" and result.report["summary"]["passed"] == 0


def test_init_makes_the_vrfs_of_a_configuration(netns):
    for n, peer in (1, 2), (2, 1):
        netns.write(f"production/r{n}.conf", f"""\
hostname r{n}
vrf red
exit-vrf
interface swp1 vrf red
 ip address 10.0.0.{n}/24
exit
interface red vrf red
 ip address 10.1.0.{n}/32
exit
router bgp 6500{n} vrf red
 no bgp ebgp-requires-policy
 neighbor 10.0.0.{peer} remote-as 6500{peer}
 address-family ipv4 unicast
  redistribute connected
 exit-address-family
exit
""")
    status, output = netns.call("init", "production", "-o", "made", "--runtime", "netns", *TIMERS)
    recorded = (netns.folder / "made/netdryrun.yml").read_text()
    print(output, recorded)
    assert status == 0
    assert {each["type"] for each in yaml.safe_load(recorded)["checks"] if each.get("vrf") == "red"} >= {"bgp_session", "route"}
    assert netns.run(options=["made"], timers=TIMERS).status == "passed"
