"""Each type of check in passing and failing twins, many to a lab."""

import subprocess

import pytest
import yaml
from harness import IMAGE, ping, prefixes, route, session


def check(kind, node, **keys):
    return {"type": kind, "node": node, **keys}


def judge(lab, passing, failing):
    """Both are pairs of a check and a part of its detail."""
    # The failing twins start once the lab is up.
    lab.keep(*(each for each, _ in passing))
    cases = [(each, "pass: ", part) for each, part in passing] + [(each, "fail: ", part) for each, part in failing]
    result = lab.check(*({**each, "timeout": 30 if verdict == "pass: " else 1} for each, verdict, _ in cases))
    wrong = [(each, seen) for (each, verdict, part), seen in zip(cases, result.verdicts, strict=True)
             if not (seen.startswith(verdict) and part in seen)]
    assert wrong == []
    assert all(each["evidence"] for each in result.report["checks"])
    return result


def host(lab, name, *exec_lines):
    """In a container it has the routers' image, by a name that does not say so."""
    lab.host(name, *exec_lines)
    if lab.runtime != "netns":
        subprocess.run(["docker", "tag", IMAGE, "netdryrun-test-host"], check=True)
        lab.nodes[name].update(image="netdryrun-test-host", cmd="sleep infinity")


def diamond(lab):
    """h1 - r1 - (r2, r3) - r4 - h4, in BGP with two equal paths. r3's link to r4 is narrow."""
    lab.bgp((1, 2), (1, 3), (2, 4), (3, 4))
    for n in 1, 4:
        host(lab, f"h{n}", "ip link set dev eth1 mtu 1500",
             f"ip addr add 172.16.{n}.9/24 dev eth1", f"ip addr add fd00:{n}::9/64 dev eth1 nodad",
             f"ip route add 0.0.0.0/1 via 172.16.{n}.1", f"ip route add 128.0.0.0/1 via 172.16.{n}.1",
             f"ip route add fd00::/16 via fd00:{n}::1")
        lab.link(f"h{n}:eth1", f"r{n}:host")
        lab.configure(n, f"interface host\n ip address 172.16.{n}.1/24\n ipv6 address fd00:{n}::1/64\nexit")
        lab.configure_bgp(n, "bgp bestpath as-path multipath-relax")
        lab.configure_bgp(n, f"network 172.16.{n}.0/24", family="ipv4")
    for n in range(1, 5):
        lab.configs[f"r{n}"] = "ip forwarding\nipv6 forwarding\n" + lab.configs[f"r{n}"]
    return lab


