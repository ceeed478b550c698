import signal

import pytest
from harness import bgp_route, ping, prefixes, read_until, route, session

UP = session("r1", "10.0.12.2")
REACH = ping("r1", "192.168.2.1", source="192.168.1.1")
CUT = {"name": "cut", "link_down": {"node": "r1", "interface": "to2"}}
RING = (1, 2), (2, 3), (1, 3)


def with_scenarios(lab, *scenarios, checks=(UP,), **top):
    return lab.save(*checks, scenarios=list(scenarios), **top)


def edit(lab, name, old, new):
    lab.write(name, (lab.folder / name).read_text().replace(old, new))


@pytest.mark.long_in_containers
def test_the_example_passes(lab):
    result = lab.copy_example("frr-resilience").run(options=["--parallel", 2])
    assert result.status == "passed" and not result.warns_about_the_lab
    check = result.report["checks"][3]
    assert check["name"].startswith("[r1-r2 link fails] ce1: ping") and check["scenario"] == "r1-r2 link fails"
    # No timer stands in the way of this repair, and on the lab clock computing takes no time.
    assert check["recovery_s"] > 0 if result.report["environment"]["clock"] == "real" else 0 <= check["recovery_s"] <= 1


@pytest.mark.long
@pytest.mark.parametrize("safeguard, failing", [("maximum-prefix 20", "the customer floods"), ("prefix-list CUSTOMER in", "the customer hijacks r2")])
def test_the_example_fails_without_a_safeguard(netns, safeguard, failing):
    edit(netns.copy_example("frr-resilience"), "r1.conf", f"  neighbor 10.0.1.2 {safeguard}\n", "")
    edit(netns, "netdryrun.yml", "timeout: 60", "timeout: 20")
    checks = netns.run(options=["--parallel", 3]).report["checks"]
    assert {check.get("scenario") for check in checks if not check["passed"]} == {failing}


@pytest.mark.long
def test_a_ring_survives_any_cut_and_a_chain_does_not(netns):
    each = {"link_down": "each", "checks": [{**REACH, "timeout": 10}]}
    ring = with_scenarios(netns.bgp(*RING), each).run(options=["--parallel", 3, "--keep-on-failure"])
    assert ring.status == "passed" and netns.processes() == []
    assert [check["scenario"] for check in ring.report["checks"][1:]] == ["r1:to2 - r2:to1 down", "r2:to3 - r3:to2 down", "r1:to3 - r3:to1 down"]
    chain = with_scenarios(netns.sibling("chain").bgp(*RING[:2]), each, {"node_isolated": "r2", "checks": each["checks"]}).run()
    assert [check["passed"] for check in chain.report["checks"]] == [True, False, True, False]


@pytest.mark.long
@pytest.mark.parametrize("protocol", ["bgp", "ospf"])
def test_a_cut_behind_a_bridge_is_judged_only_when_the_far_end_has_noticed(netns, protocol):
    netns.bgp((1, 2)).links.clear()
    netns.nodes["switch"] = {"kind": "bridge"}
    for n in 1, 2:
        netns.link(f"r{n}:to{3 - n}", f"switch:p{n}")
        netns.configure_bgp(n, f"neighbor 10.0.12.{3 - n} timers " + ("4 12" if protocol == "bgp" else "1 3"))
        if protocol == "ospf":
            netns.write(f"r{n}/daemons", "bgpd=yes\nospfd=yes\n")
            netns.configure(n, f"interface to{3 - n}\n ip ospf area 0\n ip ospf network point-to-point\n ip ospf hello-interval 1\n"
                               " ip ospf dead-interval 14\ninterface lo\n ip ospf area 0\nrouter ospf")
    left_over = route("r2", "192.168.1.0/24" if protocol == "bgp" else "192.168.1.1/32", protocol=protocol)
    result = with_scenarios(netns, {**CUT, "checks": [{**left_over, "timeout": 2}]}, checks=[left_over]).run()
    assert result.status == "failed" and not any(sample["passed"] for sample in result.report["checks"][1]["history"])


def test_a_link_with_a_multipath_route_is_restored(netns):
    netns.bgp((1, 2), (2, 3), (3, 4), (1, 4)).configure_bgp(1, "bgp bestpath as-path multipath-relax")
    far = ping("r1", "192.168.3.1", source="192.168.1.1")
    assert with_scenarios(netns, {**CUT, "checks": [far]}, checks=[UP, far]).run().status == "passed"


