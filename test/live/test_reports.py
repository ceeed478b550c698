import json
import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
import yaml
from harness import PROGRAM, ROOT, route, session

UP = session("r1", "10.0.12.2")
HOSTILE = "</script><img src=x onerror=\"document.title='owned'\"> ``` | @all ]]> \x1b[31m\n::error::x"
EVERY_FORM = ["--junit", "r.xml", "--markdown", "r.md", "--html", "r.html"]


def test_every_form_shows_the_failure_and_keeps_text_as_text(netns):
    netns.env.update(GITHUB_ACTIONS="true", GITHUB_STEP_SUMMARY=str(netns.write("summary.md", "earlier\n")),
                     GITHUB_WORKSPACE=str(netns.folder.parent))
    result = netns.bgp((1, 2)).run(UP, route("r2", "192.168.1.0/24", present=False, name=HOSTILE), options=EVERY_FORM)

    suites = ElementTree.parse(netns.folder / "r.xml").getroot()
    assert [suites.get(key) for key in ("tests", "failures", "errors")] == ["2", "1", "0"]
    assert "r2$ vtysh -c 'show ip route 192.168.1.0/24 json'" in suites.find(".//failure").text

    page = (netns.folder / "r.md").read_text()
    assert page.startswith("## ❌ DO NOT APPLY THIS CHANGE") and 'n1["✗ r2"]:::failing' in page
    assert "```` </script>" in page and result.report["tested"]["files"]["r1/frr.conf"] in page
    assert (netns.folder / "summary.md").read_text() == f"earlier\n{page}\n"

    commands = [line for line in result.output.splitlines() if line.lstrip().startswith("::")]
    network_line = (netns.folder / "r1/frr.conf").read_text().splitlines().index("  network 192.168.1.0/24") + 1
    assert len(commands) == 1 and commands[0].startswith(f"::error file=lab/r1/frr.conf,line={network_line},")

    web_page = (netns.folder / "r.html").read_text()
    assert "<img" not in web_page and not re.search(r"https?://", web_page)
    if shutil.which("chromium"):
        shown = subprocess.check_output(["chromium", "--headless", "--no-sandbox", "--disable-background-networking",
                                         f"--user-data-dir={netns.folder}/browser", "--dump-dom", netns.folder / "r.html"], text=True)
        assert "<title>netdryrun: failed</title>" in shown and "&lt;/script&gt;&lt;img" in shown


def test_a_boot_error_is_annotated_at_the_rejected_line(netns):
    netns.env.update(GITHUB_ACTIONS="true", GITHUB_WORKSPACE=str(netns.folder.parent))
    netns.router("r1", "hostname r1\nnonsense\n")
    result = netns.run(UP)
    assert [(error["node"], error["file"], error["line"]) for error in result.report["boot_errors"]] == [("r1", "r1/frr.conf", 2)]
    assert re.findall(r"^::error (.*?),title", result.output, re.M) == ["file=lab/r1/frr.conf,line=2"]


def test_a_run_without_a_verdict_is_an_error_in_junit(netns):
    netns.router("r1", "", daemons="")
    for checks, status in ([{**UP, "timeout": 1}], "inconclusive"), ([{**UP, "state": "x"}], "error"):
        assert netns.run(*checks, options=EVERY_FORM).status == status
        cases = ElementTree.parse(netns.folder / "r.xml").findall(".//testcase")
        assert cases and all(case.find("error") is not None for case in cases)


def act(lab, program=None, **inputs):
    """Runs the action's script as a runner would."""
    (lab.folder / "bin").mkdir(exist_ok=True)
    lab.write("bin/netdryrun", "#!/bin/sh\n" + (program or f'exec {PROGRAM} "$@"'), 0o755)
    outputs = lab.write("outputs", "")
    env = {**lab.env, "PATH": f"{lab.folder}/bin:{lab.env['PATH']}", "GITHUB_OUTPUT": str(outputs),
           **{f"INPUT_{name.upper()}": value for name, value in {"runtime": "netns", "images": "host", "settle": "1", "hold": "1", **inputs}.items()}}
    status = subprocess.run([ROOT / "tools/action/run"], cwd=lab.folder, env=env).returncode
    return status, {name: value for name, _, value in re.findall(r"^(\S+)<<(\w+)\n(.*?)\n\2$", outputs.read_text(), re.M | re.S)}