@pytest.mark.long_in_containers
def test_prefixes_next_hops_paths_sizes_and_commands(lab):
    diamond(lab)
    lab.configure_bgp(1, "neighbor 10.0.12.99 remote-as 65099", "neighbor 10.0.12.99 shutdown")
    lab.configure(1, "ip prefix-list OWN permit 192.168.1.0/24\nip prefix-list OWN permit 172.16.1.0/24")
    lab.configure_bgp(1, "neighbor 10.0.12.2 prefix-list OWN out", "neighbor 10.0.13.3 prefix-list OWN out", family="ipv4")
    host(lab, "switch", "ip link add br0 up type bridge", "ip link set eth1 master br0", "ip link set eth2 master br0")
    host(lab, "h5", "ip addr add 172.16.5.9/24 dev eth1")
    lab.link("r1:lan", "switch:eth1")
    lab.link("h5:eth1", "switch:eth2")
    lab.configure(1, "interface lan\n ip address 172.16.5.1/24\nexit")
    lab.configure_bgp(4, "neighbor 10.0.24.2 default-originate", family="ipv4")
    lab.configure(1, "ip route 10.1.0.0/24 10.0.12.2\nip route 10.1.0.0/24 10.0.13.3\nip route 10.2.0.0/24 10.0.12.2\n"
                     "ip route 10.3.0.0/24 10.0.12.77\nip route 10.4.0.0/24 10.0.13.3\nip route 10.5.0.0/24 blackhole")
    lab.configure(2, "ip route 10.2.0.0/24 10.0.12.1\ninterface lo\n ip address 10.1.0.1/32\nexit")
    lab.configure(3, "ip route 10.1.0.0/24 blackhole\nip route 10.4.0.0/24 10.0.34.4")
    lab.configure(4, "interface lo\n ip address 10.4.0.1/32\nexit\nip route 10.0.13.0/24 10.0.34.3")
    lab.nodes["r1"]["exec"] = ["ip link set dev host mtu 1500"]  # Or a large reply that comes by r2 is lost there.
    lab.nodes["r3"]["exec"] = ["ip link set dev to4 mtu 1400"]
    lab.nodes["r4"]["exec"] = ["ip link set dev to3 mtu 1400"]

    def sent(node, neighbor, **keys):
        return check("bgp_advertised", node, neighbor=neighbor, **keys)

    def path(node, target, **keys):
        return check("path", node, target=target, **keys)

    def command(run, **keys):
        return check("command", "r1", run=run, **keys)

    summary = "vtysh -c 'show bgp ipv4 unicast summary json'"
    judge(lab, [
        (route("r1", "172.16.4.0/24", min_next_hops=2), "2 next hops"),
        (route("r4", "172.16.1.0/24", min_next_hops=2), "2 next hops"),
        (route("r1", "172.16.4.0/24", next_hops=["10.0.12.2", "to3"]), "10.0.12.2%to2, 10.0.13.3%to3"),
        (prefixes("r2", "10.0.12.1", only=["192.168.0.0/16 le 24", "172.16.1.0/24"], includes=["192.168.0.0/16 ge 24"]), "2 prefixes"),
        (prefixes("r2", "10.0.12.1", never=["192.168.0.0/16", "10.0.0.0/8 le 32"]), "2 prefixes"),
        (sent("r1", "10.0.12.2", only=["192.168.1.0/24", "172.16.1.0/24"], exact=2), "2 prefixes advertised"),
        (sent("r4", "10.0.24.2", includes="0.0.0.0/0"), "advertised"),
        (path("h1", "172.16.4.9", via=["r1", "r4"], avoid="switch"), "h1 > r1 > r3 > r4 > h4"),
        (path("h1", "10.4.0.1", via="r3", avoid="r2"), "h1 > r1 > r3 > r4"),
        (path("h1", "172.16.5.9", avoid="r2"), "h1 > r1 > h5"),
        (path("h1", "fd00:1::1"), "h1 > r1"),
        (ping("h1", "10.4.0.1", size=1400, dont_fragment=True), "replies"),
        (ping("h1", "10.4.0.1", size=3000), "replies"),
        (ping("h1", "10.4.0.1", size=1401, dont_fragment=True, expect="failure"), "can forward only 1400 bytes"),
        (ping("h1", "fd00:1::1", size=1500, dont_fragment=True), "replies"),
        (command("vtysh -c 'show version'", contains="FRRouting", matches=r"^FRRouting \d+\."), "as expected"),
        (command(summary, json={"/as": 65001, "/peers/10.0.12.2/state": "Established"}), "as expected"),
        (check("bgp_session", "r1", peer="r3"), "established"),
        (check("connect", "h1", target="172.16.4.9", port=53), "netdryrun listened on h4"),
        (check("connect", "h1", target="172.16.4.9", port=53, protocol="udp"), "netdryrun listened on h4"),
    ], [
        (route("r1", "172.16.4.0/24", min_next_hops=3), "expected at least 3"),
        (route("r1", "172.16.4.0/24", next_hops="10.0.12.2"), "expected 10.0.12.2"),
        (route("r1", "10.2.0.0/24", next_hops=["10.0.12.2", "to2"]), "1 next hop"),
        (route("r1", "10.5.0.0/24", min_next_hops=1), "blackhole"),
        (prefixes("r2", "10.0.12.1", only="192.168.0.0/16 le 24"), "not allowed: 172.16.1.0/24"),
        (prefixes("r2", "10.0.12.1", never="192.168.0.0/16 le 32"), "not allowed: 192.168.1.0/24"),
        (prefixes("r2", "10.0.12.1", includes="192.168.0.0/16 ge 25"), "missing: 192.168.0.0/16 ge 25"),
        (prefixes("r2", "10.0.12.1", never="::/0"), "does not carry ipv6-unicast"),
        (prefixes("r1", "10.0.12.99", never="0.0.0.0/0"), "not established"),
        (sent("r1", "10.0.12.98", only=[]), "not configured"),
        (sent("r1", "10.0.12.2", only=[]), "not allowed"),
        (sent("r4", "10.0.24.2", never="0.0.0.0/0"), "not allowed: 0.0.0.0/0"),
        (path("h1", "172.16.4.9", via="r2"), "h1 > r1 > r3 > r4 > h4 does not pass r2"),
        (path("h1", "172.16.4.9", avoid="r3"), "passes r3"),
        (path("h1", "172.16.5.9", avoid="switch"), "switch bridges it"),
        (path("h1", "10.1.0.1"), "h1 > r1 > r3: r3 drops it: a blackhole route"),
        (path("h1", "10.2.0.1"), "a loop"),
        (path("h1", "10.3.0.1"), "r1 sends it to 10.0.12.77 on to2, but it does not answer"),
        (path("h1", "fd00:9::1"), "r1 drops it"),  # A container without privileges does not forward IPv6 at all.
        (path("r4", "198.51.100.1"), "r4 drops it: no route"),
        (path("h1", "172.16.4.8", avoid="switch"), "does not answer"),
        (path("h1", "172.16.4.9", vrf="red"), "VRF red does not exist"),
        (ping("h1", "10.4.0.1", size=1401, dont_fragment=True), "can forward only 1400 bytes"),
        (ping("h1", "10.4.0.1", size=1400, dont_fragment=True, expect="failure"), "expected none"),
        (ping("h1", "10.4.0.1", size=1501, dont_fragment=True, expect="failure"), "does not fit the node's own link"),
        (ping("h1", "fd00:1::1", size=1501, dont_fragment=True), "does not fit the node's own link"),
        (ping("h1", "10.4.0.1", size=100, source="10.9.9.9", expect="failure"), "did not run"),
        (command("vtysh -c 'show version'", contains="Quagga 0"), "lacks"),
        (check("connect", "h1", target="172.16.4.9", port=53, expect="failure"), "connected"),
        (command("FRRouting", contains="FRRouting"), "did not run"),
        (command("echo FRRouting; false", contains="FRRouting"), "status 1"),
        (command("echo FRRouting >&2", matches="FRR"), "does not match"),
        (command(summary, json={"/as": "65001"}), '/as is 65001, not "65001"'),
        (command(summary, json={"/peer": None}), "nothing at /peer"),
    ])

    result = lab.check(session(["r[12]", "r1"], "*", timeout=3), check("bgp_advertised", "r1", peer="r2", exact=2, name="own"))
    assert [(each["name"], each["passed"]) for each in result.report["checks"]] == [
        ("r1: BGP session to 10.0.12.2 is established", True), ("r1: BGP session to 10.0.12.99 is established", False),
        ("r1: BGP session to 10.0.13.3 is established", True), ("r2: BGP session to 10.0.12.1 is established", True),
        ("r2: BGP session to 10.0.24.4 is established", True), ("own (10.0.12.2)", True)]
    assert "r1 has no BGP session to r4" in lab.check(check("bgp_session", "r1", peer="r4", state="down")).report["error"]


