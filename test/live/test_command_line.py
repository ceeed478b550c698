import json

import pytest
from harness import PROGRAM, route, session


def test_help_and_version(netns):
    assert netns.call("--version")[1].startswith("netdryrun 0.")
    status, text = netns.call("run", "--help")
    assert status == 0 and "--settle SECONDS" in text
    assert netns.call("valdate") == (2, "netdryrun: there is no command 'valdate'; did you mean 'validate'?\n")
    assert netns.call()[0] == 2


def test_validate_reports_mistakes_and_warnings(netns):
    netns.bgp((1, 2)).save(route("r1", "::/0", protocol="opsf"))
    status, text = netns.call("validate")
    assert status == 0 and "did you mean 'ospf'?" in text
    netns.save(route("r9", "x"))
    status, text = netns.call("validate")
    assert status == 2 and [line.split(": ")[0] for line in text.splitlines()] == ["netdryrun.yml:2:9", "netdryrun.yml:3:11"]


def test_an_invalid_file_still_gives_a_report(netns):
    result = netns.bgp((1, 2)).run(session("r1", "10.0.0.256"))
    assert result.status == "error" and "not an IP address" in result.report["error"]


@pytest.mark.parametrize("option", ["--hold=0", "--interval=nan", "--setle=1", "--runtime=x"])
def test_a_bad_option_leaves_no_earlier_pass(netns, option):
    report = netns.write("report.json", '{"status": "passed"}')
    assert netns.call("run", option, "--json", "report.json")[0] == 2
    assert json.loads(report.read_text())["status"] == "error"


def test_an_unwritable_report_is_found_before_the_lab_boots(netns):
    status, text = netns.copy_example("frr-bgp").call("run", "--json", "/proc/none/report.json")
    assert status == 2 and "cannot write" in text and "booting" not in text


def test_a_report_never_replaces_an_input(netns):
    netns.copy_example("frr-bgp")
    for name in "netdryrun.yml", "r1.conf":
        before = (netns.folder / name).read_text()
        assert netns.call("run", "--json", name)[0] == 2
        assert (netns.folder / name).read_text() == before


STYLES = {
    "block": ("lab: lab.clab.yml\nchecks:\n", "- type: route\n  node: r1\n  prefix: ::/0\n  name: a - b, c\n", "", ""),
    "JSON": ('{"lab": "lab.clab.yml", "checks": [', '{"type": "route", "node": "r1", "prefix": "::/0", "name": "{a: b, c"}', ", ", "]}"),
    "aliases": ("lab: lab.clab.yml\nx-a: [&a {type: route, node: r1, prefix: ::/0}]\nx-b: *a\nchecks: [", "*a, ", "", "]"),
}


@pytest.mark.long
@pytest.mark.parametrize("style", STYLES)
def test_the_limit_on_checks_is_the_same_in_every_style(netns, style):
    netns.bgp((1, 2)).save()
    start, check, separator, end = STYLES[style]
    for count, said in (250_000, "250000 checks on lab"), (250_001, "more than the limit of 250000 checks"):
        netns.write("many.yml", start + separator.join([check] * count) + end)
        assert said in netns.call("validate", "many.yml")[1]


@pytest.mark.parametrize("piece, times", [("#", 33 << 20), ("[", 30 << 20), ("- type: ping\n", 300_000), ("[a,", 10 << 20),
                                          ("[a,a],", 5 << 20)])
@pytest.mark.heavy
def test_input_past_a_limit_is_refused_in_little_memory(netns, piece, times):
    netns.write("huge.yml", piece * times)
    status, text = netns.call("-f", "%M", PROGRAM, "validate", "huge.yml", program=["/usr/bin/time"])
    assert status == 2 and "limit" in text
    assert int(text.split()[-1]) < 1_000_000
