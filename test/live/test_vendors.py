"""EOS, Junos and SR Linux against stand-ins that replay captures, and the systems with FRR inside against live FRR."""

import pytest
import yaml
from harness import bgp_route, ping, prefixes, route, session
from test_compare import compare_sides, record, undeclared
from vendors import CAPTURES, capture, eos, junos, srlinux

needs_captures = pytest.mark.skipif(not CAPTURES.exists(), reason="the captures are not beside the checkout")


def compare_routers(lab, before, after, *options):
    sides = [vendor.add_to(lab.sibling(f"lab/{name}"), "v1") for name, vendor in (("before", before), ("after", after))]
    return compare_sides(lab, *sides, *options)


def recorded(lab):
    return [" ".join(str(value) for key, value in check.items() if key != "node")
            for check in yaml.safe_load((lab.folder / "netdryrun.yml").read_text())["checks"]]


@needs_captures
def test_checks_on_three_vendors_that_are_still_booting(standin):
    for name, vendor in ("e1", eos()), ("j1", junos()), ("s1", srlinux()):
        vendor.add_to(standin, name)
    standin.write("s1/answers/ping", capture("srlinux/ping_ok.txt"))
    standin.replace_program("s1", "ip", 'case $* in "netns exec srbase-default ping -c 5 "*) exec cat /answers/ping ;; esac; exec /usr/bin/ip "$@"')
    expected = [
        (session("e1", "*"), "pass: established"),
        (prefixes("e1", "10.0.1.1", exact=4), "pass: 4 prefixes accepted"),
        (route("e1", "10.100.0.0/24"), "pass: active via bgp"),
        (ping("e1", "10.100.0.1", count=5), "pass: 5/5 replies"),
        (route("e1", "0.0.0.0/0", present=False), "pass: absent"),
        (route("e1", "0.0.0.0/0", present=False, vrf="RED"), "fail: IP routing is disabled in vrf RED"),
        (prefixes("j1", "10.0.12.0", exact=4), "pass: 4 prefixes accepted"),
        (route("j1", "10.100.2.0/24", vrf="CUSTOMERS"), "pass: active via bgp"),
        (bgp_route("j1", "10.30.0.0/24", present=False), "pass: absent from the BGP table"),
        (route("j1", "0.0.0.0/0", present=False, vrf="NOPE"), "fail: routing instance NOPE does not exist"),
        (prefixes("s1", "10.0.100.2", exact=1), "pass: 1 prefix accepted"),
        (route("s1", "192.168.20.0/24"), "pass: active via bgp"),
        (ping("s1", "8.8.8.8", count=5), "pass: 5/5 replies"),
        (route("s1", "0.0.0.0/0", present=False), "pass: absent"),
        (route("s1", "0.0.0.0/0", present=False, vrf="RED"), "fail: network-instance RED is down")]
    result = standin.run(*(check for check, _ in expected))
    assert result.verdicts == [verdict for _, verdict in expected]
    assert not result.warnings("not_quiet")


@needs_captures
def test_a_line_that_eos_refused_is_a_boot_error(standin):
    standin.write("e1.cfg", "router bgp 65001\n   neighbor 10.0.12.2 defualt-originate\n   neighbor 10.0.12.2 maximum-routes twelve\n")
    eos(startup="startup_errors_two.txt").add_to(standin, "e1", **{"startup-config": "e1.cfg"})
    error = standin.run(session("e1", "10.0.1.1")).report["error"]
    assert "e1.cfg:2: EOS refused 'neighbor 10.0.12.2 defualt-originate'" in error and "e1.cfg:3: " in error


@pytest.mark.long
@needs_captures
def test_compare_on_eos_names_what_it_cannot_read(standin):
    document = compare_routers(standin, eos(), eos())
    assert document["status"] == "inconclusive" and document["not_compared"][0].startswith("v1:communities (no capture for")
    assert compare_routers(standin, eos(), eos(), "--exclude", "communities")["status"] == "passed"
    document = compare_routers(standin, eos(), eos(('"localPreference": 150', '"localPreference": 170')))
    assert document["status"] == "failed" and "10.102.0.0/24" in undeclared(document)[0]
    assert "the eos driver cannot compare its safeguards" in str(document["warnings"])


@pytest.mark.long
@needs_captures
@pytest.mark.parametrize("vendor, change, prefix", [(junos, ("65002:1001", "65002:1002"), "10.30.1.0/24"),
                                                    (srlinux, ("64666", "64667"), "192.168.20.0/24")])
def test_compare_finds_a_changed_attribute_and_nothing_else(standin, vendor, change, prefix):
    assert compare_routers(standin, vendor(), vendor())["status"] == "passed"
    document = compare_routers(standin, vendor(), vendor(change))
    assert document["status"] == "failed" and prefix in str(document["differences"]) and change[1] in str(document["differences"])