def test_connect_tells_filters_from_closed_ports(netns):
    lab = diamond(netns)
    lab.write("filter.nft", """table inet filter {
        chain forward {
            type filter hook forward priority 0
            tcp dport 23 drop; tcp dport 24 reject with tcp reset; udp dport 69 drop; udp dport 70 reject; udp sport 71 drop
        }
        chain input { type filter hook input priority 0; udp dport 515 drop; }
    }\n""")
    for node in "r1", "h4":
        lab.nodes[node].setdefault("binds", []).append("filter.nft:/filter.nft")
    lab.nodes["r1"]["exec"] = ["nft -f /filter.nft"]
    silent = "import socket, signal; ports = [socket.socket(type=2) for _ in 'ab']; ports[0].bind(('', 514)); ports[1].bind(('', 515)); signal.pause()"
    lab.write("silent.py", silent)
    lab.nodes["h4"]["binds"].append("silent.py:/silent.py")
    lab.nodes["h4"]["exec"] += ["nft -f /filter.nft", "sh -c 'python3 /silent.py >/dev/null 2>&1 &'"]
    lab.configure(1, "ip route 10.6.0.0/24 172.16.1.9")
    lab.nodes["h1"]["sysctls"] = {"net.ipv4.ip_forward": 0}

    def connect(port, protocol="tcp", node="h1", target="172.16.4.9", **keys):
        return check("connect", node, target=target, port=port, protocol=protocol, **keys)

    judge(lab, [
        (connect(443), "connected; netdryrun listened on h4"),
        (connect(443, node="r4"), "netdryrun listened on h4"),
        (connect(53, "udp"), "answered; netdryrun listened on h4"),
        (connect(514, "udp"), "answered; a program listened on h4"),
        (connect(179, target="192.168.4.1"), "a program listened on r4"),
        (connect(443, target="fd00:1::1"), "connected"),
        (connect(53, "udp", target="fd00:1::1"), "answered"),
        (connect(23, expect="failure"), "timed out"),
        (connect(24, expect="failure"), "refused"),
        (connect(69, "udp", expect="failure"), "timed out"),
        (connect(70, "udp", expect="failure"), "refused"),
        (connect(515, "udp", expect="failure"), "timed out; a program listened"),
    ], [
        (connect(443, expect="failure"), "connected"),
        (connect(53, "udp", expect="failure"), "answered"),
        (connect(514, "udp", expect="failure"), "answered"),
        (connect(71, "udp", expect="failure"), "the datagram arrived"),
        (connect(71, "udp"), "did not come back"),
        (connect(23), "timed out"),
        (connect(70, "udp"), "refused"),
        (connect(23, target="172.16.4.8", expect="failure"), "no node has the address"),
        (check("path", "r1", target="10.6.0.1"), "h1 drops it: forwarding is off"),
        (connect(23, vrf="red", expect="failure"), "VRF red does not exist"),
    ])
    assert ":443 " not in lab.exec("h4", "ss", "-atn")


