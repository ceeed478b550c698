import hashlib
import os
import pty
import re
import shutil
import subprocess
import tempfile
import termios
from pathlib import Path

import pytest
from harness import PROGRAM, QUICK, ROOT, route

HEALTHY = ["pass: established", "pass: established", "pass: active via bgp", "pass: 3/3 replies"]


def test_the_healthy_example_passes_with_default_timers(lab):
    result = lab.copy_example("frr-bgp").run(timers=[])
    assert result.verdicts == HEALTHY + ["pass: 2 prefixes accepted", "pass: absent via bgp; seen via static"]
    assert not result.warns_about_the_lab
    assert result.report["environment"]["runtime"] == lab.runtime
    assert result.report["environment"]["nodes"]["r1"]["software"].startswith("FRR ")
    files = {path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in lab.folder.iterdir() if path.name != "report.json"}
    assert result.report["tested"] == {"config": str(lab.folder / "netdryrun.yml"), "files": files,
                                       "lab_deployed_by_this_run": True, "complete": True}


def test_the_leak_fails_and_explains_itself(lab):
    result = lab.copy_example("frr-bgp-leak").run()
    assert result.status == "failed"
    assert result.verdicts == HEALTHY + ["pass: 3 prefixes accepted", "fail: unexpectedly present via bgp (not selected)"]
    assert "expected: route 0.0.0.0/0 via bgp is absent on r1 (netdryrun.yml:29)" in result.output
    assert "command:  vtysh -c 'show ip route 0.0.0.0/0 json'" in result.output
    assert '"protocol":"bgp"' in result.report["checks"][-1]["evidence"][0]["output"]


@pytest.mark.heavy
@pytest.mark.parametrize("name", ["frr-provider", "frr-evpn"])
def test_the_larger_examples_pass(netns, name):
    result = netns.copy_example(name).run(options=["--soak", "0"])  # BFD leaves little idle time to skip.
    assert result.status == "passed" and not result.warns_about_the_lab


@pytest.mark.heavy
@pytest.mark.skipif(os.geteuid() != 0, reason="every test already runs as an ordinary user")
def test_an_ordinary_user_can_run_keep_and_enter_a_lab():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o755)
        shutil.copy(PROGRAM, folder / "netdryrun")
        shutil.copytree(ROOT / "topologies/frr-bgp", folder / "lab")

        def as_nobody(*arguments):
            return subprocess.check_output(["./netdryrun", *arguments], cwd=folder, user=65534, group=65534,
                                           extra_groups=[], env={"PATH": "/usr/bin:/bin"}, text=True)

        try:
            assert "PASSED" in as_nobody("run", "lab", "--runtime", "netns", "--keep", *QUICK)
            assert "65002" in as_nobody("exec", "lab", "r1", "--", "vtysh", "-c", "show bgp summary")
            assert "lab/topology.clab.yml" in as_nobody("list", "--runtime", "netns")
            assert "ICMP echo" in as_nobody("exec", "lab", "r1", "--", "sh", "-c",
                                            "ping -qi 0.2 127.0.0.1 >/dev/null 2>&1 & tcpdump -nc 1 -i lo icmp")
        finally:
            assert "destroyed" in as_nobody("destroy", "lab", "--runtime", "netns")


@pytest.mark.parametrize("no_color", ["", "1"])
def test_a_terminal_gets_live_lines_that_fit(netns, no_color):
    # Some checks never pass, so something is awaited however late the first sample comes.
    netns.bgp((1, 2)).save(route("r1", "192.168.1.0/24"), *(route("r1", f"10.{n}.0.0/16") for n in range(90, 99)), timeout=6)
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (9, 40))
    with subprocess.Popen([PROGRAM, "run", "--runtime", "netns", "--clock", "real", *QUICK], cwd=netns.folder, stdout=terminal,
                          env={**netns.env, "TERM": "xterm", "NO_COLOR": no_color}):
        os.close(terminal)
        shown = b""
        while b"FAILED" not in shown:
            shown += os.read(screen, 65536)
    live = shown[: shown.index(b"[PASS]")].decode()
    assert "  r1: route 10.90.0.0/16 is present" in live and re.search(r"  and \d+ more", live)
    assert max(map(len, re.split(r"[\r\n]|\x1b\[[\d;]*\w", live))) < 40
    moves_up = [int(rows) for rows in re.findall(r"\x1b\[(\d+)A", live)]
    assert sum(moves_up) == live.count("\n") and max(moves_up) < 9 and "\x1b[J" in live[-20:]
    assert (b"\x1b[1;32m" in shown) == (no_color == "")