def test_the_kernel_gets_back_the_next_hop_over_a_restored_link(netns):
    """Without a soak FRR 8 still has its old next-hop group, of which the kernel has kept one member."""
    triangle = (1, 2), (1, 3), (2, 3)
    netns.bgp(*triangle)
    for a, b in triangle:
        for own, peer in (a, b), (b, a):
            netns.write(f"r{own}/daemons", "bgpd=yes\nospfd=yes\n")
            netns.configure(own, f"interface to{peer}\n ip ospf area 0\n ip ospf network point-to-point\nrouter ospf")
    both = {"type": "command", "node": "r1", "run": "ip route show 10.0.23.0/24 | grep -c nexthop", "contains": "2"}
    cut, later = ({"name": name, "link_down": {"node": node, "interface": interface}, "checks": [check]}
                  for name, node, interface, check in [("cut", "r1", "to2", session("r1", "10.0.13.3")), ("later", "r1", "spare", both)])
    netns.host("h1")
    netns.link("r1:spare", "h1:eth1")
    assert with_scenarios(netns, cut, later, checks=[UP]).run(options=["--soak", 0]).status == "passed"


@pytest.mark.long
def test_a_session_between_loopbacks_does_not_outlive_an_isolation(netns):
    netns.bgp((1, 2))
    for n in 1, 2:
        peer = f"neighbor 192.168.{3 - n}.1"
        netns.configure(n, f"ip route 192.168.{3 - n}.1/32 10.0.12.{3 - n}")
        netns.configure_bgp(n, f"{peer} remote-as external", f"{peer} update-source lo", f"{peer} ebgp-multihop 9",
                            f"{peer} timers 5 15", f"{peer} timers connect 2")
    looped = session("r1", "192.168.2.1")
    result = with_scenarios(netns, {"node_isolated": "r2", "checks": [{**looped, "timeout": 2}]}, checks=[looped]).run()
    assert result.verdicts[1].startswith("fail: expected established")


def test_a_route_that_only_a_slow_timer_keeps_alive_is_no_pass(netns):
    netns.bgp((1, 2), (2, 3)).configure(2, "ip prefix-list OWN permit 192.168.2.0/24\nroute-map OWN permit 10\n match ip address prefix-list OWN\nexit\n"
                                           "ip prefix-list R1 permit 192.168.1.0/24\nroute-map R1 permit 10\n match ip address prefix-list R1\nexit")
    netns.configure_bgp(2, "bgp conditional-advertisement timer 20")
    netns.configure_bgp(2, "neighbor 10.0.23.3 advertise-map OWN exist-map R1", family="ipv4")
    kept_alive = route("r3", "192.168.2.0/24")
    result = with_scenarios(netns, {**CUT, "checks": [{**kept_alive, "timeout": 2}]}, checks=[kept_alive, route("r3", "192.168.1.0/24")]).run()
    assert result.verdicts[2] == "fail: not in the routing table"


def test_a_fault_that_takes_no_effect_is_no_pass(netns):
    netns.bgp((1, 2)).configure(2, "ip prefix-list OWN permit 192.168.2.0/24")
    netns.configure_bgp(2, "neighbor 10.0.12.1 prefix-list OWN out", family="ipv4")
    scenario = {"inject_routes": {"node": "r2", "prefixes": ["10.9.0.0/16"]}, "checks": [route("r1", "10.9.0.0/16", present=False)]}
    result = with_scenarios(netns, scenario, checks=[{**UP, "timeout": 90}], timeout=10).run()
    assert result.status == "failed" and "r2 has sent 1 of the injected routes to no peer" in result.verdicts[1]


@pytest.mark.long
def test_ten_thousand_routes_with_an_as_path(lab):
    inject = {"node": "r2", "count": 10_000, "from": "100.64.0.0/24", "as_path": "7 8"}
    checks = [UP, prefixes("r1", "10.0.12.2", exact=10_001), bgp_route("r1", "100.103.15.0/24", as_path="65002 7 8")]
    assert with_scenarios(lab.bgp((1, 2)), {"inject_routes": inject, "checks": checks}).run().status == "passed"


def test_scenarios_wait_for_the_main_checks(netns):
    result = with_scenarios(netns.bgp((1, 2)), {**CUT, "checks": [REACH]}, checks=[route("r1", "10.9.0.0/16", timeout=1)]).run()
    assert result.verdicts[1] == "fail: not run: the main checks did not pass"


@pytest.mark.long
def test_check_needs_consent_and_restores_the_lab_even_when_interrupted(netns):
    netns.bgp(*RING).configure_bgp(3, "neighbor 10.0.23.2 maximum-prefix 10", family="ipv4")
    netns.nodes["r1"]["exec"] = ["ip addr add 2001:db8::1/64 dev to2 nodad", "ip route add 10.7.0.0/16 via 10.0.12.2",
                                 "ip route add 2001:db8:7::/48 via 2001:db8::2"]
    netns.keep(session("r3", "10.0.23.2"), UP, prefixes("r1", "10.0.13.3", min=1))

    def state():
        return [netns.exec(node, "sh", "-c", "vtysh -c 'show running-config'; ip route show proto boot; ip -6 route show proto boot; ip -br addr;"
                                             "ip route show type blackhole; vtysh -c 'show bgp neighbors' | grep -c 'state = Established'")
                for node in ("r1", "r2", "r3")]

    before = state()
    both = {**CUT, "inject_routes": {"node": "r2", "count": 50, "from": "100.64.0.0/24", "as_path": 7}, "checks": [{**UP, "timeout": 800}]}
    with_scenarios(netns, both)
    assert "--no-scenarios" in netns.check().report["error"]
    assert netns.check(options=["--no-scenarios"]).report["summary"]["total"] == 1
    run = netns.begin("--scenarios", command="check")
    read_until(run, "applying the fault")
    read_until(run, "waiting for 1 positive check")
    assert "PfxCt" in netns.exec("r3", "vtysh", "-c", "show bgp summary")
    run.send_signal(signal.SIGINT)
    assert netns.finish(run, exit_status=130).status == "error"
    assert state() == before


