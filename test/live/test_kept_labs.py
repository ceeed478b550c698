import os
import pty
import select
import shutil
import subprocess

import pytest
from harness import PROGRAM, ping, route, session, wait_for

UP = session("r1", "10.0.12.2")


def listed(lab):
    status, output = lab.call("list")
    assert status == 0, output
    return [line for line in output.splitlines() if line.endswith("  lab.clab.yml")]


def converse(lab, command, *exchanges):
    """Runs `exec` on a terminal, and types each answer once its cue has been shown."""
    screen, terminal = pty.openpty()
    with subprocess.Popen(["setsid", "--wait", "--ctty", PROGRAM, "exec", ".", "r1", *command], cwd=lab.folder, env=lab.env,
                          stdin=terminal, stdout=terminal, stderr=terminal) as process:
        os.close(terminal)
        for cue, answer in exchanges:
            shown = b""
            while cue.encode() not in shown:
                if not select.select([screen], [], [], 120)[0]:
                    process.kill()
                    raise AssertionError(shown)
                shown += os.read(screen, 4096)
            os.write(screen, answer.encode() + b"\n")
    os.close(screen)
    return process.returncode


@pytest.mark.long_in_containers
def test_keep_check_exec_and_destroy(lab):
    lab.bgp((1, 2)).keep(UP)
    again = lab.run().report["error"]
    assert "already up" in again and "netdryrun destroy" in again

    lab.write("other/checks.yml", "lab: ../lab.clab.yml\nchecks: [{type: route, node: r2, prefix: 192.168.1.0/24}]\n")
    result = lab.check(options=["other/checks.yml"])
    assert result.status == "passed" and not result.report["tested"]["lab_deployed_by_this_run"]
    assert "../r1/frr.conf" in result.report["tested"]["files"] and not result.warnings("files_changed")
    lab.configure(2, "ip route 10.9.0.0/16 blackhole")
    result = lab.check(options=["other/checks.yml"])
    assert result.status == "passed" and result.warnings("files_changed")[0].startswith("r2/frr.conf changed since the lab booted")
    assert lab.call("exec", ".", "r1", "--", "sh", "-c", "exit 7")[0] == 7

    converse(lab, ["--", "vtysh"], ("r1# ", "exit"))
    assert converse(lab, [], ("# ", "echo $(hostname)-here"), ("r1-here", "exit 5")) == 5

    assert f"{lab.runtime} " in listed(lab)[0]
    lab.exec("r1", "vtysh", "-c", "configure", "-c", "router bgp", "-c", "bgp log-neighbor-changes", "-c", "do clear bgp *")
    wait_for(lambda: "neighbor 10.0.12.2" in lab.call("logs", ".", "r1")[1])
    assert "did you mean" in lab.call("logs", ".", "R1")[1]

    lab.write("netdryrun.yml", "lab: lab.clab.yml\nchecks: broken\n")
    assert lab.call("destroy")[1].endswith("is destroyed\n") and listed(lab) == []
    assert "is not up" in lab.check(UP).report["error"]


def test_a_lab_is_looked_into_and_outlives_its_files(netns):
    netns.host("h1", cmd="sh -c 'printf \"said \\033[2J\"; exec sleep infinity'")
    netns.keep(ping("h1", "127.0.0.1", count=1))
    assert netns.call("logs", ".", "h1") == (0, "==> console <==\nsaid \\x1b[2J\n")
    assert "ICMP echo" in netns.exec("h1", "sh", "-c", "ping -qi 0.2 127.0.0.1 >/dev/null 2>&1 & tcpdump -nc 1 -i lo icmp")
    shutil.rmtree(netns.folder)
    netns.folder.mkdir()
    assert listed(netns)[0].startswith("test ")
    assert netns.call("destroy", "other.clab.yml")[0] == 2
    assert netns.call("destroy", "lab.clab.yml") == (0, "lab test is destroyed\n")


def test_keep_on_failure_keeps_only_a_lab_that_failed(netns):
    netns.bgp((1, 2)).run(UP, options=["--keep-on-failure"])
    assert netns.processes() == []
    assert "netdryrun destroy" in netns.run(route("r1", "10.9.0.0/16", timeout=1), options=["--keep-on-failure"]).output
    assert netns.exec("r1", "hostname") == "r1\n"


def test_check_sends_no_ping_by_the_management_interface(netns):
    del netns.defaults["network-mode"]
    netns.bgp((1, 2)).keep(UP)
    netns.exec("r1", "ip", "route", "add", "default", "via", "172.20.20.1")
    netns.exec("r1", "ip", "-6", "route", "add", "default", "via", "3fff:172:20:20::1")
    result = netns.check(ping("r1", "192.168.2.1"), ping("r1", "198.51.100.1", expect="failure"), ping("r1", "172.20.20.3", timeout=1),
                         ping("r1", "2001:db8::1", source="2001:db8::2", expect="failure"))
    assert [check["passed"] for check in result.report["checks"]] == [True, True, False, False]
    assert "not sent" in result.verdicts[1] and "not sent" in result.verdicts[2]
    assert not any(item["cmd"].startswith("ping") for check in result.report["checks"][1:] for item in check["evidence"])
    assert "default" in netns.exec("r1", "ip", "route")
