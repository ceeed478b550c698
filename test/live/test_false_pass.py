"""Labs that would fool a simple runner, each beside a healthy twin."""

import pytest
from harness import REAL_CLOCK, ping, prefixes, read_until, route, session

UP = session("r1", "10.0.12.2")
NO_DEFAULT = route("r1", "0.0.0.0/0", protocol="bgp", present=False)
twins = pytest.mark.parametrize("leaks", [True, False], ids=["leaking", "healthy"])


@pytest.mark.parametrize("line", ["nieghbor 10.0.12.2 shutdown", "neighbor 10.0.12.7 route-map X in", "neighbor 10.0.12.2 remote-as"])
def test_a_skipped_config_line_is_an_error(lab, line):
    lab.bgp((1, 2)).configure_bgp(1, line)
    number = lab.configs["r1"].splitlines().index(" " + line) + 1
    result = lab.run(UP)
    assert result.status == "error" and result.report["checks"][0]["attempts"] == 0
    assert f"r1: r1/frr.conf:{number}: FRR rejected '{line}'" in result.report["error"]
    assert "(1 boot error)" in result.report["error"] and "--allow-boot-errors" in result.report["error"]
    allowed = lab.run(UP, options=["--allow-boot-errors"])
    assert allowed.status == "passed" and len(allowed.warnings("boot_error")) == 1


def test_an_address_that_zebra_refuses_is_an_error(netns):
    """FRR 10.3 crashes on this at varying points, so what it prints is in test/lab/boot_faults_test.cpp."""
    netns.bgp((1, 2)).configure(1, "interface lo\n ip address 127.0.0.0/0")
    assert "FRR rejected" in netns.run(UP).report["error"]


def test_a_line_refused_for_its_values_is_an_error(lab):
    lab.bgp((1, 2)).configure(1, "ip prefix-list X permit 10.0.0.0/16 le 8")
    assert "FRR rejected" in lab.run(UP).report["error"]


@pytest.mark.long_in_containers
def test_a_skipped_line_in_a_daemons_own_file_is_an_error(lab):
    lab.write("daemons", "bgpd=yes\n")
    lab.write("bgpd.conf", "router bgp 1\n nieghbor 10.0.0.1 remote-as 2\n")
    lab.nodes["r1"] = {"binds": ["daemons:/etc/frr/daemons", "bgpd.conf:/etc/frr/bgpd.conf"]}
    assert "bgpd.conf:2: FRR rejected 'nieghbor" in lab.run(UP).report["error"]
    lab.write("bgpd.conf", "router bgp 1\n neighbor 10.0.0.1 shutdown\n")
    assert "bgpd.conf:2: FRR rejected 'neighbor" in lab.run(UP).report["error"]


@pytest.mark.long
def test_the_files_that_mgmtd_reads_from_frr_9_are_judged_like_the_others(netns):
    netns.write("zebra.conf", "interface lo\n ip address 10.1.1.1/32\nip forwarding\n")
    netns.nodes["r1"] = {"binds": [f"{name}.conf:/etc/frr/{name}.conf" for name in ["zebra", "staticd"]]}
    good, there = "ip route 10.9.0.0/16 blackhole\n", route("r1", "10.1.1.1/32")
    netns.write("staticd.conf", good)
    assert netns.run(there, route("r1", "10.9.0.0/16")).status == "passed"
    for misplaced_or_refused in "router ospf", "ip route 10.9.0.0/16 10.0.0.1":
        netns.write("staticd.conf", f"{good}{misplaced_or_refused}\n")
        error = netns.run(there).report["error"]
        assert error.startswith("r1: staticd.conf") and "zebra.conf" not in error


@pytest.mark.long_in_containers
def test_a_failed_exec_is_an_error_but_an_address_that_is_there_is_not(lab):
    lab.bgp((1, 2)).nodes["r1"]["exec"] = ["ip addr add 192.168.1.1/24 dev lo", "vtysh -c conf -c 'ip route 10.9.0.0/16 blackhole'"]
    assert lab.run(UP, route("r1", "10.9.0.0/16", protocol="static")).status == "passed"
    lab.nodes["r1"]["exec"] += ["ip link set nope up", "sh -c 'vtysh -c nonsense; true'", "no-such-program"]
    error = lab.run(UP).report["error"]
    assert "exec 'ip link set nope up' failed" in error and "(3 boot errors)" in error


@pytest.mark.parametrize("signal, cause", [("KILL", "\n"), ("ABRT", " (it crashed: STATIC: Received signal 6 ")])
def test_a_daemon_that_is_gone_after_the_boot_is_an_error_with_frrs_cause(lab, signal, cause):
    # Stopped, watchfrr cannot bring it back.
    lab.bgp((1, 2)).nodes["r2"]["exec"] = [
        f"sh -c 'kill -STOP $(cat /run/frr/watchfrr.pid); kill -{signal} $(cat /run/frr/staticd.pid); sleep 3'"]
    assert lab.run(UP).report["error"].startswith("r2: staticd is switched on, but is not running" + cause)


