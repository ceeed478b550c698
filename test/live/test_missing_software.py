"""Nodes whose image has software for which this machine has no stand-in."""

import pytest
from harness import ping, route

# It passes on a lab in which x says nothing, though x is there to announce that route.
GUARD = route("r1", "0.0.0.0/0", present=False)
PEERS = "router bgp 65001\n neighbor {} remote-as 65009\n"


def run_beside(lab, config, *checks, **node):
    lab.router("r1", "interface eth1\n ip address 10.0.0.1/24\nexit\n" + config, "bgpd=yes\nospfd=yes\n")
    lab.host("x", **node)
    lab.link("r1:eth1", "x:eth1")
    return lab.run(route("r1", "10.0.0.0/24"), GUARD, *checks, options=["--allow-boot-errors"])


@pytest.mark.parametrize("config, image, dependent", [
    (PEERS.format("10.0.0.9"), "acme/appliance:1", "the BGP session from r1 to 10.0.0.9"),
    pytest.param(PEERS.format("eth1 interface"), "acme/appliance:1", "the BGP session from r1 to eth1", marks=pytest.mark.long),
    ("router ospf\n network 10.0.0.0/24 area 0\n", "quagga:alpine", "ospf on r1:eth1"),
], ids=["numbered", "unnumbered", "ospf"])
def test_one_that_a_router_counts_on_is_refused(netns, config, image, dependent):
    result = run_beside(netns, config, image=image)
    assert result.status == "error"
    assert f"{dependent} depends on node x" in result.report["error"] and image in result.report["error"]


def test_one_that_nothing_counts_on_is_warned_of(netns):
    result = run_beside(netns, PEERS.format("10.0.0.8"), image="osrg/gobgp", exec=["ip address add 10.0.0.9/24 dev eth1"])
    assert result.status == "passed" and "x ran as a plain host" in result.warnings("image_not_run")[0]


def test_checks_count_on_all_but_plain_hosts(netns):
    netns.write("rules", "")
    nodes = {"alpine": {"image": "alpine:3", "binds": ["rules:/etc/rules"]}, "unknown": {"image": "acme/appliance"},
             "told": {"image": "acme/appliance", "binds": ["rules:/etc/rules"], "cmd": "sleep infinity"},
             "configured": {"image": "acme/appliance", "binds": ["rules:/etc/rules"]}, "named": {"image": "exabgp"}}
    for name, keys in nodes.items():
        netns.host(name, **keys)
    result = netns.run(ping("*", "127.0.0.1", count=1))
    refused = {line.split("depends on node ")[1].split(",")[0] for line in result.report["error"].splitlines()}
    assert refused == {"configured", "named"}
    assert [warning.split()[0] for warning in result.warnings("image_not_run")] == ["unknown"]


def test_traffic_counts_on_a_node_that_it_may_cross(netns):
    netns.host("wall", "ip address add 10.0.1.254/24 dev eth1", "ip address add 10.0.2.254/24 dev eth2", image="acme/firewall")
    for n in 1, 2:
        netns.host(f"h{n}", f"ip address add 10.0.{n}.1/24 dev eth1", f"ip route add default via 10.0.{n}.254")
        netns.link(f"h{n}:eth1", f"wall:eth{n}")
    assert "depends on node wall" in netns.run(ping("h1", "10.0.2.1")).report["error"]
