"""Each lab has many faults at once, and every failure must be traced to its own."""

import pytest
from harness import bgp_route, ping, prefixes, route, session


def assert_causes(lab, result, cases):
    """A case is a check, the router to blame, a part of the line to blame, and a part of the text."""
    assert len(result.report["checks"]) == len(cases)
    for check, (_, node, statement, words) in zip(result.report["checks"], cases):
        why = check["why"]
        assert (why["node"], words in why["text"]) == (node, True), why["text"]
        if statement:
            assert statement in (lab.folder / why["file"]).read_text().splitlines()[why["line"] - 1], why
        assert why["evidence"], why["text"]


def run(lab, cases, timeout):
    lab.save(*[case[0] for case in cases], timeout=timeout)
    result = lab.finish(lab.begin())
    assert result.status == "failed"
    assert_causes(lab, result, cases)
    return result


@pytest.mark.long_in_containers
def test_faults_between_ases_are_traced_to_their_lines(lab):
    lab.bgp((1, 2), (2, 3), (2, 4), (2, 5), (2, 6))
    lab.configure(1, "".join(f"ip route 172.16.{n}.0/24 blackhole\n" for n in (1, 2, 4, 5, 6))
                  + "route-map LOCAL permit 10\n set community no-export\nexit\n"
                  + "route-map POISON permit 10\n set as-path prepend 65003\nexit")
    lab.configure_bgp(1, "network 172.16.1.0/24", "network 172.16.2.0/24 route-map LOCAL", "network 172.16.3.0/24",
                      "network 172.16.5.0/24 route-map POISON", "network 172.16.6.0/24", family="ipv4")
    lab.configure(2, "ip prefix-list SITES permit 172.16.1.0/25\nip prefix-list SITES permit 172.16.2.0/23 le 24\n"
                     "ip prefix-list SITES permit 172.16.4.0/22 le 24\nip prefix-list SITES permit 192.168.1.0/24\n"
                     "ip route 192.168.1.128/25 blackhole\nroute-map FROM-1 permit 10\n match ip address prefix-list SITES\nexit")
    lab.configure(1, "interface lo\n ip address 192.168.1.129/32")
    lab.configure_bgp(2, "neighbor 10.0.12.1 route-map FROM-1 in", "neighbor 10.0.26.6 route-map MISSPELT in", family="ipv4")
    lab.configure_bgp(4, "neighbor 10.0.24.2 remote-as 65020")
    lab.configure_bgp(5, "neighbor 10.0.25.2 password s3cret")
    result = run(lab, [
        (route("r3", "172.16.1.0/24"), "r2", "permit 172.16.1.0/25", "prefix list SITES has no entry"),
        (route("r3", "172.16.2.0/24"), "r1", "set community no-export", "no-export"),
        (route("r3", "172.16.3.0/24"), "r1", "network 172.16.3.0/24", "no route of its own"),
        (route("r3", "172.16.4.0/24"), "r1", "ip route 172.16.4.0/24", "nothing there puts it into BGP"),
        (bgp_route("r3", "172.16.5.0/24"), "r1", "prepend 65003", "its own AS"),
        (route("r3", "172.16.6.0/24", present=False), "r2", "permit 172.16.4.0/22", "r1 originates 172.16.6.0/24 by"),
        (ping("r3", "192.168.1.129", source="192.168.3.1"), "r2", "192.168.1.128/25 blackhole", "r2 drops packets"),
        (session("r2", "10.0.24.4"), "r4", "remote-as 65020", "but it is in AS 65002"),
        (route("r3", "192.168.4.0/24"), "r4", "remote-as 65020", "but it is in AS 65002"),
        (session("r2", "10.0.25.5"), "r5", "password", "password"),
        (prefixes("r2", "10.0.26.6", min=1), "r2", "MISSPELT", "route map MISSPELT is not defined"),
    ], timeout=20)
    causes = [check["why"]["cause"] for check in result.report["checks"]]
    assert causes[7] == causes[8] and len(set(causes)) == len(causes) - 1
    assert "s3cret" not in (lab.folder / "report.json").read_text()
    status, output = lab.call("validate")
    assert status == 0 and output.count("is used but not defined") == 1 and "route map MISSPELT" in output