@pytest.mark.parametrize("filtering", [["r2"], ["r3"], ["r2", "r3"]], ids="+".join)
def test_a_port_is_blocked_only_if_it_is_on_every_equal_cost_path(netns, filtering):
    lab = diamond(netns)
    for node in filtering:
        lab.nodes[node]["exec"] = ["nft 'add table ip f; add chain ip f c { type filter hook forward priority 0; }'",
                                   "nft add rule ip f c tcp dport 23 drop", "nft add rule ip f c udp dport 69 drop"]
    result = lab.run(route("r1", "172.16.4.0/24", min_next_hops=2),
                     *(check("connect", "h1", target="172.16.4.9", port=port, protocol=protocol, expect="failure")
                       for protocol, port in [("tcp", 23), ("udp", 69)]), options=["--soak", 0])
    assert [each["passed"] for each in result.report["checks"]] == [True, len(filtering) == 2, len(filtering) == 2]
    assert result.warnings("one_path_tried") == []
    assert {each["why"]["node"] for each in result.report["checks"] if not each["passed"]} == {"r2", "r3"} - {*filtering}


@pytest.mark.long
def test_scenarios_match_sessions_too_and_hosts_need_only_busybox(netns):
    lab = netns.bgp((1, 2), (1, 3), (2, 3))
    host(lab, "h", "ip addr add 172.16.3.9/24 dev eth1", "ip route add 0.0.0.0/1 via 172.16.3.1",
         "ln -s /usr/bin/busybox /usr/local/sbin/ip")
    lab.link("h:eth1", "r3:host")
    lab.configure(3, "interface host\n ip address 172.16.3.1/24\nexit")
    lab.configure_bgp(3, "network 172.16.3.0/24", family="ipv4")
    scenarios = [{"name": f"r{n}", "link_down": {"node": f"r{n}", "interface": "to3"}, "checks": [
        check("bgp_session", f"r{n}", peer="r3", state="down"), check("bgp_session", f"r{n}", neighbor="*", timeout=3),
        check("path", f"r{n}", target="172.16.3.9", via=f"r{3 - n}")]} for n in (1, 2)]
    lab.save(session("r*", "*"), check("connect", "r3", target="172.16.3.9", port=1), scenarios=scenarios)
    checks = lab.run().report["checks"]
    assert len(checks) == 7 + 2 * 4
    assert [each["name"] for each in checks if not each["passed"]] == [
        "[r1] r1: BGP session to 10.0.13.3 is established", "[r2] r2: BGP session to 10.0.23.3 is established"]


