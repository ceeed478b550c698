import pytest
import yaml
from harness import QUICK, ping, route, session

UP = session("r1", "10.0.12.2")
# The first fails until it has been tried three times, and the second counts on it.
RETRIED = ["echo >>/tmp/tries && test $(wc -l </tmp/tries) = 3", "ip address add 10.0.0.$(wc -l </tmp/tries)/32 dev lo"]


def test_commands_are_retried_in_order_before_the_checks(netns):
    netns.host("h1")
    netns.save(ping("h1", "10.0.0.3", count=1), nodes={"h1": {"setup": RETRIED}})
    netns.keep()
    assert not netns.check().warnings("files_changed")
    netns.save(ping("h1", "10.0.0.3", count=1), nodes={"h1": {"setup": "ip address flush dev lo"}})
    result = netns.check()
    assert result.status == "passed" and result.warnings("files_changed")[0].startswith("the setup commands changed")


def test_one_that_never_succeeds_is_a_boot_error(netns):
    netns.host("h1")
    netns.save().write("netdryrun.yml", """\
lab: lab.clab.yml
checks: [{type: ping, node: h1, target: 127.0.0.1, count: 1}]
timeout: 5
nodes:
  h1:
    setup:
      - "true"
      - echo not yet; false
      - "true"
""")
    result = netns.run()
    assert result.status == "error"
    assert "h1: netdryrun.yml:8: setup 'echo not yet; false' did not succeed in time (not yet); 1 more line" in result.report["error"]
    assert netns.run(options=["--allow-boot-errors"]).warnings("boot_error")


@pytest.mark.long
def test_a_line_that_frr_refuses_is_no_success(lab):
    lab.bgp((1, 2)).save(UP, timeout=3, nodes={"r1": {"setup": "vtysh -c configure -c 'ip rout3 10.9.0.0/16 blackhole'; true"}})
    assert "Unknown command" in lab.run().report["error"]


@pytest.mark.long
def test_setup_starts_a_router_that_its_image_does_not(docker):
    docker.bgp((1, 2)).nodes["r1"]["cmd"] = "sleep 100000"
    docker.save(UP, nodes={"r1": {"setup": "/usr/lib/frr/docker-start >/dev/null 2>&1 &"}})
    assert docker.run().status == "passed"


@pytest.mark.long
def test_every_command_that_boots_a_lab_runs_them(netns):
    announce = "vtysh -c configure -c 'ip route 10.9.0.0/16 blackhole' -c 'router bgp' -c 'network 10.9.0.0/16'"
    nodes, learned = {"r2": {"setup": [announce]}}, route("r1", "10.9.0.0/16", protocol="bgp")
    options = ["--runtime", "netns", *QUICK]
    netns.sibling("before").bgp((1, 2)).save(UP)
    netns.bgp((1, 2)).save(learned, nodes=nodes, scenarios=[{"name": name, "link_down": {"node": "r1", "interface": "to2"}, "checks": [route("r2", "10.9.0.0/16")]} for name in "ab"])
    assert netns.run(options=["--parallel", "2"]).status == "passed"

    netns.save(learned, nodes=nodes)
    status, output = netns.call("compare", "../before", ".", *options)
    assert status == 1 and "10.9.0.0/16" in output and "netdryrun.yml:" in output and "identical" not in output, output
    status, output = netns.call("mutate", "--shard", "1/4", *options)  # It starts with a run that must pass.
    assert "mistake" in output and "ERROR" not in output, output

    netns.write("netdryrun.yml", yaml.safe_dump({"lab": "lab.clab.yml", "nodes": nodes}))
    assert netns.call("record", "--force", *options)[0] == 0
    recorded = yaml.safe_load((netns.folder / "netdryrun.yml").read_text())
    assert recorded["nodes"] == nodes and learned in recorded["checks"]
