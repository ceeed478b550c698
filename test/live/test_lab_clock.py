import re
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from harness import IMAGE, PROGRAM, ROOT, SHARED, ping, route, session

UP = session("r1", "10.0.12.2")
ALIVE = ping("h1", "127.0.0.1", count=1)
KERNEL_WAYS = ["timerfd", "system_call"]


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    """waits.c, built on each C library and statically."""
    folder = tmp_path_factory.mktemp("waits")
    for name, compiler in {"glibc": ["gcc"], "musl": ["musl-gcc"], "static": ["musl-gcc", "-static"]}.items():
        subprocess.run([*compiler, "-Wall", "-Werror", "-o", folder / name, Path(__file__).parent / "waits.c"], check=True)
    return folder


def ways(programs):
    return [way for way in subprocess.check_output([programs / "glibc"], text=True).split() if way not in KERNEL_WAYS]


def host_with(netns, programs, *exec_lines, **keys):
    netns.host("h1", *exec_lines, binds=[f"{programs}:/waits"], **keys)


def taking(seconds, command):
    """Fails unless the node's own clock sees the command take this long."""
    return f"bash -c 'start=$EPOCHSECONDS; {command}; took=$((EPOCHSECONDS - start)); echo $took s; ((took == {seconds} || took == {seconds + 1}))'"


def test_every_way_to_wait_follows_the_lab_clock_on_both_c_libraries(netns, programs):
    """Together they take over an hour of lab time, which no test could wait for."""
    calls = [f"env -i /waits/{library} 100 {way} 0.1" for library in ("glibc", "musl") for way in ways(programs)]
    tools = ["sleep 100", "busybox sleep 100", "timeout 100 sleep 200", "busybox timeout 100 sleep 200",
             "read -t 100 < <(sleep 200)", 'python3 -c "import threading; threading.Event().wait(100)"',
             'python3 -c "import asyncio; asyncio.run(asyncio.sleep(100))"',
             "ping -c 2 -i 100 127.0.0.1 | grep -q time=0.0 || exit", "busybox ping -c 2 -i 100 127.0.0.1",
             "ping -c 1 -W 100 10.0.0.2", "busybox ping -c 1 -W 100 10.0.0.2"]
    host_with(netns, programs, "ip addr add 10.0.0.1/24 dev eth1", "ip neigh add 10.0.0.2 lladdr 2:0:0:0:0:1 dev eth1",
              *calls, *(taking(100, tool) for tool in tools))
    netns.host("h2", **{"startup-delay": 1000})
    netns.link("h1:eth1", "h2:eth1")
    result = netns.run(ALIVE, options=["--clock", "lab"])
    assert result.status == "passed" and result.report["environment"]["clock"] == "lab"
    assert result.report["duration_s"] > 100 * len(calls + tools) > 5 * result.report["real_duration_s"]
    assert "of lab time in" in result.output.splitlines()[-1]


@pytest.mark.parametrize("keys, reason", [
    ({"cmd": "/waits/static 1 sleep 60"}, "h1: /waits/static is a static binary"),
    ({"exec": ["sh -c 'sleep 100; PATH=/waits static'"]}, "h1: /waits/static is a static binary"),
    ({"exec": ["sleep 100", "/waits/glibc 1 timerfd 60"]}, "h1: glibc uses a timerfd"),
    # The node's clock stands until this wait is noticed, so its measure of it falls short.
    ({"exec": ["sh -c '/waits/musl 3 system_call 60 | grep -q \"timed out\"'"]}, "h1: musl waits for time without the C library"),
    ({"exec": ["unshare --pid --fork sleep 1"]}, "in a PID namespace of its own"),
    ({"exec": ["ip link add br0 type bridge stp_state 1"]}, "h1: br0 runs spanning tree"),
], ids=["static cmd", "static in a script", "timerfd", "system call", "namespace", "spanning tree"])
def test_what_cannot_share_the_clock_puts_the_lab_on_the_real_one(netns, programs, keys, reason):
    host_with(netns, programs, **keys)
    result = netns.run(ALIVE)
    assert result.status == "passed" and result.report["environment"]["clock"] == "real"
    assert reason in result.warnings("real_clock")[0]
    assert reason in netns.run(ALIVE, options=["--clock", "lab"]).report["error"]


def test_the_lab_clock_is_refused_where_it_cannot_be_had(netns):
    netns.host("h1")
    assert "already up" in netns.check(ALIVE, options=["--clock", "lab"]).report["error"]
    netns.runtime = "containerlab"
    assert "only the netns runtime" in netns.run(ALIVE, options=["--clock", "lab"]).report["error"]
    netns.runtime = "netns"
    assert netns.run(ALIVE, options=["--clock", "real"]).report["environment"]["clock"] == "real"


def test_a_lab_that_is_never_idle_still_gets_its_verdict(netns):
    netns.bgp((1, 2)).nodes["r2"]["cmd"] = "sh -c 'while :; do :; done'"
    result = netns.run(UP, route("r1", "0.0.0.0/0", present=False))
    assert result.status == "passed" and result.report["duration_s"] < 100
    assert "no idle time to skip" in result.warnings("soak_cut_short")[0]


