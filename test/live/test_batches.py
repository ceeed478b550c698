import json
import shutil
import subprocess

import pytest
from harness import PROGRAM, QUICK, REAL_CLOCK, read_until, route, session, validate

UP = session("r1", "10.0.12.2")
NEVER = route("r1", "10.9.0.0/16", timeout=1)


def add_lab(lab, name, *checks):
    return lab.sibling(f"lab/labs/{name}").bgp((1, 2)).save(*checks)


def summary_in(folder):
    summary = validate(json.loads((folder / "summary.json").read_text()), "batch-v1.json")
    for entry in summary["labs"]:
        assert validate(json.loads((folder / entry["report"]).read_text()), "report-v1.json")["status"] == entry["status"]
    return summary


def run_batch(lab, *options, **keys):
    status, output = lab.call("run", "labs", "--runtime", lab.runtime, "--report-dir", "out", *QUICK, *options, **keys)
    print(output)
    return status, {entry["config"]: entry["status"] for entry in summary_in(lab.folder / "out")["labs"]}


@pytest.mark.long_in_containers
def test_labs_of_one_name_or_one_topology_do_not_collide(lab):
    first = add_lab(lab, "a", UP)
    add_lab(lab, "b/deeper", UP, NEVER)
    first.write("../c/netdryrun.yml", (first.folder / "netdryrun.yml").read_text().replace("lab.clab", "../a/lab.clab"))
    assert run_batch(lab, "--parallel", 3) == (1, {"labs/a/netdryrun.yml": "passed", "labs/b/deeper/netdryrun.yml": "failed",
                                                   "labs/c/netdryrun.yml": "passed"})


def test_labs_that_claim_the_host_take_turns(standin):
    # Turns are taken by locking this program's file. With its own, the test does not wait for every other.
    standin.write("../bin/docker", f'#!/bin/sh\nexec {shutil.which("docker")} "$@"\n', 0o755)
    for name in "ab":
        each = add_lab(standin, name, UP)
        each.nodes["r1"]["ports"] = ["2222:22"]
        each.save()
    assert run_batch(standin, "--parallel", 2)[0] == 0
    calls = [json.loads(line)["arguments"][0] for line in open(standin.env["STANDIN_LOG"])]
    assert calls == ["deploy", "destroy", "deploy", "destroy"]


def test_the_exit_status_is_the_worst_of_the_labs(netns):
    add_lab(netns, "good", UP)
    silent = add_lab(netns, "silent", {**UP, "timeout": 1})
    silent.router("r1", "", daemons="")
    silent.save()
    assert run_batch(netns, "--parallel", 2)[0] == 3
    add_lab(netns, "wrong", {**UP, "neighbor": "x y"})
    assert run_batch(netns, "--parallel", 2) == (2, {"labs/good/netdryrun.yml": "passed", "labs/silent/netdryrun.yml": "inconclusive",
                                                     "labs/wrong/netdryrun.yml": "error"})


def test_a_hung_lab_holds_up_no_other_and_an_interrupt_ends_all(netns):
    hung = add_lab(netns, "a-hung", UP)
    hung.nodes["r1"]["exec"] = ["sleep 600"]
    hung.save()
    add_lab(netns, "b", UP)
    run = netns.start("run", "labs", "--runtime", "netns", "--parallel", 2, "--report-dir", "out", *QUICK, *REAL_CLOCK)
    read_until(run, "PASSED: labs/b")
    assert summary_in(netns.folder / "out")["status"] == "error"
    run.terminate()
    run.communicate()
    assert run.returncode == 143
    assert [entry["status"] for entry in summary_in(netns.folder / "out")["labs"]] == ["error", "passed"]


def test_fail_fast_ends_the_batch(netns):
    add_lab(netns, "a", NEVER)
    for name in "bc":
        add_lab(netns, name, {**NEVER, "timeout": 800})
    assert run_batch(netns, "--parallel", 2, "--fail-fast")[0] == 1
    assert [(entry["cancelled"], entry["passed"]) for entry in summary_in(netns.folder / "out")["labs"]] == [(False, 0), (True, 0), (True, 0)]


@pytest.mark.long
def test_few_descriptors_make_a_batch_slower_and_not_wrong(netns):
    for name in "abcde":
        add_lab(netns, name, UP, route("r2", "0.0.0.0/0", present=False))
    assert run_batch(netns, "--parallel", 5, program=["sh", "-c", 'ulimit -n 70 && exec "$0" "$@"', PROGRAM])[0] == 0


@pytest.mark.heavy
@pytest.mark.skipif(not shutil.which("parallel"), reason="GNU parallel is not installed")
def test_shards_run_under_gnu_parallel_and_merge_fails_closed(netns):
    for name in "abcd":
        add_lab(netns, name, UP)

    def run_shards(folder, count, *indices):
        subprocess.run(["parallel", "--will-cite", "-j0", PROGRAM, "run", "labs", "--runtime", "netns", "--parallel", "2", *QUICK, "--shard",
                        f"{{}}/{count}", "--report-dir", folder + "/{}", ":::", *indices], cwd=netns.folder, env=netns.env, check=True)

    def refusal(*folders):
        status, output = netns.call("merge", *folders, "--json", "merged.json")
        assert status == 2 and json.loads((netns.folder / "merged.json").read_text())["status"] == "error"
        return output

    run_shards("out", 3, "1", "2", "3")
    status, output = netns.call("merge", "out/3", "out/1", "out/2", "--report-dir", "all", "--html", "all.html")
    assert status == 0 and "4 of 4 labs passed" in output and len(summary_in(netns.folder / "all")["labs"]) == 4
    assert "missing: shard 2/3" in refusal("out/1", "out/3")
    assert "is repeated" in refusal("out/1", "out/2", "out/3", "out/3")
    assert "cannot read" in refusal("out/1", "out/2", "out/3", "out/4")
    netns.write("labs/a/r1/daemons", "bgpd=yes\nospfd=no\n")
    run_shards("later", 3, "3")
    assert "another batch" in refusal("out/1", "out/2", "later/3")
    report = next((netns.folder / "out/2").glob("lab-*"))
    report.write_text(report.read_text() + " ")
    assert "is not the report" in refusal("out/1", "out/2", "out/3")
