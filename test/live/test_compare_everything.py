"""What `compare` sees beyond BGP and the main route table. Each boot carries several faults."""

import json
import shutil
import xml.etree.ElementTree as ElementTree

import pytest
import yaml
from harness import SHARED, validate
from test_compare import compare, compare_sides, sides, undeclared

ONCE = ["--boots", 1, "--soak", 0]


def why(document, summary):
    return next(each["why"] for each in document["differences"] if each["summary"] == summary)


def passes_with_its_draft(lab):
    validate(yaml.safe_load((lab.folder / "intent.yml").read_text()), "intent.schema.json")
    return compare(lab, "before", "after", "--intent", "intent.yml", *ONCE)["status"] == "passed"


def test_safeguards_adjacencies_tables_and_rules_with_their_lines(netns):
    before, after = sides(netns, (1, 2))
    for side, name in (before, "OLD"), (after, "NEW"):
        for n in 1, 2:
            side.write(f"r{n}/daemons", "bgpd=yes\nospfd=yes\nbfdd=yes\n")
            side.configure(n, f"interface to{3 - n}\n ip ospf area 0\n ip ospf network point-to-point\nrouter ospf")
        side.configure(1, f"route-map {name} permit 10\nexit")
        side.configure_bgp(1, f"neighbor {name} peer-group", f"neighbor 10.0.12.2 peer-group {name}", f"neighbor {name} route-map {name} in")
    for n, neighbor in (1, "OLD"), (2, "10.0.12.1"):
        before.configure_bgp(n, f"neighbor {neighbor} password hush-hush", f"neighbor {neighbor} bfd", f"neighbor {neighbor} maximum-prefix 10")
    after.configure_bgp(1, "neighbor NEW maximum-prefix 10 warning-only", "neighbor NEW bfd")
    after.configure_bgp(2, "neighbor 10.0.12.1 maximum-prefix 20")
    after.configure(2, "interface to1\n ip ospf passive")
    after.nodes["r1"]["exec"] = ["ip route add blackhole 10.7.0.0/24 table 100", "ip rule add from 10.8.0.0/16 lookup 100"]
    document = compare_sides(netns, before, after, "--write-intent", "intent.yml", "--junit", "c.xml", "--html", "c.html", *ONCE)
    lines = {"the ospf adjacency over to1 goes down on r2": "ip ospf passive",
             "the ospf adjacency over to2 goes down on r1": "ip ospf passive",
             "10.7.0.0/24 in table 100 now reaches r1": "ip route add blackhole",
             "the bfd of 10.0.12.1 is removed on r2": "10.0.12.1 bfd",
             "the password of 10.0.12.1 is removed on r2": "10.0.12.1 password",
             "the password of 10.0.12.2 is removed on r1": "OLD password",
             "the prefix_limit of 10.0.12.2 is removed on r1": "warning-only",
             "the ipv4 rule 'from 10.8.0.0/16 lookup 100' is added on r1": "ip rule add"}
    assert undeclared(document) == list(lines)
    for summary, text in lines.items():
        place = why(document, summary)
        assert text in (netns.folder / place["file"]).read_text().splitlines()[place["line"] - 1], summary
    assert {"the prefix_limit of 10.0.12.1 is changed on r2", "BFD to 10.0.12.2 goes down on r1"} <= {note["summary"] for note in document["notes"]}
    assert not any("hush" in (netns.folder / name).read_text() for name in ("c.json", "c.md", "c.xml", "c.html", "intent.yml"))
    assert {case.get("name") for case in ElementTree.parse(netns.folder / "c.xml").findall(".//testcase[failure]")} == {*lines, "every difference is declared"}
    page = json.loads((netns.folder / "c.html").read_text().split('id="data">')[1].split("</script>")[0])
    assert page["causes"][0]["differences"][0]["ports"] == {"before": ["r2:to1"], "after": []}
    assert passes_with_its_draft(netns)


def test_a_new_subnet_on_a_loopback_needs_one_line_of_intent(netns):
    before, after = sides(netns, (1, 2))
    after.configure(1, "interface lo\n ip address 172.16.1.1/24")
    after.configure_bgp(1, "network 172.16.1.0/24")
    netns.write("intent.yml", "intent: [{prefix: 172.16.1.0/24, appears_on: [r1, r2]}]\n")
    assert compare_sides(netns, before, after, "--intent", "intent.yml", *ONCE)["status"] == "passed"


def test_the_cost_of_an_unused_link_changes_nothing(netns):
    before, after = sides(netns, (1, 2))
    for side, cost in (before, 15), (after, 200):
        side.link("r1:spare", "r2:spare")
        for n in 1, 2:
            side.write(f"r{n}/daemons", "bgpd=yes\nospfd=yes\n")
            side.configure(n, f"interface to{3 - n}\n ip ospf area 0\n ip ospf network point-to-point\n ip ospf cost 10\n"
                              f"interface spare\n ip address 10.0.99.{n}/24\n ip ospf area 0\n ip ospf network point-to-point\n"
                              f" ip ospf cost {cost if n == 1 else 15}\nrouter ospf")
    document = compare_sides(netns, before, after, *ONCE)
    assert document["status"] == "passed" and [note["summary"] for note in document["notes"]] == ["the route to 10.0.99.0/24 changes on r1"]


