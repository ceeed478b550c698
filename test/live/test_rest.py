"""Labs whose fault comes only after the checks have first passed, each beside a healthy twin."""

import pytest
from harness import ping, route, session

UP = session("r1", "10.0.12.2")
NO_DEFAULT = route("r1", "0.0.0.0/0", present=False)

twins = pytest.mark.parametrize("broken", [True, False], ids=["broken", "healthy"])


def open_late(lab, a, b, seconds):
    for own, peer in (a, b), (b, a):
        lab.configure_bgp(own, f"neighbor 10.0.{a}{b}.{peer} timers delayopen {seconds}")


@twins
def test_a_session_that_a_prefix_limit_ends_after_its_check_passed(netns, broken):
    netns.bgp((1, 2), (2, 3)).configure_bgp(1, f"neighbor 10.0.12.2 maximum-prefix {2 if broken else 4}", family="ipv4")
    netns.configure_bgp(3, "no bgp network import-check")
    netns.configure_bgp(3, "network 10.3.0.0/24", "network 10.3.1.0/24", family="ipv4")
    open_late(netns, 2, 3, 10)
    result = netns.run(UP, NO_DEFAULT, options=["--soak", 0])
    assert result.status == ("failed" if broken else "passed")
    assert result.verdicts[0].startswith("fail: stopped being true between" if broken else "pass")


IGPS = {
    "ospf": ("ip ospf area 0", "router ospf", "default-information originate always", "0.0.0.0/0"),
    "ospf6": ("ipv6 ospf6 area 0", "router ospf6\n ospf6 router-id 0.0.0.{n}", "default-information originate always", "::/0"),
    "isis": ("ip router isis lab", "router isis lab\n net 49.0000.0000.000{n}.00", "default-information originate ipv4 level-1 always", "0.0.0.0/0"),
}


@twins
@pytest.mark.parametrize("protocol", IGPS)
def test_an_igp_that_is_still_forming_is_awaited(netns, protocol, broken):
    on_link, instance, leak, default = IGPS[protocol]
    for n in 1, 2:
        netns.router(f"r{n}", f"{instance.format(n=n)}\n {leak if broken and n == 2 else '!'}\nexit\n"
                              f"interface lan\n ip address 10.0.0.{n}/24\n {on_link}\n", daemons=f"{protocol}d=yes\n")
    netns.link("r1:lan", "r2:lan")
    result = netns.run(ping("r1", "10.0.0.2"), route("r1", default, present=False), options=["--soak", 0])
    assert result.status == ("failed" if broken else "passed") and not result.warnings("not_quiet")


@twins
def test_a_router_that_holds_its_updates_back_is_awaited_past_the_timeout(netns, broken):
    netns.bgp((1, 2), (1, 3))
    # It waits for a neighbor that is not there, and promises no End-of-RIB.
    netns.configs["r3"] = netns.configs["r3"].replace(
        " no bgp ebgp", " bgp graceful-restart-disable\n update-delay 20\n neighbor 10.0.13.9 remote-as 9\n no bgp ebgp")
    guard = route("r1", "192.168.3.0/24" if broken else "192.168.4.0/24", present=False)
    result = netns.save({**UP, "timeout": 90}, guard, timeout=10).run(options=["--soak", 0])
    assert result.status == ("failed" if broken else "passed") and not result.warnings("not_quiet")


@twins
def test_a_router_that_hangs_is_an_error(netns, broken):
    netns.bgp((1, 2), (2, 3))
    open_late(netns, 2, 3, 10)
    netns.nodes["r2"]["exec"] = [f"sh -c '(sleep 6; kill -{'STOP' if broken else 'CONT'} $(cat /run/frr/bgpd.pid)) >/dev/null 2>&1 &'"]
    result = netns.save({**UP, "timeout": 90}, NO_DEFAULT, timeout=20).run()
    assert result.status == ("error" if broken else "passed")
    assert (result.report["error"] or "").startswith("r2 cannot be read") == broken


def test_a_session_with_nothing_at_its_far_end_is_not_awaited(netns):
    netns.bgp((1, 2), (1, 3)).configure_bgp(3, "no neighbor 10.0.13.1")
    result = netns.run(UP, NO_DEFAULT)
    assert result.status == "passed" and result.report["checks"][1]["offset_s"] < 90 and not result.warnings("not_quiet")
    assert "r1 to 10.0.13.3 (r3 has no session back)" in result.warnings("one_sided_session")[0]