def fabric(lab):
    """r1 and r2 are adjacent in every protocol, and share VNI 100. Their second link has no adjacency."""
    lab.bgp((1, 2))
    for n, peer in (1, 2), (2, 1):
        lab.write(f"r{n}/daemons", "".join(f"{daemon}=yes\n" for daemon in ("bgpd", "ospfd", "ospf6d", "isisd", "bfdd")))
        lab.configure(n, f"hostname r{n}\nrouter ospf\n ospf router-id {n}.{n}.{n}.{n}\nexit\n"
                         f"router ospf6\n ospf6 router-id {n}.{n}.{n}.{n}\nexit\n"
                         f"router isis core\n net 49.0001.0000.0000.000{n}.00\n is-type level-2-only\n lsp-gen-interval 1\nexit\n"
                         f"bfd\n peer 10.0.12.{peer}\n exit\n peer 10.0.12.9{n}\n exit\nexit")
        for interface, area in (f"to{peer}", 0), ("spare", n):
            lab.configure(n, f"interface {interface}\n ip ospf area {area}\n ip ospf network point-to-point\n"
                             f" ip ospf hello-interval 1\n ipv6 ospf6 area 0.0.0.{area}\n ipv6 ospf6 network point-to-point\n"
                             " ipv6 ospf6 hello-interval 1\nexit")
        lab.configure(n, f"interface to{peer}\n ip router isis core\n isis network point-to-point\nexit\n"
                         f"interface spare\n ip address 10.0.99.{n}/24\nexit\ninterface ghost\n ip ospf area 0\nexit")
        lab.configure_bgp(n, "address-family l2vpn evpn", f"neighbor 10.0.12.{peer} activate", "advertise-all-vni", "exit-address-family")
        lab.nodes[f"r{n}"]["exec"] = [
            line for vni in (100, 100 + n, 200) for line in (
                f"ip link add br{vni} type bridge", f"ip link add vx{vni} type vxlan id {vni} local 192.168.{n}.1 dstport 4789",
                f"ip link set dev vx{vni} master br{vni} {'down' if vni == 200 else 'up'}", f"ip link set dev br{vni} up")]
    lab.link("r1:spare", "r2:spare")
    return lab


@pytest.mark.long_in_containers
def test_a_vtep_that_gets_no_broadcasts_does_not_count(lab):
    lab.bgp((1, 2)).configure(1, "route-map HOSTS-ONLY permit 10\n match evpn route-type macip\nexit")
    for n, peer in (1, 2), (2, 1):
        lab.configure_bgp(n, "address-family l2vpn evpn", f"neighbor 10.0.12.{peer} activate", "advertise-all-vni", "advertise-svi-ip",
                          *["neighbor 10.0.12.2 route-map HOSTS-ONLY in"] * (n == 1), "exit-address-family")
        lab.nodes[f"r{n}"]["exec"] = ["ip link add br100 type bridge", f"ip link add vx type vxlan id 100 local 192.168.{n}.1 dstport 4789",
                                      "ip link set dev vx master br100 up", "ip link set dev br100 up", f"ip address add 172.16.0.{n}/24 dev br100"]
    is_listed = check("command", "r1", run="vtysh -c 'show evpn vni 100'", contains="192.168.2.1 flood: -")
    result = lab.run(is_listed, check("evpn", "r2", vni=100, remote_vteps=["192.168.1.1"]),
                     check("evpn", "r1", vni=100, remote_vteps=["192.168.2.1"], timeout=20))
    assert [each["passed"] for each in result.report["checks"]] == [True, True, False]
    assert result.report["checks"][2]["why"]["node"] == "r1"