def test_authentication_without_a_key_is_no_safeguard(netns):
    before, after = sides(netns, (1, 2))
    for n in 1, 2:
        for side, key in (before, " ip ospf message-digest-key 1 md5 abc\n"), (after, ""):
            side.write(f"r{n}/daemons", "bgpd=yes\nospfd=yes\n")
            side.configure(n, f"interface to{3 - n}\n ip ospf area 0\n ip ospf network point-to-point\n"
                              f" ip ospf authentication message-digest\n{key}router ospf")
    assert undeclared(compare_sides(netns, before, after, *ONCE)) == [
        "the ospf_password of to1 is removed on r2", "the ospf_password of to2 is removed on r1"]


def test_a_filter_an_mtu_and_a_sysctl_lose_real_packets(netns):
    before, after = (netns.sibling(f"lab/{name}") for name in ("before", "after"))
    for side in before, after:
        side.router("r1", "ip forwarding\nipv6 forwarding\nip route 10.9.0.0/16 blackhole\n", daemons="")
        for n in 1, 2, 3:
            side.link(f"r1:to{n}", f"h{n}:eth1")
            side.configure(1, f"interface to{n}\n ip address 10.0.{n}.1/24")
            side.host(f"h{n}", f"ip address add 10.0.{n}.2/24 dev eth1", f"ip route add default via 10.0.{n}.1")
        for n in 1, 2:
            side.configure(1, f"interface to{n}\n ipv6 address 2001:db8:{n}::1/64")
            side.nodes[f"h{n}"]["exec"] += [f"ip address add 2001:db8:{n}::2/64 dev eth1", f"ip route add default via 2001:db8:{n}::1"]
    after.nodes["r1"]["exec"] = ["ip link set to3 mtu 1400", "ip rule add iif to1 to 10.0.2.2 ipproto 6 prohibit", "sysctl -w net.ipv6.conf.all.forwarding=0"]
    document = compare_sides(netns, before, after, "--write-intent", "intent.yml", *ONCE)
    for summary, cause in [("traffic to 10.0.3.2 is limited from h1, h2, r1", "mtu 1400"), ("traffic to 10.0.2.2 is filtered from h1", "prohibit"),
                           ("traffic to 2001:db8:2::2 is lost from h1", "forwarding=0")]:
        assert cause in why(document, summary)["cause"]
    assert document["before"]["traffic"] == {"addresses": 10, "possible_flows": 34, "sent_flows": 34, "delivered_flows": 34}
    assert passes_with_its_draft(netns)


@pytest.mark.parametrize("rule, differences", [
    ("transit iifname to1 udp dport 53 drop", ["10.0.2.2", "2001:db8:2::2"]),
    ("transit iifname to1 tcp dport 443 reject with tcp reset", ["10.0.2.2", "2001:db8:2::2"]),
    ("arrival iifname to1 ip daddr 10.0.2.2 redirect", ["10.0.2.2"]),
    ("transit iifname to1 udp dport 54 drop", []),
], ids=["datagrams", "reset", "redirect", "another port"])
def test_a_filter_that_lets_pings_pass(netns, rule, differences):
    before, after = (netns.sibling(f"lab/{name}") for name in ("before", "after"))
    for side in before, after:
        side.router("r1", "ip forwarding\nipv6 forwarding\nip route 10.9.0.0/16 blackhole\n", daemons="")
        for n in 1, 2:
            side.link(f"r1:to{n}", f"h{n}:eth1")
            side.configure(1, f"interface to{n}\n ip address 10.0.{n}.1/24\n ipv6 address 2001:db8:{n}::1/64")
            side.host(f"h{n}", f"ip address add 10.0.{n}.2/24 dev eth1", f"ip route add default via 10.0.{n}.1",
                      f"ip address add 2001:db8:{n}::2/64 dev eth1", f"ip route add default via 2001:db8:{n}::1")
        side.nodes["r1"]["exec"] = ["nft add table inet edge", "nft 'add chain inet edge transit { type filter hook forward priority 0; }'",
                                    "nft 'add chain inet edge arrival { type nat hook prerouting priority -100; }'",
                                    "nft 'add chain inet edge exit { type nat hook postrouting priority 100; }'",
                                    "nft add rule inet edge exit oifname to2 masquerade fully-random",
                                    "nft add rule inet edge transit ct state invalid drop"]
    after.nodes["r1"]["exec"].append(f"nft add rule inet edge {rule}")
    document = compare_sides(netns, before, after, *ONCE)
    assert undeclared(document) == [f"traffic to {target} is filtered from h1" for target in differences]


