"""No report says `passed` unless this run passed and wrote them all."""

import json
import shutil

import pytest
from harness import PROGRAM, QUICK, REAL_CLOCK, read_until, route, session, validate

UP = session("r1", "10.0.12.2")
EARLIER = json.dumps({"schema": "netdryrun.report/v1", "status": "passed", "lab": "an earlier run of this lab"})
COMMANDS = [["run", "--report-dir", "out"], ["merge", "none", "--report-dir", "out"], ["check"], ["compare", ".", "."],
            ["run", "--no-such-option", "--report-dir", "out"]]

# Each is a script that takes the folder `out` from its user, and then starts the program.
WITHOUT_PRIVILEGE = 'exec setpriv --bounding-set -all --inh-caps -all "$0" "$@"'
OBSTACLES = {
    "a read-only folder": f"chmod a-w out; {WITHOUT_PRIVILEGE}",
    "a limit on file size": 'ulimit -f 0; exec "$0" "$@"',
    "a full disk": 'mount -t tmpfs -o size=64k none disk; cp out/* disk; mount --bind disk out; cat /dev/zero >out/fill 2>&-;'
                   '"$0" "$@"; status=$?; cat out/*.json; exit $status',
    "read-only files in a read-only folder": f"chmod -R a-w out; {WITHOUT_PRIVILEGE}",
    "a read-only disk": 'mount --bind -o ro out out; exec "$0" "$@"',
}


@pytest.mark.parametrize("obstacle", OBSTACLES)
def test_an_earlier_pass_goes_or_is_named_when_no_report_can_be_written(netns, obstacle):
    netns.bgp((1, 2)).save(UP)
    (netns.folder / "disk").mkdir()
    for command in COMMANDS:
        names = ["r.json", "summary.json", "lab-a.json"] if "--report-dir" in command else ["r.json"]
        earlier = [netns.write(f"out/{name}", EARLIER) for name in names]
        status, output = netns.call(*command, "--json", "out/r.json", program=["unshare", "-rm", "sh", "-c", OBSTACLES[obstacle], PROGRAM])
        assert status == 2 and "cannot write out/r.json" in output and "booting" not in output and "earlier run" not in output
        if obstacle in ("a read-only disk", "read-only files in a read-only folder"):
            assert all(f"out/{name} is out of date" in output for name in names)
        elif obstacle != "a full disk":
            assert not any(path.exists() and "passed" in path.read_text() for path in earlier)
        netns.call("-c", "chmod -R u+w out; rm -r out", program=["sh"])


def test_a_report_that_fails_at_the_end_makes_them_all_errors(netns):
    netns.bgp((1, 2)).save(UP, route("r1", "0.0.0.0/0", present=False, hold=3))
    (netns.folder / "gone").mkdir()
    run = netns.begin("--html", "gone/r.html", "--junit", "r.xml", "--markdown", "r.md", "--report-dir", "out", *REAL_CLOCK)
    read_until(run, "booting")
    shutil.rmtree(netns.folder / "gone")
    result = netns.finish(run)
    assert result.status == "error" and result.report["summary"]["passed"] == 2
    assert result.output.splitlines()[-1].startswith("ERROR: cannot write gone/r.html")
    assert "DO NOT APPLY" in (netns.folder / "r.md").read_text() and 'errors="1"' in (netns.folder / "r.xml").read_text()
    assert [json.loads(path.read_text())["status"] for path in (netns.folder / "out").iterdir()] == ["error", "error"]


def test_a_comparison_whose_draft_cannot_be_written_is_an_error(netns):
    netns.bgp((1, 2)).save(UP)
    status, output = netns.call("compare", ".", ".", "--runtime", "netns", *QUICK, "--json", "r.json", "--write-intent", "gone/i.yml")
    report = validate(json.loads((netns.folder / "r.json").read_text()), "compare-v1.json")
    assert (status, report["status"], report["checks"]["status"]) == (2, "error", "error")
    assert output.splitlines()[-1].startswith("ERROR: cannot write gone/i.yml")
