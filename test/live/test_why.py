"""Each lab has many faults at once, and every failure must be traced to its own."""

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
