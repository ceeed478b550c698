import json
import shutil

import pytest
import yaml
from harness import QUICK, SHARED

TIMERS = [*QUICK, "--soak", "0"]

EDGE = """\
edge# show running-config
Building configuration...

Current configuration:
!
frr version 8.4.4
frr defaults traditional
hostname edge
log syslog informational
agentx
!
ip route 192.0.2.77/32 100.64.0.0
!
interface eth0
 ip address 100.64.0.1/31
exit
!
interface Ethernet1/1.10
 ip address 10.0.0.1/24
 ipv6 address 2001:db8::1/64
 a line from the future
exit
!
interface lo
 ip address 10.255.0.1/32
 ipv6 address 2001:db8:ff::1/128
exit
!
router bgp 65001
 no bgp ebgp-requires-policy
 neighbor LAN peer-group
 neighbor LAN remote-as external
 bgp listen range 10.0.0.0/28 peer-group LAN
 neighbor 192.0.2.77 remote-as 64500
 neighbor 192.0.2.77 ebgp-multihop 2
 neighbor 192.0.2.77 update-source lo
 neighbor 192.0.2.77 password hunter2
 neighbor 10.0.0.99 remote-as 64501
 neighbor 2001:db8::99 remote-as 64501
 neighbor 2001:db8:ff::2 remote-as internal
 neighbor 2001:db8:ff::2 update-source lo
 neighbor 172.31.0.1 remote-as 64502
 !
 address-family ipv4 unicast
  neighbor 192.0.2.77 route-map TRANSIT in
 exit-address-family
 !
 address-family ipv6 unicast
  neighbor 2001:db8::99 activate
  neighbor 2001:db8:ff::2 activate
 exit-address-family
exit
!
ip prefix-list WANTED seq 5 permit 203.0.113.0/24
!
route-map TRANSIT deny 5
 match rpki invalid
exit
!
route-map TRANSIT permit 10
 match ip address prefix-list WANTED
exit
!
rpki
 rpki cache 192.0.2.9 3323 preference 1
exit
!
end
edge#
""".replace("\n", "\r\n")

INNER = """\
interface swp1
 ip address 10.0.0.2/24
router bgp 65002
 no bgp ebgp-requires-policy
 neighbor 10.0.0.1 remote-as 65001
"""


def init(lab, *arguments):
    status, output = lab.call("init", "--runtime", "netns", *TIMERS, *arguments)
    print(output)
    return status, output


def passed_checks(lab, folder):
    status, output = lab.call("run", "--runtime", "netns", "--json", "report.json", *TIMERS, folder)
    assert status == 0, output
    return [check["params"] | {"type": check["type"]} for check in json.loads((lab.folder / "report.json").read_text())["checks"]]


def test_production_configurations_become_a_lab_that_passes(netns):
    pasted = netns.write("prod/edge.txt", EDGE)
    netns.write("prod/inner/frr.conf", INNER)
    status, output = init(netns, "prod", "-o", "new")
    assert status == 0 and "not recorded" not in output
    assert [line.split(": ")[0].split()[-1] for line in output.splitlines() if "[SET ASIDE]" in line] == [
        f"prod/edge.txt:{line}" for line in (9, 10, 21, 56, 64)]
    assert "[PASSWORDS]" in output and "hunter2" not in output
    assert pasted.read_bytes() == EDGE.encode()

    checks = passed_checks(netns, "new")
    assert {check["neighbor"] for check in checks if (check["type"], check["node"]) == ("bgp_session", "edge")} == {
        "10.0.0.2", "10.0.0.99", "192.0.2.77", "172.31.0.1", "2001:db8::99", "2001:db8:ff::2"}
    learned = [check["prefix"] for check in checks if (check["type"], check["node"]) == ("route", "edge") and check.get("present", True)]
    assert "203.0.113.0/24" in learned and len(learned) == 9  # Two for each of the stubs' other four sessions.


def test_a_link_that_cannot_be_inferred_is_added_by_its_line(netns):
    for n in 1, 2:
        netns.write(f"r{n}.conf", f"router bgp 6500{n}\n bgp router-id 10.0.0.{n}\n neighbor swp{n} interface remote-as external\n")
    status, output = init(netns, "r1.conf", "r2.conf", "-o", "new")
    assert status == 1 and not (netns.folder / "new/netdryrun.yml").exists()
    topology = netns.folder / "new/topology.clab.yml"
    line = next(line for line in output.splitlines() if "[TO DO]" in line).split("`links`: ")[1]
    topology.write_text(text := topology.read_text() + f"    {line}\n")
    assert init(netns, "new")[0] == 0 and topology.read_text() == text
    assert {"type": "bgp_session", "node": "r1", "neighbor": "swp1"} in yaml.safe_load((netns.folder / "new/netdryrun.yml").read_text())["checks"]
    assert "--force replaces it" in init(netns, "new")[1]


def test_bad_input_writes_nothing(netns):
    netns.write("r1.conf", INNER)
    netns.write("notes.txt", "Dear all,\n")
    netns.write("huge.conf", "!" * (17 << 20))
    for name, complaint in ("notes.txt", "notes.txt:1: this is not an FRR configuration"), ("huge.conf", "limit of 16 MiB"):
        status, output = init(netns, "r1.conf", name, "-o", "new")
        assert status == 2 and complaint in output and not (netns.folder / "new").exists()


@pytest.mark.heavy
@pytest.mark.parametrize("name, node, prefix", [
    ("frr01", "router1", "192.168.13.0/24"), ("ebgp-chain", "r1", "192.168.3.0/24"), ("split-config", "r4", "192.168.0.0/24")])
def test_public_labs_without_their_topologies(netns, name, node, prefix):
    if not (source := SHARED / "public-labs" / name).is_dir():
        pytest.skip("needs ../shared/public-labs")
    shutil.copytree(source, netns.folder / "prod", ignore=shutil.ignore_patterns("*.yml", "*.yaml"), copy_function=shutil.copyfile)
    assert init(netns, "prod", "-o", "new")[0] == 0
    assert any((check["type"], check["node"], check.get("prefix")) == ("route", node, prefix) for check in passed_checks(netns, "new"))