@pytest.mark.parametrize("how, said", [("kill -9 $(cat /run/frr/bgpd.pid)", "bgpd on r3"), ("kill -USR1 1", "node r3"),
                                       ("kill -ABRT $(cat /run/frr/bgpd.pid)", "bgpd on r3 died (it crashed: BGP: Received signal 6 ")])
def test_what_dies_during_the_run_is_an_error(netns, how, said):
    netns.bgp((1, 2), (2, 3)).replace_program("r3", "ping", f'/usr/bin/ping "$@"; {how}')
    assert said in netns.run(UP, ping("r3", "10.0.23.9", expect="failure")).report["error"]


def test_a_daemon_that_watchfrr_restarts_is_an_error(docker):
    docker.bgp((1, 2)).nodes["r2"]["exec"] = ["sh -c '(sleep 12; kill -9 $(cat /run/frr/staticd.pid)) >/dev/null 2>&1 &'"]
    assert "staticd on r2" in docker.run(UP, {**NO_DEFAULT, "hold": 25}).report["error"]


def test_a_file_that_changes_during_the_run_is_an_error(netns):
    netns.bgp((1, 2)).save(UP, NO_DEFAULT)
    run = netns.begin(*REAL_CLOCK)
    read_until(run, "waiting")
    netns.write("r2/frr.conf", "")
    assert "r2/frr.conf changed during the run" in netns.finish(run).report["error"]


@pytest.mark.long_in_containers
@twins
def test_a_slow_session_elsewhere_is_awaited(lab, leaks):
    lab.bgp((1, 2), (2, 3))
    lab.configure_bgp(2, "neighbor 10.0.23.3 timers delayopen 12")
    lab.configure_bgp(3, "neighbor 10.0.23.2 timers delayopen 12")
    if leaks:
        lab.configure_bgp(3, "neighbor 10.0.23.2 default-originate", family="ipv4")
    result = lab.run(UP, NO_DEFAULT)
    assert result.status == ("failed" if leaks else "passed") and not result.warnings("not_quiet")


@pytest.mark.long_in_containers
def test_sessions_that_are_not_meant_to_come_up_are_not_awaited(lab):
    lab.bgp((1, 2), (2, 3), (2, 4))
    lab.configure_bgp(3, "neighbor 10.0.23.2 shutdown")
    lab.configure_bgp(4, "neighbor 10.0.24.2 remote-as 9")
    lab.configure_bgp(1, "neighbor 198.51.100.1 remote-as 9")
    result = lab.run(UP, NO_DEFAULT, session("r4", "10.0.24.2", state="down"))
    assert result.status == "passed" and not result.warnings("not_quiet")


def test_a_session_that_never_comes_up_is_named(netns):
    netns.bgp((1, 2), (2, 3)).configure_bgp(3, "neighbor 10.0.23.2 remote-as 9")
    result = netns.save({**UP, "timeout": 90}, NO_DEFAULT, timeout=8).run()
    assert result.status == "passed" and "r3 to 10.0.23.2" in result.warnings("not_quiet")[0]


@twins
def test_an_advertisement_interval_stretches_the_wait(netns, leaks):
    netns.bgp((1, 2), (2, 3))
    netns.configure_bgp(2, "neighbor 10.0.12.1 advertisement-interval 20", "neighbor 10.0.23.3 timers delayopen 6")
    netns.configure_bgp(3, "neighbor 10.0.23.2 timers delayopen 6")
    if leaks:
        netns.configure_bgp(3, "neighbor 10.0.23.2 default-originate", family="ipv4")
    result = netns.run(UP, NO_DEFAULT)
    assert result.status == ("failed" if leaks else "passed") and "20 s" in result.warnings("wait_stretched")[0]


@pytest.mark.long_in_containers
@twins
def test_conditional_advertisement_stretches_the_wait(lab, leaks):
    lab.bgp((1, 2))
    lab.configure(2, "ip prefix-list SECRET permit 172.16.0.0/16\nroute-map SECRET permit 10\n match ip address prefix-list SECRET\nexit\n"
                     f"ip prefix-list SIGN permit 192.168.{2 if leaks else 9}.0/24\nroute-map SIGN permit 10\n match ip address prefix-list SIGN\nexit")
    lab.configure_bgp(2, "no bgp network import-check", "bgp conditional-advertisement timer 20")
    lab.configure_bgp(2, "network 172.16.0.0/16", "neighbor 10.0.12.1 advertise-map SECRET exist-map SIGN", family="ipv4")
    result = lab.run(UP, route("r1", "172.16.0.0/16", present=False), prefixes("r1", "10.0.12.2", min=1))
    assert result.status == ("failed" if leaks else "passed") and result.warnings("wait_stretched")
