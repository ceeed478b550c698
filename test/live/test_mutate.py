import json

import pytest
import yaml
from harness import EXIT_OF, QUICK, session, validate
from test_mcp import client  # noqa: F401
from test_reports import act

UP = session("r1", "10.0.12.2")
NO_SOAK = [*QUICK, "--soak", "0"]


def small_lab(lab):
    """Only r2 has a file: r1 is configured by its exec line, in which no mistake is made."""
    lab.bgp((1, 2))
    lines = lab.configs.pop("r1").splitlines()
    lab.nodes["r1"] = {"binds": ["r1/daemons:/etc/frr/daemons"], "exec": ["vtysh -c configure " + " ".join(f"-c '{line}'" for line in lines)]}
    lab.configure(2, "ip prefix-list UNUSED seq 5 permit any")
    lab.nodes["r2"]["binds"] = ["r2:/etc/frr"]
    return lab


def mutate(lab, *options):
    status, output = lab.call("mutate", "--runtime", lab.runtime, "--json", "mutants.json", *NO_SOAK, *options)
    print(output)
    report = validate(json.loads((lab.folder / "mutants.json").read_text()), "mutate-v1.json")
    assert status == EXIT_OF[report["status"]]
    return report, output


@pytest.mark.heavy
def test_the_suggested_checks_catch_what_survived(netns):
    small_lab(netns).save(UP, timeout=15)
    config = (netns.folder / "r2/frr.conf").read_text()
    report, output = mutate(netns, "--parallel", 2)
    assert report["status"] == "failed"
    assert {(each["file"], each["line"], each["change"]): each["outcome"] for each in report["mutants"]} == {
        ("r2/frr.conf", 4, "adds 'redistribute connected' for ipv4 to 'router bgp 65002'"): "survived",
        ("r2/frr.conf", 8, "drops 'network 192.168.2.0/24'"): "survived",
        ("r2/frr.conf", 14, "changes 'neighbor 10.0.12.1 remote-as 65001' to 'neighbor 10.0.12.1 remote-as 65003'"): "caught",
        ("r2/frr.conf", 14, "adds 'neighbor 10.0.12.1 shutdown'"): "caught",
        ("r2/frr.conf", 14, "adds 'neighbor 10.0.12.1 default-originate'"): "survived",
        ("r2/frr.conf", 16, "drops 'ip prefix-list UNUSED seq 5 permit any'"): "no_effect"}
    suggested = [each["suggested_check"] for each in report["mutants"] if each["outcome"] == "survived"]
    assert yaml.safe_load("\n".join(line for line in output.splitlines() if line.startswith("  - "))) == suggested
    assert (netns.folder / "r2/frr.conf").read_text() == config

    netns.save(UP, *suggested, timeout=15)
    shards = [mutate(netns, "--shard", f"{k}/2")[0] for k in (1, 2)]
    assert [(shard["status"], shard["summary"]["caught"]) for shard in shards] == [("passed", 3), ("passed", 2)]


def test_a_lab_that_fails_as_it_is_gives_no_verdict_on_its_checks(netns, client):  # noqa: F811
    small_lab(netns).save(session("r1", "10.0.12.9"), timeout=5)
    result = client.use("mutate")
    assert (result["status"], result["survivors"], len(result["failures"])) == ("error", [], 1)
    assert "must pass before any mistake" in result["error"]
    assert validate(json.loads((netns.folder / "netdryrun-mutate.json").read_text()), "mutate-v1.json")["mutants"] == []


def test_the_action_tests_the_checks(netns):
    small_lab(netns).save(UP)
    status, outputs = act(netns, mutate="true", shard="2/6", soak="0", markdown="page.md")
    assert (status, outputs["failed"], outputs["verdict"]) == (1, "1", "CHECKS ARE TOO WEAK: a mistake went unnoticed")
    assert "- {type: route, node: r1, prefix: 192.168.2.0/24, protocol: bgp}" in (netns.folder / "page.md").read_text()