@pytest.mark.long
def test_a_failure_is_followed_down_to_the_igp(netns):
    lab = netns

    def link(name, address):
        return f"interface {name}\n ip address {address}/24\n ip ospf area 0\n ip ospf network point-to-point\n ip ospf hello-interval 1\nexit\n"

    def router(n, links, bgp):
        lab.router(f"r{n}", f"interface lo\n ip address 10.9.9.{n}/32\n ip ospf area 0\n ip address 192.168.{n}.1/24\nexit\n{links}"
                            f"router ospf\n ospf router-id 10.9.9.{n}\nexit\nrouter bgp 65000\n bgp router-id 10.9.9.{n}\n"
                            " no bgp ebgp-requires-policy\n neighbor CORE peer-group\n neighbor CORE remote-as internal\n"
                            f" neighbor CORE update-source 10.9.9.{n}\n neighbor CORE timers connect 1\n{bgp}exit\n",
                   daemons="bgpd=yes\nospfd=yes\n")

    spokes = range(2, 6)
    router(1, "".join(link(f"to{n}", f"10.0.{n}.1") for n in spokes),
           "".join(f" neighbor 10.9.9.{n} peer-group CORE\n" for n in spokes) + " neighbor CORE route-reflector-client\n")
    for n in spokes:
        router(n, link("to1", f"10.0.{n}.2"), f" neighbor 10.9.9.1 peer-group CORE\n network 172.16.{n}.0/24\n")
        lab.configure(n, f"ip route 172.16.{n}.0/24 blackhole")
        lab.link(f"r1:to{n}", f"r{n}:to1")
    lab.nodes["r3"]["exec"] = ["ip link set to1 mtu 1400"]
    lab.configs["r4"] = lab.configs["r4"].replace("hello-interval 1", "hello-interval 2")
    lab.configs["r5"] = lab.configs["r5"].replace("exit\nip route", " neighbor 10.1.0.6 remote-as 65006\nexit\nip route")
    lab.configure(5, "interface to6\n ip address 10.1.0.5/24")
    lab.router("r6", "interface to5\n ip address 10.1.0.6/24\nexit\nip route 172.16.6.0/24 blackhole\nrouter bgp 65006\n"
                     " no bgp ebgp-requires-policy\n neighbor 10.1.0.5 remote-as 65000\n network 172.16.6.0/24\nexit\n")
    lab.link("r5:to6", "r6:to5")
    run(lab, [
        (ping("r2", "192.168.3.1"), "r3", "mtu 1400", "the MTU of the link"),
        (route("r2", "172.16.3.0/24"), "r3", "mtu 1400", "the session between r1 and r3 is down"),
        (route("r2", "172.16.4.0/24"), "r4", "hello-interval 2", "hello interval"),
        ({"type": "adjacency", "node": "r1", "protocol": "ospf", "interface": "to4"}, "r4", "hello-interval 2", "hello interval"),
        (route("r2", "172.16.6.0/24"), "r5", "neighbor 10.9.9.1", "does not set itself as the next hop"),
    ], timeout=30)


def test_the_innocent_end_of_a_session_is_not_blamed(netns):
    lab = netns.bgp((1, 2), (2, 3), (2, 4), (2, 5))
    lab.configs["r2"] = lab.configs["r2"].replace("neighbor 10.0.12.1 remote-as 65001", "neighbor ANY peer-group\n neighbor ANY remote-as external\n"
                                                                                      " bgp listen range 10.0.12.0/24 peer-group ANY")
    lab.configure_bgp(1, "neighbor 10.0.12.2 remote-as 65020")
    lab.configure(2, "bgp community-list standard TAG permit 65002:1\nroute-map IN permit 10\n set community 65002:1\nexit\n"
                     "route-map OUT permit 10\n match community TAG\nexit")
    lab.configure_bgp(2, "neighbor 10.0.23.3 route-map OUT in", "neighbor 10.0.24.4 route-map IN in", "neighbor 10.0.24.4 route-map OUT out",
                      "neighbor 10.0.24.4 default-originate", family="ipv4")
    lab.configure_bgp(5, "bgp minimum-holdtime 200")
    run(lab, [
        (session("r1", "10.0.12.2"), "r1", "remote-as 65020", "but it is in AS 65002"),
        (route("r2", "192.168.3.0/24"), "r2", "community-list standard TAG", "no entry of route map OUT"),
        (route("r4", "0.0.0.0/0", present=False), "r2", "default-originate", "r2 originates"),
        (session("r2", "10.0.25.5"), "r5", "minimum-holdtime", "demands a longer hold time"),
    ], timeout=20)


@pytest.mark.long
def test_a_setting_that_leaves_isis_adjacencies_up_is_found(netns):
    lab, ring = netns, [(1, 2), (2, 4), (3, 4), (1, 3), (4, 5)]
    for n in range(1, 6):
        lab.router(f"r{n}", f"router isis C\n net 49.0001.0000.0000.000{n}.00\n is-type level-2-only\n lsp-gen-interval 1\nexit\n"
                            f"interface lo\n ipv6 address fd00::{n}/128\n ipv6 router isis C\n isis passive\nexit\n", daemons="isisd=yes\n")
    for a, b in ring:
        lab.link(f"r{a}:to{b}", f"r{b}:to{a}")
        for own, peer in (a, b), (b, a):
            lab.configure(own, f"interface to{peer}\n ipv6 router isis C\n isis network point-to-point\nexit")
    lab.configure(3, "router isis C\n topology ipv6-unicast\nexit")
    lab.configure(5, "router isis C\n domain-password md5 s3cret\nexit")
    run(lab, [
        (route("r1", "fd00::4/128", min_next_hops=2), "r3", "topology ipv6-unicast", "the isis topology"),
        (route("r5", "fd00::2/128"), "r5", "domain-password", "the password of the isis LSPs"),
    ], timeout=60)
    assert "s3cret" not in (lab.folder / "report.json").read_text()