@pytest.mark.long
def test_a_router_in_a_container_goes_down_and_comes_back(docker):
    frozen = {"type": "command", "node": "r2", "run": "cat /proc/[0-9]*/stat", "matches": r"\(watchfrr\) T"}
    assert with_scenarios(docker.bgp((1, 2)), {"node_down": "r2", "checks": [{**UP, "state": "down"}, frozen]}).run().status == "passed"


@pytest.mark.heavy
def test_each_node_goes_down_and_a_hosts_only_link_is_spared(netns):
    netns.bgp(*RING, (3, 4)).host("h1", "ip addr add 10.1.0.2/24 dev eth1")
    netns.link("r1:eth1", "h1:eth1")
    reach, down = {**REACH, "timeout": 5}, session("r4", "10.0.34.3", state="down")
    result = with_scenarios(netns, {"node_down": "each", "except": ["r1", "r4"], "checks": [reach]}, {"node_down": "r4", "checks": [down]},
                            {"node_isolated": "each", "except": "r[1-3]", "checks": [down]},
                            {"name": "only", "link_down": "each", "except": ["r2", "r1:to3"], "checks": [reach]}).run()
    assert [(check["scenario"], check["passed"]) for check in result.report["checks"][1:]] == [
        ("r2 down", False), ("r3 down", True), ("r4 down", False), ("r4 isolated", True), ("only: r3:to4 - r4:to3 down", True)]
    assert "it is down" in result.verdicts[3] and not result.warnings("not_restored")


def test_config_lines_and_communities_are_applied_and_taken_back(netns):
    netns.bgp((1, 2)).configure(1, "route-map IN permit 10\n set local-preference 150\nexit")
    netns.configure_bgp(1, "neighbor 10.0.12.2 route-map IN in", family="ipv4")
    lines = ("route-map IN permit 10\n set local-preference 300\nroute-map NEW permit 5\n set metric 7\ninterface to2\n description new\n"
             "router bgp 65001\n neighbor 10.0.12.2 description new\n address-family ipv4 unicast\n  no network 192.168.1.0/24\n")
    tagged = {"node": "r2", "prefixes": "10.9.0.0/16", "communities": ["no-export", "65002:7", "65002:1:2"]}
    result = with_scenarios(
        netns,
        {"config": {"node": "r1", "lines": lines}, "checks": [bgp_route("r1", "192.168.2.0/24", local_pref=300), route("r2", "192.168.1.0/24", present=False)]},
        {"config": {"node": "r1", "lines": ["router bgp 65001", "no neighbor 10.0.12.2"]}, "checks": [session("r2", "10.0.12.1", state="down")]},
        {"inject_routes": tagged, "checks": [bgp_route("r1", "10.9.0.0/16", local_pref=150, communities=tagged["communities"])]},
        {"config": {"node": "r1", "lines": ["ip route 10.8.0.0/16 blackhole", "no such line"]}, "checks": [UP]},
        {"config": {"node": "r1", "lines": ["router ospf"]}, "checks": [UP]},
        {"config": {"node": "r1", "lines": ["route-map IN permit 10"]}, "checks": [UP]}).run()
    assert all(verdict.startswith("pass") for verdict in result.verdicts[:5]) and not result.warnings("not_restored")
    for verdict, reason in zip(result.verdicts[5:], ("rejected a line", "needs ospfd", "change nothing"), strict=True):
        assert verdict.startswith("fail") and reason in verdict


@pytest.mark.long
def test_a_lost_ecmp_member_is_blamed_on_its_scenario_and_a_tie_on_none(netns):
    netns.bgp((1, 2), (2, 3), (3, 4), (1, 4))
    far = ping("r1", "192.168.3.1", source="192.168.1.1")
    assert with_scenarios(netns, {"link_down": "each", "except": "r3", "checks": [far]}).run().status == "passed"
    netns.configure(1, "ip route 10.7.0.0/16 10.0.12.2\nip route 10.7.0.0/16 10.0.14.4")
    damage = {"type": "command", "node": "r1", "run": "vtysh -c configure -c 'no ip route 10.7.0.0/16 10.0.14.4'; echo done", "contains": "done"}
    result = with_scenarios(netns, {**CUT, "checks": [damage]}, {"node_isolated": "r4", "checks": [far]}, timeout=20).run()
    assert "did not recover: the route to 10.7.0.0/16 changes on r1" in result.verdicts[1] and "not run" in result.verdicts[2]