def test_the_action_runs_and_compares(netns):
    netns.sibling("lab/a b; touch x").bgp((1, 2)).save(UP)
    assert act(netns, path="a b; touch x", junit="out/r.xml") == (0, {
        "status": "passed", "verdict": "CHECKS PASSED (only what the checks cover)", "passed": "1", "failed": "0",
        "inconclusive-reason": "", "reports": "netdryrun-report.json\nout/r.xml"})
    netns.sibling("lab/after").bgp((1, 2), (2, 3)).save()
    status, outputs = act(netns, before="a b; touch x", path="after")
    assert (status, outputs["status"], outputs["verdict"]) == (1, "failed", "DO NOT APPLY THIS CHANGE")
    assert act(netns, path="--help")[1]["status"] == "error"


@pytest.mark.parametrize("program", ["exit 0", """echo '{"status": "failed"}' >netdryrun-report.json""",
                                     """echo '{"status": "passed"}' >netdryrun-report.json; exit 1""", "echo >netdryrun-report.json"])
def test_the_action_needs_both_the_exit_status_and_a_fresh_report(netns, program):
    netns.write("netdryrun-report.json", json.dumps({"status": "passed"}))
    earlier = [netns.write(name, "passed") for name in ("r.xml", "out/summary.json", "out/lab-a-01234567.json")]
    spared = netns.write("r1.conf", "")
    status, outputs = act(netns, program, junit="r.xml", report_dir="out", html="r1.conf")
    assert status != 0 and (outputs["status"], outputs["reports"]) == ("error", "")
    assert spared.exists() and not any(path.exists() for path in [*earlier, netns.folder / "netdryrun-report.json"])


def test_the_action_at_the_root_is_the_same():
    assert (ROOT / "action.yml").read_text() == (ROOT / "tools/action/action.yml").read_text().replace("_PATH/", "_PATH/tools/action/")


@pytest.mark.parametrize("runner, install_status", [("github-hosted", 0), ("github-hosted", 100), ("self-hosted", 0)])
def test_only_a_hosted_runner_gets_kernel_modules(netns, runner, install_status):
    netns.write("bin/netdryrun", "", 0o755)
    netns.write("bin/sudo", f"""#!/bin/sh
        case "$*" in
        "tee /proc/sys/kernel/apparmor_restrict_unprivileged_userns") cat ;;
        "apt-get update -qq") ;;
        "apt-get install "*" linux-modules-extra-$(uname -r)") [ {install_status} = 0 ] && touch installed ;;
        "modprobe -a vrf "*) [ -e installed ] && touch loaded ;;
        *) exit 1 ;;
        esac""", 0o755)
    netns.env.update(PATH=f"{netns.folder}/bin:{netns.env['PATH']}", RUNNER_ENVIRONMENT=runner)
    status, output = netns.call(program=[ROOT / "tools/action/set-up"])
    assert status == 0 and ("::warning" in output) == (install_status != 0)
    assert (netns.folder / "loaded").exists() == (runner == "github-hosted" and install_status == 0)


def test_the_actions_inputs_reach_its_script_only_through_the_environment():
    action = yaml.safe_load((ROOT / "tools/action/action.yml").read_text())
    steps = action["runs"]["steps"]
    assert not any("${{" in step.get("run", "") for step in steps)
    assert next(step for step in steps if step.get("id") == "run")["env"] == {"INPUT_" + name.upper().replace("-", "_"): "${{ inputs.%s }}" % name
                               for name in action["inputs"] if "artifact" not in name}
