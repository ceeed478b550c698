import re
import shutil
import subprocess

import pytest
import yaml
from harness import IMAGE, ROOT, bgp_route, route, session

pytestmark = pytest.mark.skipif(not shutil.which("bird", path="/usr/sbin"), reason="needs Debian's bird2")

NO_SOAK = ["--soak", "0"]
R2 = """router id 192.168.2.1;
protocol device {}
protocol kernel { ipv4 { export all; }; }
protocol static { ipv4; route 192.168.2.0/24 blackhole; }
protocol bgp r1 {
    local as 65002;
    neighbor 10.0.12.1 as 65001;
    ipv4 {
        import all;
        export all;
    };
}
"""


def with_bird(lab, config=R2, **keys):
    """r1 runs FRR, and r2 BIRD."""
    lab.bgp((1, 2)).write("bird.conf", config)
    del lab.configs["r2"]
    lab.nodes["r2"] = {"image": "bird", "binds": ["bird.conf:/etc/bird/bird.conf"],
                       "exec": ["ip address add 10.0.12.2/24 dev to1"], **keys}
    return lab


def where(check):
    return check["why"]["file"], check["why"]["line"]


def test_the_exchange_passes(netns):
    result = netns.copy_example("ixp").run(options=NO_SOAK)
    assert result.status == "passed" and result.report["environment"]["clock"] == "lab"
    assert result.report["environment"]["nodes"]["rs"]["software"].startswith("BIRD 2.")
    assert [warning["code"] for warning in result.report["warnings"]["items"]] in ([], ["bird_version"])


def test_the_leak_at_the_exchange_names_its_line(netns):
    netns.copy_example("ixp-leak")
    netns.write("netdryrun.yml", (netns.folder / "netdryrun.yml").read_text().replace("timeout: 90", "timeout: 30"))
    result = netns.run(options=NO_SOAK)
    mistake = next(n for n, line in enumerate((netns.folder / "bird.conf").read_text().splitlines(), 1) if "mistake" in line)
    assert [where(check) for check in result.report["checks"] if not check["passed"]] == [("bird.conf", mistake)] * 2


def test_a_bird_that_exits_gives_no_pass(netns):
    """No check asks it, and what is checked stays true without it."""
    with_bird(netns, cmd="bird -f").nodes["r2"]["exec"].append("sh -c '(sleep 60; birdc down) >/dev/null 2>&1 &'")
    result = netns.run(route("r1", "10.9.0.0/16", present=False))
    assert result.status == "error" and "bird on r2 died" in result.output


def test_a_refused_line_is_named_in_its_included_file(netns):
    with_bird(netns, R2 + 'include "more/*.conf";\n').write("more/a.conf", "\nfilter f { acept; }\n")
    netns.nodes["r2"]["binds"].append("more:/etc/bird/more")
    result = netns.run(route("r1", "10.9.0.0/16", present=False))
    assert result.status == "error" and "(1 boot error)" in result.output
    assert "r2: more/a.conf:2: BIRD refused its configuration at 'filter f { acept; }' (" in result.output


def test_scenarios_change_bird_and_take_it_back(netns):
    with_bird(netns).save(route("r1", "192.168.2.0/24"), route("r2", "192.168.1.0/24"), scenarios=[
        {"inject_routes": {"node": "r2", "prefixes": ["10.9.0.0/16"], "as_path": "7 8", "communities": ["no-export", "1:2:3"]},
         "checks": [bgp_route("r1", "10.9.0.0/16", as_path="65002 7 8", communities=["no-export", "1:2:3"])]},
        {"config": {"node": "r2", "lines": ["protocol static more {", "ipv4; route 10.8.0.0/16 blackhole; }"]},
         "checks": [route("r1", "10.8.0.0/16"), route("r1", "10.9.0.0/16", present=False)]},
        {"config": {"node": "r2", "lines": ["disable r1"]}, "checks": [route("r1", "192.168.2.0/24", present=False)]}])
    assert netns.run(options=NO_SOAK).status == "passed"


@pytest.mark.long
@pytest.mark.parametrize("fault", [{"link_down": {"node": "r2", "interface": "to1"}}, {"node_down": "r2"},
                                   {"inject_routes": {"node": "r1", "count": 9, "from": "10.64.0.0/24"}}])
def test_a_session_comes_back_after_a_fault(netns, fault):
    with_bird(netns, R2.replace("import all;", "import all; import limit 5 action disable;"))
    netns.save(route("r1", "192.168.2.0/24"), scenarios=[{**fault, "checks": [route("r1", "192.168.2.0/24", present=False)]}])
    assert netns.run(options=NO_SOAK).status == "passed"