def test_a_kept_lab_goes_on_in_real_time_with_its_sessions(netns, programs):
    netns.bgp((1, 2))
    for own, peer in (1, 2), (2, 1):
        netns.configure_bgp(own, f"neighbor 10.0.12.{peer} timers 2 10")
    host_with(netns, programs, "sleep 250", "sh -c 'date +%s >/tmp/boot'", cmd="sh -c 'while sleep 1; do date +%s >>/tmp/ticks; done'")
    netns.keep(UP)

    before, first = time.time(), float(netns.exec("h1", "date", "+%s.%N"))
    assert first >= int(netns.exec("h1", "cat", "/tmp/boot"))
    side_by_side = "".join(f"/waits/{library} 2 {way} 30 || touch /tmp/failed & " for library in ("glibc", "musl") for way in ways(programs))
    netns.exec("h1", "sh", "-c", side_by_side + "wait; sleep 10; test ! -e /tmp/failed")
    assert 12 <= float(netns.exec("h1", "date", "+%s.%N")) - first <= time.time() - before
    ticks = [int(tick) for tick in netns.exec("h1", "cat", "/tmp/ticks").split()]
    assert ticks == sorted(ticks) and ticks[-1] > first + 2

    result = netns.check(UP, ping("r1", "192.168.2.1"))
    assert result.status == "passed" and result.report["environment"]["clock"] == "real"
    assert '"connectionsDropped":0' in netns.exec("r1", "vtysh", "-c", "show bgp neighbors json")


def test_tcp_gets_to_send_again_what_a_short_outage_lost(netns):
    """The kernel retransmits in real time. A clock that ran ahead of it would let the hold timer expire."""
    netns.bgp((1, 2))
    for own, peer in (1, 2), (2, 1):
        netns.configure_bgp(own, f"neighbor 10.0.12.{peer} timers 3 9")
    outage = "sleep 20; ip route add blackhole 10.0.12.1/32; sleep 4; ip route del blackhole 10.0.12.1/32"
    netns.nodes["r2"]["exec"] = [f"sh -c '{outage}; sleep 30; vtysh -c \"show bgp neighbors json\" | grep -q connectionsDropped.:0'"]
    assert netns.run(UP, options=["--clock", "lab"]).status == "passed"


def test_frr_10_follows_the_lab_clock(standin, tmp_path):
    """netdryrun runs with the image's /usr in place of this machine's, so its nodes have that FRR and BusyBox."""
    root, libraries = tmp_path / "image", tmp_path / "libraries"
    root.mkdir()
    subprocess.run(f'id=$(docker create --network none {IMAGE}) && docker export "$id" | tar -x -C {root} usr; docker rm "$id"',
                   shell=True, check=True)
    libraries.mkdir()
    for line in subprocess.check_output(["ldd", PROGRAM], text=True).splitlines():
        if re.match(r"\s*lib(boost|fmt|yaml|pugi|.*san\.)", line):
            shutil.copy(line.split()[2], libraries)
    swap = f'mount --bind {root}/usr /usr && LD_LIBRARY_PATH={libraries} exec "$0" "$@"'
    standin.runtime = "netns"
    for example, status in ("frr-bgp", "passed"), ("frr-bgp-leak", "failed"), ("frr-resilience", "passed"):
        result = standin.copy_example(example).run(options=["--clock", "lab"], timers=[],
                                                   program=["unshare", "--map-root-user", "--mount", "--net", "sh", "-c", swap, PROGRAM])
        assert result.status == status and result.report["duration_s"] > 20
        assert result.report["environment"]["nodes"]["r1"]["software"].startswith("FRR 10.")
    shutil.rmtree(root)


def tool(name, *arguments):
    done = subprocess.run([ROOT / "tools" / name, *arguments], text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    assert done.returncode == 0, done.stdout


def test_bfd_sessions_stay_up():
    tool("stress-lab-clock", "--runs", "1", "--routers", "3", "--hogs", "0")


def test_the_examples_give_the_same_results_on_both_clocks():
    tool("compare-clocks", "topologies/frr-bgp")


@pytest.mark.long
@pytest.mark.skipif(not (SHARED / "faults").exists(), reason="the faulty labs are not beside the checkout")
def test_routers_that_hang_give_the_same_results_on_both_clocks():
    tool("compare-clocks", "slow-answer", "session-drops-after-passing")


def test_the_time_stands_while_netdryrun_itself_is_held_up(netns):
    """A reply that it has yet to read is no reason to jump to the command's deadline."""
    process = netns.bgp((1, 2)).save(UP, ping("r1", "192.168.2.1")).begin("--clock", "lab", "--soak", "0")
    while process.poll() is None:
        for step, seconds in (signal.SIGSTOP, 0.05), (signal.SIGCONT, 0.01):
            process.send_signal(step)
            time.sleep(seconds)
    result = netns.finish(process)
    assert result.status == "passed" and result.report["duration_s"] < 30


@pytest.mark.parametrize("lost, status", [("10.9.0.2", "failed"), ("10.9.0.3", "passed")])
def test_a_route_that_a_host_loses_for_a_while_in_the_soak_is_seen(netns, lost, status):
    netns.link("h1:eth1", "h2:eth1")
    outage = f"sleep 80; ip route del {lost}; sleep 20; ip route add {lost} via 10.0.0.2"
    netns.host("h1", "ip address add 10.0.0.1/24 dev eth1", "ip route add 10.9.0.2 via 10.0.0.2", "ip route add 10.9.0.3 via 10.0.0.2",
               f"sh -c '({outage}) >/dev/null 2>&1 &'")
    netns.host("h2", "ip address add 10.0.0.2/24 dev eth1", "ip address add 10.9.0.2/32 dev lo")
    assert netns.run(ping("h1", "10.9.0.2")).status == status