@pytest.mark.long
@needs_captures
@pytest.mark.parametrize("vendor, is_whole, checks", [
    (lambda: eos(ospf="ospf_neighbors.json"), False, ["bgp_prefixes 10.0.1.1 4", "route 10.100.0.0/24 bgp", "adjacency ospf Ethernet2", "adjacency bfd 7.7.7.7"]),
    (junos, False, ["bgp_prefixes 10.0.12.0 4", "bgp_prefixes 10.0.23.1 0", "route CUSTOMERS 10.100.2.0/24 bgp"]),
    (srlinux, True, ["bgp_prefixes 10.0.100.2 1", "route 192.168.20.0/24 bgp", "bgp_advertised 10.0.100.2 2 ['10.0.100.0/30', '192.168.10.1/32']"]),
], ids=["eos", "junos", "srlinux"])
def test_a_recording_passes_and_names_what_it_lacks(standin, vendor, is_whole, checks):
    status, output = record(vendor().add_to(standin, "v1").save(), "lab.clab.yml")
    assert (status, "the advertised prefixes of v1 cannot be read: no capture for" in output) == ((0, False) if is_whole else (1, True))
    assert set(checks) <= set(recorded(standin))
    assert standin.run().status == "passed"


def as_system(lab, node, kind, start=""):
    """FRR starts only once the node has first been asked whether it is ready, as it does some time after such a deploy."""
    lab.write(f"{node}/start", f"until [ -e /asked ]; do sleep 0.1; done\n{start}\n/usr/lib/frr/docker-start &\n"
                               "until pidof watchfrr && ! pidof watchfrr.sh vtysh && vtysh -c 'show bgp summary' | grep -q Neighbor; do sleep 0.2; done\n"
                               "touch /started; echo $STATUS >/tmp/vyos-config-status; wait\n")
    lab.nodes[node].update(kind=kind, cmd="sh /start", env={"STATUS": "0"})
    lab.nodes[node]["binds"].append(f"{node}/start:/start")
    if kind == "cvx":
        lab.replace_program(node, "systemctl", '[ "$*" = is-system-running ] || exit 2\ntouch /asked\n[ -e /started ] && echo degraded || echo starting; exit 1')
    else:
        program = "cat" if kind == "vyosnetworks_vyos" else "vtysh"
        lab.replace_program(node, program, f'case $* in *vyos-config-status | *"show daemons") touch /asked; [ -e /started ] || exit 1 ;; esac\nexec /usr/bin/{program} "$@"')


def systems(lab):
    """SONiC's port is a bridge on the topology's link, as its switch joins the two."""
    lab.bgp((1, 2), (2, 3))
    lab.links[0]["endpoints"][0] = "r1:eth1"
    lab.configs["r1"] = lab.configs["r1"].replace("to2", "Ethernet0")
    as_system(lab, "r1", "sonic-vs", "ip link add Ethernet0 up type bridge; ip link set eth1 master Ethernet0")
    as_system(lab, "r2", "vyosnetworks_vyos")
    as_system(lab, "r3", "cvx")
    return lab


@pytest.mark.long
def test_systems_with_frr_inside_are_awaited_checked_recorded_and_compared(standin):
    result = systems(standin).run(session("r1", "10.0.12.2"), route("r1", "192.168.3.0/24", next_hops=["Ethernet0"]), prefixes("r2", "*", min=1),
                                  ping("r3", "192.168.1.1", source="192.168.3.1"), route("r3", "0.0.0.0/0", present=False))
    assert result.status == "passed" and not result.warns_about_the_lab
    assert record(standin, "lab.clab.yml", "--force")[0] == 0 and "route 192.168.3.0/24 bgp" in recorded(standin)
    before, after = (systems(standin.sibling(f"lab/{name}")) for name in ("before", "after"))
    after.configure_bgp(3, "no network 192.168.3.0/24", family="ipv4")
    document = compare_sides(standin, before, after)
    assert document["status"] == "failed" and not document["not_compared"] and "192.168.3.0/24" in str(undeclared(document))


@pytest.mark.long
def test_a_boot_configuration_that_vyos_refused_is_a_boot_error(standin):
    as_system(standin.bgp((1, 2)), "r1", "vyosnetworks_vyos")
    standin.nodes["r1"]["env"]["STATUS"] = "1"
    assert "r1: VyOS failed to load its boot configuration" in standin.run(session("r1", "10.0.12.2")).report["error"]


@pytest.mark.parametrize("kind", ["ceos", "crpd", "sonic-vs", "vyosnetworks_vyos", "cvx"])
def test_netns_refuses_a_vendors_kind_by_name(netns, kind):
    netns.bgp((1, 2)).nodes["r2"]["kind"] = kind
    assert f"kind '{kind}' (node r2)" in netns.run(session("r1", "10.0.12.2")).report["error"]