@pytest.mark.long
@pytest.mark.parametrize("lines, complaint", [(["disable r9"], "syntax error"), (["enable r1"], "already enabled"),
                                              (["protocol statik {}"], "syntax error"), (["# nothing"], "change nothing")])
def test_a_change_that_bird_does_not_take_fails_its_scenario(netns, lines, complaint):
    with_bird(netns).save(session("r2", "10.0.12.1"), scenarios=[
        {"config": {"node": "r2", "lines": lines}, "checks": [session("r2", "10.0.12.1")]}])
    result = netns.run(options=NO_SOAK)
    assert result.status == "failed" and complaint in result.verdicts[1]


@pytest.mark.long
@pytest.mark.parametrize("old, new, check, line", [
    ("as 65001", "as 65009", session("r1", "10.0.12.2"), 7),
    ("local as 65002;", "local as 65002; disabled;", session("r1", "10.0.12.2"), 6),
    ("export all;\n", "export where source = RTS_BGP;\n", route("r1", "192.168.2.0/24"), 10),
    ("import all;", "import where net ~ [ 192.168.0.0/16{16,23} ];", route("r2", "192.168.1.0/24"), 9),
    ("import all;", "import filter { bgp_local_pref = 50; accept; };", bgp_route("r2", "192.168.1.0/24", local_pref=100), 9),
    ("ipv4 { export all; }", "ipv4 { export none; }", route("r2", "192.168.1.0/24"), 3)])
def test_a_failure_names_its_line(netns, old, new, check, line):
    result = with_bird(netns, R2.replace(old, new)).run({**check, "timeout": 30}, options=NO_SOAK)
    assert where(result.report["checks"][0]) == ("bird.conf", line)


@pytest.mark.long
@pytest.mark.parametrize("keys, complaint", [
    ({"exec": ["birdc disable r9"]}, "exec 'birdc disable r9' failed (syntax error"),
    ({"cmd": "bird -f -s /run/other.ctl"}, "birdc does not reach BIRD"),
    ({"binds": ["r1/frr.conf:/etc/bird.conf"], "cmd": "bird -f -c /etc/bird.conf"}, "r1/frr.conf:1: BIRD refused"),
    ({"binds": []}, "no bird.conf is bound")])
def test_a_bird_that_does_not_run_as_written_is_an_error(netns, keys, complaint):
    result = with_bird(netns, **keys).run(route("r1", "10.9.0.0/16", present=False))
    assert result.status == "error" and complaint in result.output


@pytest.mark.long
def test_every_kind_of_check_passes_and_can_be_recorded(netns):
    shutil.copytree(ROOT / "test/platform/bird/recorded/lab", netns.folder, dirs_exist_ok=True)
    assert netns.run(options=NO_SOAK).status == "passed"
    (netns.folder / "netdryrun.yml").unlink()
    status, output = netns.call("record", "--runtime", "netns", *NO_SOAK, "topology.clab.yml")
    assert status == 1 and "left 4 things out" in output  # The ends of the sessions that are meant to be down.
    assert {"route", "adjacency", "bgp_advertised"} <= {check["type"] for check in yaml.safe_load((netns.folder / "netdryrun.yml").read_text())["checks"]}
    assert netns.run(options=NO_SOAK).status == "passed"


@pytest.mark.long
def test_compare_ties_the_leak_to_the_changed_line(netns):
    status, output = netns.call("compare", "--runtime", "netns", *NO_SOAK, ROOT / "topologies/ixp", ROOT / "topologies/ixp-leak")
    assert status == 1 and "10.1.128.0/24 now reaches m1, m2, rs" in output
    assert "[CAUSE] on rs, 'define M3_V4" in output


@pytest.mark.long
@pytest.mark.parametrize("config", [R2, R2.replace("import all", "import al")], ids=["sound", "refused"])
def test_bird_in_a_container(docker, config):
    """The host's BIRD is lent to the test image, as its first process."""
    with_bird(docker, config, image=IMAGE, env={"LD_LIBRARY_PATH": "/opt/bird"}, cmd="sh -c 'mkdir /run/bird; exec bird -f'")
    programs = ["/usr/sbin/bird", "/usr/sbin/birdc"]
    (docker.folder / "libraries").mkdir()
    for library in re.findall(r"=> (\S+(?:ssh|gcrypt|gpg|gss|krb|k5|com_err|keyutils)\S+)", subprocess.check_output(["ldd", *programs], text=True)):
        shutil.copy(library, docker.folder / "libraries")
    docker.nodes["r2"]["binds"] += ["libraries:/opt/bird", *(f"{program}:{program}:ro" for program in programs)]
    result = docker.run(route("r1", "192.168.2.0/24"), route("r2", "192.168.1.0/24", protocol="bgp"))
    assert result.status == "passed" if config == R2 else "r2: bird.conf:9: BIRD refused" in result.output