@pytest.mark.long
@pytest.mark.parametrize("gap, largest", [(0.1, 100), (2, 0)])
def test_a_route_that_is_being_replaced_loses_no_flow(netns, gap, largest):
    netns.link("h1:eth1", "h2:eth1")
    netns.host("h1", "ip address add 10.0.0.1/24 dev eth1", "ip route add 10.9.0.2 via 10.0.0.2")
    netns.host("h2", "ip address add 10.0.0.2/24 dev eth1", "ip address add 10.9.0.2/32 dev lo")
    sweep = (f"ip route del 10.9.0.2; (sleep {gap}; ip route add 10.9.0.2 via 10.0.0.2) & "
             "/tmp/netdryrun-probe sweep flows=10.0.0.1-10.9.0.2 tcp=443 udp=53; wait")
    installs_the_probe = {"type": "ping", "node": "h1", "target": "10.0.0.2", "size": 100}
    assert netns.run(installs_the_probe, {"type": "command", "node": "h1", "run": sweep, "json": {"/flows/0/largest": largest}}).status == "passed"


@pytest.mark.long
def test_a_route_is_used_after_another_with_its_next_hop_is_deleted(netns):
    netns.link("h1:eth1", "h2:eth1")
    netns.host("h1", "ip address add 2001:db8::1/64 dev eth1 nodad", "sleep 3", "ip -6 nexthop add id 1 via 2001:db8::2 dev eth1",
               "ip route add 2001:db8:a::/64 nhid 1", "ip route add 2001:db8:b::/64 nhid 1",
               "sh -c 'for cpu in 0 1 2 3; do taskset -c $cpu ip route get 2001:db8:a::1; done; true'", "ip route del 2001:db8:a::/64")
    netns.host("h2", "ip address add 2001:db8::2/64 dev eth1 nodad", "ip address add 2001:db8:b::1/128 dev lo")
    ping = {"type": "ping", "node": "h1", "target": "2001:db8:b::1", "size": 200}
    assert netns.run(ping).status == "passed"
    assert netns.run({"type": "path", "node": "h1", "target": "2001:db8:b::1"}).status == "passed"
    assert netns.run({"type": "path", "node": "h1", "target": "2001:db8:a::1"}).status == "failed"
    assert netns.run({**ping, "expect": "failure"}).status == "failed"


@pytest.mark.heavy
def test_a_fabric_needs_no_exclude(netns):
    before, after = (netns.sibling(f"lab/{name}").copy_example("frr-evpn") for name in ("before", "after"))
    for side in before, after:
        (side.folder / "netdryrun.yml").unlink()
    after.write("leaf2.conf", (after.folder / "leaf2.conf").read_text().replace("  advertise-all-vni\n", "  advertise-all-vni\n  vni 100\n   route-target export 1:1\n  exit-vni\n"))
    document = compare(netns, "before", "after", *ONCE)
    assert document["not_compared"] == [] and not any("200" in summary for summary in undeclared(document))
    for summary in ["VNI 100 is changed on leaf1, leaf3", "traffic to 172.16.0.12 is lost from red1, red3",
                    "the EVPN route 'flood 100' of 10.0.0.2 is changed on 5 routers: leaf1, leaf2, leaf3 and 2 more"]:
        assert why(document, summary)["node"] == "leaf2"


def test_a_state_that_before_reaches_on_some_boot_is_only_noted(netns):
    before, after = (netns.sibling(f"lab/{name}") for name in ("before", "after"))
    for side in before, after:
        side.router("r1", "ip route 10.9.0.0/16 blackhole\n", daemons="", exec=["sh /toss"])
        side.write("toss", "[ $(od -An -N1 -tu1 /dev/urandom) -lt 128 ] || ip route add blackhole 10.7.0.0/24\n")
        side.nodes["r1"]["binds"].append("toss:/toss")
    after.configure(1, "! Not the same files.")
    document = compare_sides(netns, before, after, "--boots", 30, "--soak", 0)
    assert document["status"] == "passed"
    assert [note["prefix"] for note in document["notes"]] == ["10.7.0.0/24"] * (document["before"]["boots"] > 1)


@pytest.mark.heavy
@pytest.mark.skipif(not (SHARED / "faults").exists(), reason="the faulty labs are not beside the checkout")
@pytest.mark.parametrize("name, summary", [("adjacency-lost", "the ospf adjacency over eth2 goes down on r1, r2"),
                                           ("other-table", "the route to 198.18.0.0/24 in table 100 changes on r1"),
                                           ("ecmp-member-swapped", "the route to 203.0.113.0/24 changes on r1")])
def test_the_faulty_labs(netns, name, summary):
    folder = shutil.copytree(SHARED / "faults" / name, netns.folder.parent / name, copy_function=shutil.copyfile)
    intent = ["--intent", folder / "intent.yml"] if (folder / "intent.yml").exists() else []
    assert summary in undeclared(compare(netns, folder / "before", folder / "after", *intent, *ONCE))