@pytest.mark.long_in_containers
def test_adjacencies_and_vnis(lab):
    fabric(lab).router("r3", "hostname r3\nrouter ospf\n ospf router-id 3.3.3.3\nexit\n", "ospfd=yes\n")

    def adjacency(protocol, node="r1", **keys):
        return check("adjacency", node, protocol=protocol, **keys)

    passing, failing = [], []
    for protocol, neighbor in ("ospf", "2.2.2.2"), ("ospf6", "2.2.2.2"), ("isis", "r2"), ("bfd", "10.0.12.2"):
        for keys in {"neighbor": neighbor}, {"peer": "r2"}, {"interface": "to2", "neighbor": neighbor}:
            passing.append((adjacency(protocol, **keys), "on to2 is"))
            failing.append((adjacency(protocol, **keys, state="down"), "unexpectedly up"))
        for keys in {"interface": "spare"}, {"peer": "r3"}:
            passing.append((adjacency(protocol, **keys, state="down"), "no such neighbor"))
            failing.append((adjacency(protocol, **keys), "no such neighbor"))
        failing.append((adjacency(protocol, interface="ghost", state="down"), "there is no interface ghost"))
        failing.append((adjacency(protocol, neighbor="2.2.2.9", state="down"), "no other router of the lab goes by"))
    judge(lab, passing + [
        (adjacency("ospf", interface="to2"), "Full"),
        (adjacency("ospf", neighbor="10.0.12.2"), "Full"),
        (adjacency("ospf", neighbor="10.0.99.2", state="down"), "r2 is no neighbor"),
        (adjacency("ospf", neighbor="3.3.3.3", state="down"), "r3 is no neighbor"),
        (adjacency("bfd", neighbor="10.0.12.91", state="down"), "is down"),
        (check("evpn", "r1", vni=100, remote_vteps=["192.168.2.1"]), "up, with remote VTEPs 192.168.2.1"),
        (check("evpn", "r1", vni=101, remote_vteps=[]), "no remote VTEPs"),
        (check("bgp_advertised", "r1", peer="r2", afi="evpn", min=2), "advertised"),
    ], failing + [
        (adjacency("ospf", neighbor="192.168.2.1", state="down"), "adjacent as 2.2.2.2"),
        (adjacency("bfd", interface="to2"), "10.0.12.91 on to2 is down"),
        (adjacency("isis", "r3", interface="lo", state="down"), "isisd is not running"),
        (adjacency("ospf", interface="spare", vrf="red", state="down"), "red"),
        (check("evpn", "r1", vni=100, remote_vteps=[]), "192.168.2.1 is unexpected"),
        (check("evpn", "r1", vni=100, remote_vteps=["192.168.2.1", "192.168.3.1"]), "192.168.3.1 is missing"),
        (check("evpn", "r1", vni=102, remote_vteps=[]), "EVPN knows no VNI 102"),
        (check("evpn", "r1", vni=200, remote_vteps=[]), "vx200 is down"),
        (check("evpn", "r3", vni=100), "EVPN knows no VNI 100"),
    ])


@pytest.mark.long
@pytest.mark.parametrize("make, left_out, lines", [
    (diamond, 0, [route("r1", "172.16.4.0/24", protocol="bgp", min_next_hops=2), ping("h1", "172.16.4.9")]),
    (fabric, 4, [check("adjacency", "r1", protocol="isis", interface="to2"), check("evpn", "r1", vni=100, remote_vteps=["192.168.2.1"]),
                 check("bgp_advertised", "r1", neighbor="10.0.12.2", exact=2, only=["192.168.1.0/24", "192.168.2.0/24"])]),
], ids=["diamond", "fabric"])
def test_record_covers_the_whole_network(netns, make, left_out, lines):
    status, output = make(netns).save().call("record", "--runtime", "netns", "--settle", "2", "lab.clab.yml")
    assert status == bool(left_out) and (f"left {left_out} things out" in output) == bool(left_out), output
    recorded = yaml.safe_load((netns.folder / "netdryrun.yml").read_text())["checks"]
    assert [line for line in lines if line not in recorded] == []
    assert netns.run().status == "passed"
