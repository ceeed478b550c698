import json
import os
import signal
import subprocess

import pytest
from harness import REAL_CLOCK, ping, read_until, route, session, wait_for

UP = session("r1", "10.0.12.2")
GUARD = route("r1", "0.0.0.0/0", present=False, hold=600)


@pytest.mark.parametrize("number, phase", [(signal.SIGINT, "booting"), (signal.SIGTERM, "waiting"), (signal.SIGHUP, "holding")])
def test_an_interrupt_destroys_the_lab(lab, number, phase):
    run = lab.bgp((1, 2)).save(UP, GUARD).begin("--keep", *REAL_CLOCK)
    read_until(run, phase)
    run.send_signal(number)
    assert "interrupted" in lab.finish(run, exit_status=128 + number).report["error"]
    assert lab.processes() == [] and (lab.runtime == "netns" or lab.containers() == [])


def test_a_second_interrupt_ends_a_run_that_is_stuck(netns):
    """Nobody opens the pipe that its last report should go to."""
    os.mkfifo(netns.folder / "pipe")
    run = netns.bgp((1, 2)).save(UP, GUARD).begin("--junit", "pipe", *REAL_CLOCK)
    read_until(run, "holding")
    run.send_signal(signal.SIGTERM)
    wait_for(lambda: netns.processes() == [run.pid])
    with pytest.raises(subprocess.TimeoutExpired):
        run.wait(timeout=1)
    run.send_signal(signal.SIGINT)
    result = netns.finish(run, exit_status=128 + signal.SIGINT)
    assert result.status == "error" and "may be left behind" in result.output


def test_a_killed_run_leaves_no_lab_and_no_pass(netns):
    report = netns.write("report.json", '{"status": "passed"}')
    run = netns.bgp((1, 2)).save(UP, GUARD).begin(*REAL_CLOCK)
    read_until(run, "holding")
    run.kill()
    run.communicate()
    wait_for(lambda: netns.processes() == [])
    assert json.loads(report.read_text())["status"] == "error"


MISBEHAVIOURS = {
    "hangs": "sleep 600",
    "floods": "yes",
    "is cut short": "printf '{\"0.0.0.0/0\": ['; exit",
    "prints no text": r"printf '{\377\033[2J}\n'",
    "prints escapes": r"printf '\033[2J\033]0;x\007\n'",
}


@pytest.mark.parametrize("how", MISBEHAVIOURS)
def test_a_misbehaving_command_gives_an_unready_sample(netns, how):
    netns.bgp((1, 2))
    netns.replace_program("r2", "ping", MISBEHAVIOURS[how])
    netns.replace_program("r2", "vtysh", f"""[ $# = 0 ] || exec /usr/bin/vtysh "$@"
        while read -r line; do
            echo "r2# $line"
            case $line in *0.0.0.0/0*) {MISBEHAVIOURS[how]} ;; show*) /usr/bin/vtysh -c "$line" ;; esac
        done""")
    result = netns.run(UP, route("r2", "0.0.0.0/0", present=False), ping("r2", "198.51.100.1", expect="failure"))
    assert result.status == "failed"
    assert [check["history"][-1].get("unready") for check in result.report["checks"]] == [None, True, True]
