import re
import subprocess
from pathlib import Path

import pytest
from harness import PROGRAM, QUICK, ROOT

BUILD = Path(PROGRAM).parent


@pytest.mark.heavy
@pytest.mark.skipif(not (BUILD / "CPackConfig.cmake").exists(), reason="the program is not in its build folder")
@pytest.mark.parametrize("generator, unpack", [("DEB", "dpkg-deb -x *.deb . && mv usr prefix"), ("TGZ", "tar xf *.tar.gz && mv netdryrun-*/ prefix")])
def test_a_package_runs_its_example_anywhere(netns, generator, unpack):
    subprocess.run(["cpack", "--config", BUILD / "CPackConfig.cmake", "-G", generator, "-B", netns.folder], check=True)
    subprocess.run(unpack, shell=True, cwd=netns.folder, check=True)
    share = netns.folder / "prefix/share"
    for name in "netdryrun/schemas/report-v1.json", "man/man1/netdryrun.1", "bash-completion/completions/netdryrun":
        assert (share / name).exists()
    assert netns.call("run", share / "netdryrun/examples/frr-bgp", "--runtime", "netns", *QUICK, program=["prefix/bin/netdryrun"])[0] == 0


def complete(*words):
    script = f'source tools/packaging/completion.bash; COMP_WORDS=("$@"); COMP_CWORD={len(words)}; _netdryrun; echo "${{COMPREPLY[@]}}"'
    return subprocess.check_output(["bash", "-c", script, "bash", PROGRAM, *words], cwd=ROOT, text=True).split()


@pytest.mark.heavy
def test_completion_and_the_man_page_know_every_command_and_option():
    assert complete("run", "--keep") == ["--keep", "--keep-on-failure"]
    assert complete("run", "--runtime", "n") == ["netns"]
    manual = set(re.findall(r"[\w-]+", (ROOT / "tools/packaging/netdryrun.1").read_text().replace("\\-", "-")))
    commands = [word for word in complete("") if not word.startswith("-")]
    assert len(commands) == 15
    for command in commands:
        assert {command, *complete(command, "--")} <= manual
